use super::Rules;

pub(super) const KINDS: &[Rules] = &[];

/// A PersistentVolumeClaimSpec.
pub(super) fn claim_spec(_spec: crate::validate::field::Field) {}
