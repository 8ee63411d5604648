//! PersistentVolumes. As `ValidatePersistentVolumeSpec` and `ValidatePersistentVolumeUpdate`.

use super::claim::{VOLUME_MODES, access_modes, size};
use super::source;
use crate::diagnostic::Code;
use crate::format::DNS_SUBDOMAIN;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::pod;

/// The former and the present names of some labels of nodes.
const RENAMED_LABELS: [(&str, &str); 5] = [
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
    ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
    ("beta.kubernetes.io/os", "kubernetes.io/os"),
];

const SOURCES_WITH_MOUNT_OPTIONS: &str = "awsElasticBlockStore azureDisk azureFile cephfs cinder gcePersistentDisk \
    glusterfs iscsi nfs photonPersistentDisk quobyte rbd vsphereVolume";

pub(super) fn check(volume: Field) {
    let spec = volume.at("spec");
    access_modes(spec.at("accessModes"));
    capacity(spec.at("capacity"));
    source::check(spec);
    if spec.old().is_some() {
        source::update(spec);
    }
    reclaim_policy(spec);
    node_affinity(spec);
    mount_options_annotation(volume);
    spec.at("storageClassName").filled().format(DNS_SUBDOMAIN);
    spec.at("volumeMode").one_of(VOLUME_MODES).immutable();
    if spec.enabled(Gate::VolumeAttributesClass) {
        attributes_class(spec);
    } else if !spec.enabled(Gate::DisabledAttributesClassDropped) {
        spec.at("volumeAttributesClassName").immutable();
    }
}

/// As `checkMountOption`.
fn mount_options_annotation(volume: Field) {
    let annotation = volume.at("metadata.annotations").key("volume.beta.kubernetes.io/mount-options");
    if annotation.is_set()
        && !SOURCES_WITH_MOUNT_OPTIONS.split(' ').any(|name| volume.at("spec").at(name).is_set())
    {
        annotation.forbidden("for this type of volume");
    }
}

/// The spec of a volume that exists only inside a VolumeAttachment.
pub(super) fn inline_spec(spec: Field) {
    const WHEN: &str = "in an inline volume";
    access_modes(spec.at("accessModes"));
    if spec.at("csi").required().is_set() {
        source::check(spec);
    }
    ["claimRef", "nodeAffinity"].into_iter().for_each(|name| spec.at(name).forbidden(WHEN));
    ["capacity", "storageClassName"].into_iter().for_each(|name| spec.at(name).filled().forbidden(WHEN));
    spec.at("persistentVolumeReclaimPolicy").filled().one_of(&["Retain"]);
    spec.at("volumeMode").one_of(&["Filesystem"]);
}

fn capacity(capacity: Field) {
    size(capacity.at("storage"));
    for (_, other) in capacity.entries().filter(|(name, _)| *name != "storage") {
        other.fail_key(Code::UnsupportedValue, "a volume's capacity has only `storage`");
    }
}

fn reclaim_policy(spec: Field) {
    let policy = spec.at("persistentVolumeReclaimPolicy").filled().one_of(&["Delete", "Recycle", "Retain"]);
    let path = spec.at("hostPath.path").text();
    let is_root = path.starts_with('/') && path.split('/').all(|part| matches!(part, "" | "."));
    if is_root && policy.text() == "Recycle" {
        policy.fail(Code::Forbidden, "a node's root folder cannot be recycled");
    }
}

fn node_affinity(spec: Field) {
    let affinity = spec.at("nodeAffinity");
    if affinity.is_set() {
        let selector = affinity.at("required").required();
        if selector.is_set() && (selector.old().is_none() || selector.changed()) {
            pod::node_selector(selector);
        }
    } else if spec.at("local").is_set() {
        affinity.missing().help("a `local` volume must say which node has it");
    }
    if affinity.old().is_some_and(Field::is_set) && affinity.changed() && !only_renames_labels(affinity) {
        affinity.refuse_change();
    }
}

fn only_renames_labels(affinity: Field) -> bool {
    let terms = affinity.at("required.nodeSelectorTerms").items();
    let mut keys = terms.flat_map(|term| term.at("matchExpressions").items()).map(|it| it.at("key"));
    let is_kept = |key: Field| {
        key.old()
            .is_some_and(|old| old.text() == key.text() || RENAMED_LABELS.contains(&(old.text(), key.text())))
    };
    keys.all(is_kept) && !affinity.changed_except(&[("NodeSelectorRequirement", "key")])
}

fn attributes_class(spec: Field) {
    let class = spec.at("volumeAttributesClassName");
    if class.is_set() {
        class.format(DNS_SUBDOMAIN);
        if !spec.at("csi").is_set() {
            spec.at("csi").missing().help("only a `csi` volume can have a `volumeAttributesClassName`");
        }
    } else if class.changed() {
        class.fail(Code::Immutable, "this field cannot be removed once it is set");
    }
}
