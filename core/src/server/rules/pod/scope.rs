//! What the rules of one part of a pod need to know of the rest.

use std::collections::{HashMap, HashSet};

use crate::server::Gate;
use crate::server::field::Field;

/// A Pod, or a template of one.
pub(super) struct Scope<'a> {
    pub(super) metadata: Field<'a>,
    pub(super) spec: Field<'a>,
    /// False for a template, which gets fewer defaults and fewer checks.
    pub(super) is_pod: bool,
    /// By name.
    pub(super) volumes: HashMap<&'a str, Backing>,
    /// The volumes that a StatefulSet adds to its template, in the place of any with the same name.
    pub(super) added_volumes: HashSet<&'a str>,
    /// While image volumes are switched off, the server drops them, and their mounts.
    pub(super) dropped_volumes: HashSet<&'a str>,
    pub(super) resource_claims: HashSet<&'a str>,
}

/// What holds a volume's files.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backing {
    Claim,
    EmptyDir,
    Other,
}

impl Backing {
    fn of(volume: Field) -> Self {
        let has = |source: &str| !volume.value[source].is_null();
        if has("persistentVolumeClaim") || has("ephemeral") {
            Self::Claim
        } else if has("emptyDir") || given(volume).all(|(name, _)| name == "name") {
            Self::EmptyDir
        } else {
            Self::Other
        }
    }
}

impl<'a> Scope<'a> {
    pub(super) fn of(pod: Field<'a>) -> Self {
        let spec = pod.at("spec");
        let mut added_volumes = HashSet::new();
        if pod.root().at("kind").text() == "StatefulSet" {
            let claims = pod.root().at("spec.volumeClaimTemplates");
            added_volumes.extend(claims.items().map(|claim| claim.at("metadata.name").text()));
        }
        let (mut volumes, mut dropped_volumes) = (HashMap::new(), HashSet::new());
        for volume in spec.at("volumes").items() {
            let name = volume.at("name").text();
            if is_dropped_image(volume) {
                dropped_volumes.insert(name);
            } else {
                volumes.insert(name, Backing::of(volume));
            }
        }
        volumes.extend(added_volumes.iter().map(|name| (*name, Backing::Claim)));
        Self {
            metadata: pod.at("metadata"),
            spec,
            is_pod: pod.is_root(),
            volumes,
            dropped_volumes,
            added_volumes,
            resource_claims: spec.at("resourceClaims").items().map(|it| it.at("name").text()).collect(),
        }
    }

    pub(super) fn is_new_pod(&self) -> bool {
        self.is_pod && self.spec.old().is_none()
    }

    /// The regular containers, then the init containers.
    pub(super) fn containers(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        self.spec.at("containers").items().chain(self.spec.at("initContainers").items())
    }

    /// Those of a container's `volumeMounts` that the server keeps.
    pub(super) fn kept<'m>(&self, mounts: Field<'m>) -> impl Iterator<Item = Field<'m>> {
        let dropped = &self.dropped_volumes;
        mounts.items().filter(|mount| dropped.is_empty() || !dropped.contains(mount.at("name").text()))
    }

    pub(super) fn is_windows(&self) -> bool {
        self.spec.at("os.name").text() == "windows"
    }

    pub(super) fn has_own_users(&self) -> bool {
        self.spec.enabled(Gate::UserNamespacesSupport) && self.spec.at("hostUsers").is_false()
    }
}

/// The fields that a struct has. Most are absent, so going through these is faster than asking for each.
pub(super) fn given(object: Field<'_>) -> impl Iterator<Item = (&str, Field<'_>)> {
    object.entries().filter(|(_, field)| !field.value.is_null())
}

/// Absent if an update keeps the value: the server spares old objects some of its later rules.
pub(super) fn unless_kept(field: Field) -> Field {
    let is_kept = field.old().is_some_and(|old| !old.value.is_null() && old.value == field.value);
    if is_kept { field.absent() } else { field }
}

pub(super) fn is_dropped_image(volume: Field) -> bool {
    !volume.enabled(Gate::ImageVolume) && volume.at("image").is_set()
}

pub(super) fn is_sidecar(init_container: Field) -> bool {
    init_container.at("restartPolicy").text() == "Always"
}
