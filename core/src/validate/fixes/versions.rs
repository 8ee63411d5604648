//! Replaces an API version that is removed or deprecated.

use super::{replacing, stands_alone};
use crate::diagnostic::{Diagnostic, Fix, quote};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::server::{Pipeline, successor};
use crate::validate::Validator;

/// Versions, and their kinds, whose successor has the same fields with the same meanings and defaults.
const UNCHANGED: &[(&str, &str)] = &[
    ("admissionregistration.k8s.io/v1beta1", "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"),
    ("apiregistration.k8s.io/v1beta1", "APIService"),
    ("autoscaling/v2beta2", "HorizontalPodAutoscaler"),
    ("batch/v1beta1", "CronJob"),
    ("coordination.k8s.io/v1beta1", "Lease"),
    ("extensions/v1beta1", "NetworkPolicy"),
    ("networking.k8s.io/v1beta1", "IngressClass IPAddress ServiceCIDR"),
    ("node.k8s.io/v1beta1", "RuntimeClass"),
    ("policy/v1beta1", "PodDisruptionBudget"),
    ("rbac.authorization.k8s.io/v1beta1", "ClusterRole ClusterRoleBinding Role RoleBinding"),
    ("scheduling.k8s.io/v1beta1", "PriorityClass"),
    (
        "storage.k8s.io/v1beta1",
        "CSIDriver CSINode CSIStorageCapacity StorageClass VolumeAttachment VolumeAttributesClass",
    ),
];

pub(super) fn fix(validator: &Validator, manifest: &Manifest, finding: &Diagnostic) -> Option<Fix> {
    let (object, location, schemas) = (manifest.object(), finding.location.as_ref()?, &validator.schemas);
    let (old, kind) = (object.api_version(), object.kind());
    // A CRD may have the name of a built-in kind.
    let is_custom = schemas.root(old, kind).is_some_and(|root| !root.is_builtin);
    let new = successor(kind, schemas).filter(|new| *new != old && !is_custom)?;
    // An empty selector took no Pod in `policy/v1beta1`, and takes all in `policy/v1`.
    let selects_nothing = kind == "PodDisruptionBudget"
        && object.at("spec.selector.matchLabels").as_object().is_none_or(|labels| labels.is_empty())
        && object.at("spec.selector.matchExpressions").items().is_empty();
    let is_listed =
        |(version, kinds): &(&str, &str)| *version == old && kinds.split(' ').any(|it| it == kind);
    let is_unchanged = UNCHANGED.iter().any(is_listed) && !selects_nothing;
    if !is_unchanged {
        let renewed = manifest.clone().changed(|object| object["apiVersion"] = new.into());
        let found = Pipeline::new(new, kind, schemas)?.check(&renewed, None);
        if found.iter().any(Diagnostic::is_error) {
            return None;
        }
    }
    // The patches of an overlay name the old version too.
    let safe = is_unchanged && manifest.built().is_none() && stands_alone(location);
    Some(Fix { title: format!("Use {}", quote(new)), safe, edits: replacing(location, old, new)? })
}
