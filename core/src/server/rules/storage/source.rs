//! Where a PersistentVolume's data is. Most sources follow the rules that they have in a Pod.
//! As `ValidatePersistentVolumeSpec`.

use super::DRIVER_NAME;
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN};
use crate::server::field::Field;
use crate::server::rules::pod::{drivers, paths};

/// In the server's order, which decides which of two is the one too many.
const SOURCES: &[&str] = &[
    "hostPath",
    "gcePersistentDisk",
    "awsElasticBlockStore",
    "glusterfs",
    "flocker",
    "nfs",
    "rbd",
    "quobyte",
    "cephfs",
    "iscsi",
    "cinder",
    "fc",
    "flexVolume",
    "azureFile",
    "vsphereVolume",
    "photonPersistentDisk",
    "portworxVolume",
    "azureDisk",
    "scaleIO",
    "local",
    "storageos",
    "csi",
];

/// The server does not look at `nodeStageSecretRef`.
const CSI_SECRETS: [&str; 4] = [
    "controllerPublishSecretRef",
    "controllerExpandSecretRef",
    "nodePublishSecretRef",
    "nodeExpandSecretRef",
];

pub(super) fn check(spec: Field) {
    let mut given = SOURCES.iter().copied().filter(|kind| !spec.value[kind].is_null());
    let Some(first) = given.next() else {
        spec.fail(Code::Required, "a volume needs a source, such as `csi`, `nfs`, `local` or `hostPath`");
        return;
    };
    single(first, spec.at(first));
    for other in given {
        match other {
            // The server lets this one stand beside an earlier source.
            "flexVolume" => single(other, spec.at(other)),
            _ => spec.at(other).forbidden(&format!("together with `{first}`")),
        }
    }
}

fn single(kind: &str, source: Field) {
    match kind {
        "csi" => csi(source),
        "iscsi" => iscsi(source),
        "local" => drop(source.at("path").required().format(paths::NO_BACKSTEP)),
        _ => drivers::check(kind, source),
    }
    // Unlike a Pod, a PersistentVolume has no namespace in which to look for other objects.
    match kind {
        "glusterfs" => drop(source.at("endpointsNamespace").format(DNS_LABEL)),
        "azureFile" if source.at("secretNamespace").is_set() => drop(source.at("secretNamespace").required()),
        "cinder" | "storageos" if source.at("secretRef").is_set() => {
            source.at("secretRef.namespace").required();
        }
        _ => {}
    }
}

pub(super) fn update(spec: Field) {
    // The secret for expansion may be added later.
    let can_add = spec.at("csi.controllerExpandSecretRef").old().is_some_and(|old| !old.is_set());
    let ignored = [("CSIPersistentVolumeSource", "controllerExpandSecretRef")];
    let mut sources = SOURCES.iter().map(|kind| spec.at(kind));
    if let Some(source) = sources.find(|source| source.changed_except(if can_add { &ignored } else { &[] })) {
        source.refuse_change();
    }
}

fn csi(source: Field) {
    source.at("driver").required().format(DRIVER_NAME);
    source.at("volumeHandle").required();
    for secret in CSI_SECRETS.into_iter().map(|name| source.at(name)).filter(|secret| secret.is_set()) {
        secret.at("name").required().format(DNS_SUBDOMAIN);
        secret.at("namespace").required().format(DNS_LABEL);
    }
}

fn iscsi(source: Field) {
    drivers::iscsi(source, source.root().at("metadata.name"));
    if source.at("secretRef").is_set() {
        source.at("secretRef.name").required();
    }
}
