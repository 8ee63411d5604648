//! Volumes, claims, classes and drivers.

use super::{containers, node_labels};
use crate::object::Read;
use crate::server::Gate;
use crate::server::annotation_keys::STORAGE_CLASS;
use crate::server::field::Field;

const MOUNT_OPTIONS_ANNOTATION: &str = "volume.beta.kubernetes.io/mount-options";

/// Among the sources of a pod's volume.
pub(super) fn retired_drivers(volume: Field) {
    volume.value.entries().for_each(|(name, _)| retired_driver(volume, name));
}

fn retired_driver(owner: Field, name: &str) {
    let last_minor = match name {
        "photonPersistentDisk" => 15,
        "scaleIO" => 21,
        "flocker" | "quobyte" | "storageos" => 24,
        "glusterfs" => 25,
        "cephfs" | "rbd" => 30,
        "gitRepo" => 32,
        _ => return,
    };
    let source = owner.key(name);
    if !source.is_null() {
        let message =
            format!("`{name}` volumes are deprecated, and do not work after Kubernetes 1.{last_minor}");
        let help = if name == "gitRepo" {
            "clone into an `emptyDir` in an init container"
        } else {
            "use a CSI driver"
        };
        source.warn_at_key(message).help(help);
    }
}

/// As `warningsForPersistentVolumeSpecAndMeta`.
pub(super) fn volume(volume: Field) {
    replaced(volume, STORAGE_CLASS, "storageClassName");
    if volume.enabled(Gate::MountOptionsAnnotationWarned) {
        replaced(volume, MOUNT_OPTIONS_ANNOTATION, "mountOptions");
    }
    let spec = volume.at("spec");
    if spec.value.key("persistentVolumeReclaimPolicy") == "Recycle" {
        spec.at("persistentVolumeReclaimPolicy")
            .warn("`Recycle` is deprecated")
            .help("provision volumes dynamically");
    }
    spec.each("nodeAffinity.required.nodeSelectorTerms").for_each(node_labels::term);
    // Of these two, the server warns only in a pod.
    let sources = spec.value.entries().filter(|(name, _)| !matches!(name.as_str(), "flocker" | "quobyte"));
    sources.for_each(|(name, _)| retired_driver(spec, name));
}

/// As `GetWarningsForPersistentVolumeClaim`.
pub(super) fn claim(claim: Field) {
    replaced(claim, STORAGE_CLASS, "storageClassName");
    claim_spec(claim.at("spec"));
}

pub(super) fn claim_spec(spec: Field) {
    containers::whole_bytes_of(spec, "resources.requests", "storage");
    containers::whole_bytes_of(spec, "resources.limits", "storage");
}

/// As `GetWarningsForStorageClass`.
pub(super) fn class(class: Field) {
    let expressions = class.each("allowedTopologies").flat_map(|term| term.each("matchLabelExpressions"));
    expressions.for_each(|expression| node_labels::key(expression.at("key")));
}

pub(super) fn driver(driver: Field) {
    let (requests, choice) =
        (driver.at("spec.tokenRequests"), driver.at("spec.serviceAccountTokenInSecrets"));
    if driver.enabled(Gate::TokensInVolumeContextWarned)
        && !requests.is_zero()
        && choice.is_null()
        && (driver.old().is_none() || driver.at("spec").changed())
    {
        choice
            .warn("the driver gets its tokens among the volume's attributes, which may be logged")
            .help("set `serviceAccountTokenInSecrets: true` if the driver supports it");
    }
}

fn replaced(object: Field, key: &str, field: &str) {
    if let Some(annotation) = object.annotation(key) {
        annotation.warn_at_key("this annotation is deprecated").help(format!("use the field `spec.{field}`"));
    }
}
