//! Volumes, their claims, their classes and their drivers.

mod claim;
mod class;
mod data_source;
mod driver;
mod source;
mod volume;

use super::Rules;
use crate::format::DNS_SUBDOMAIN;
use crate::server::field::Field;

pub(super) use claim::claim_spec;
pub(super) use driver::DRIVER_NAME;

const GROUP: &str = "storage.k8s.io";

pub(super) const KINDS: &[Rules] = &[
    kind("", "PersistentVolumeClaim", claim::check),
    kind("", "PersistentVolume", volume::check),
    kind(GROUP, "StorageClass", class::storage_class),
    kind(GROUP, "VolumeAttributesClass", class::attributes_class),
    kind(GROUP, "CSIStorageCapacity", class::capacity),
    kind(GROUP, "CSIDriver", driver::driver),
    kind(GROUP, "CSINode", driver::node),
    kind(GROUP, "VolumeAttachment", driver::attachment),
];

const fn kind(group: &'static str, kind: &'static str, check: fn(Field)) -> Rules {
    Rules { group, kind, name: DNS_SUBDOMAIN, check }
}
