//! PersistentVolumeClaims. As `ValidatePersistentVolumeClaimSpec` and `ValidatePersistentVolumeClaimUpdate`.

use super::data_source;
use crate::diagnostic::Code;
use crate::format::DNS_SUBDOMAIN;
use crate::object::Quantity;
use crate::server::Gate;
use crate::server::annotation_keys::STORAGE_CLASS;
use crate::server::field::Field;
use crate::server::selector;

pub(super) const VOLUME_MODES: &[&str] = &["Block", "Filesystem"];
const ACCESS_MODES: &[&str] = &["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];

pub(super) fn check(claim: Field) {
    let spec = claim.at("spec");
    requirements(spec);
    match spec.old() {
        Some(old) => {
            update(claim);
            data_source::update(spec, old);
        }
        None => data_source::of_claim(spec),
    }
}

/// The PersistentVolumeClaimSpec of a template.
pub(in crate::server::rules) fn claim_spec(spec: Field) {
    requirements(spec);
    data_source::of_template(spec);
}

pub(super) fn access_modes(modes: Field) {
    let known: Vec<_> = modes.required().items().map(|mode| mode.one_of(ACCESS_MODES).text()).collect();
    if known.contains(&"ReadWriteOncePod")
        && known.iter().any(|mode| !matches!(*mode, "" | "ReadWriteOncePod"))
    {
        modes.fail(Code::Forbidden, "`ReadWriteOncePod` cannot go with another access mode");
    }
}

pub(super) fn size(size: Field) {
    if size.required().quantity().is_some_and(|size| size <= Quantity::default()) {
        size.expected(Code::OutOfRange, "a size above zero");
    }
}

fn requirements(spec: Field) {
    access_modes(spec.at("accessModes"));
    // An update may keep a selector that is no longer valid.
    if spec.old().is_none() || spec.at("selector").changed() {
        selector::check(spec.at("selector"));
    }
    size(spec.at("resources.requests.storage"));
    spec.at("storageClassName").filled().format(DNS_SUBDOMAIN);
    spec.at("volumeMode").one_of(VOLUME_MODES);
    if spec.enabled(Gate::VolumeAttributesClass) {
        spec.at("volumeAttributesClassName").filled().format(DNS_SUBDOMAIN);
    }
}

fn update(claim: Field) {
    let spec = claim.at("spec");
    for name in ["accessModes", "selector", "volumeMode", "resources.limits"] {
        spec.at(name).immutable();
    }
    if spec.at("volumeName").old().is_some_and(|old| !old.is_zero()) {
        spec.at("volumeName").immutable();
    }
    class_update(claim);
    requests_update(claim);
    if spec.enabled(Gate::VolumeAttributesClass)
        && is_unbound(claim)
        && spec.at("volumeAttributesClassName").changed()
    {
        only_when_bound(spec.at("volumeAttributesClassName"));
    }
}

/// A class can be named once, and can move from the annotation to the field.
fn class_update(claim: Field) {
    let (class, annotation) =
        (claim.at("spec.storageClassName"), claim.at("metadata.annotations").key(STORAGE_CLASS));
    let (Some(old_class), Some(old_annotation)) = (class.old(), annotation.old()) else { return };
    let is_named_now = class.is_set() && !old_class.is_set();
    let has_moved = is_named_now && old_annotation.given_text() == class.given_text();
    let may_be_absent = has_moved || claim.old_is_live();
    if annotation.text() != old_annotation.text() && (annotation.is_set() || !may_be_absent) {
        annotation.refuse_change();
    }
    let is_changed = match class.given_text() {
        Some(name) => old_class.given_text().or(old_annotation.given_text()).is_some_and(|old| old != name),
        None => old_class.is_set() && !claim.old_is_live(),
    };
    if is_changed {
        class.refuse_change();
    }
}

fn requests_update(claim: Field) {
    let requests = claim.at("spec.resources.requests");
    requests.entries().filter(|(name, _)| *name != "storage").for_each(|(_, amount)| amount.immutable());
    let size = requests.at("storage");
    let (Some(new), Some(old)) = (size.quantity(), size.old().and_then(Field::quantity)) else { return };
    // A growth that has failed can be taken back in part.
    let capacity = claim.at("status.capacity.storage").old().and_then(Field::quantity);
    let is_retreat =
        claim.enabled(Gate::RecoverVolumeExpansionFailure) && capacity.is_some_and(|capacity| new > capacity);
    if new < old && !is_retreat {
        size.fail(Code::Immutable, "a claim cannot shrink");
    } else if new != old && is_unbound(claim) {
        only_when_bound(size);
    }
}

/// False for an old manifest with no `status`, whose claim may well have been bound since.
fn is_unbound(claim: Field) -> bool {
    claim.at("status.phase").old().is_some_and(|phase| !matches!(phase.text(), "" | "Bound"))
}

fn only_when_bound(field: Field) {
    field.fail(Code::Immutable, "this field cannot be changed until the claim is bound");
}
