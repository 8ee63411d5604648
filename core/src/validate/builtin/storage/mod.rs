//! Volumes, their claims and their drivers.

mod claim;
mod data_source;

use super::Rules;
use crate::validate::format::DNS_SUBDOMAIN;

pub(super) use claim::claim_spec;

pub(super) const KINDS: &[Rules] =
    &[Rules { group: "", kind: "PersistentVolumeClaim", name: DNS_SUBDOMAIN, check: claim::check }];
