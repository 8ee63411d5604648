//! The volumes of a pod. As `ValidateVolumes`.

use std::collections::HashSet;

use super::scope::{Scope, given, is_dropped_image};
use super::{drivers, files};
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, is_dns_subdomain};
use crate::object::Quantity;
use crate::server::Gate;
use crate::server::checks::unique;
use crate::server::field::Field;
use crate::server::metadata;
use crate::server::rules::storage;

/// In the server's order, which decides which of two is the one too many.
const SOURCES: &[&str] = &[
    "emptyDir",
    "hostPath",
    "gitRepo",
    "gcePersistentDisk",
    "awsElasticBlockStore",
    "secret",
    "nfs",
    "iscsi",
    "glusterfs",
    "flocker",
    "persistentVolumeClaim",
    "rbd",
    "cinder",
    "cephfs",
    "quobyte",
    "downwardAPI",
    "fc",
    "flexVolume",
    "configMap",
    "azureFile",
    "vsphereVolume",
    "photonPersistentDisk",
    "portworxVolume",
    "azureDisk",
    "storageos",
    "projected",
    "scaleIO",
    "csi",
    "ephemeral",
    "image",
];

pub(super) fn check(volumes: Field, scope: &Scope) {
    let is_replaced = |volume: Field| scope.added_volumes.contains(volume.at("name").text());
    let own = volumes.items().filter(|volume| !is_dropped_image(*volume) && !is_replaced(*volume));
    let mut has_ephemeral = false;
    for volume in own.clone() {
        volume.at("name").required().format(DNS_LABEL);
        let Some((kind, source)) = source_of(volume) else { continue };
        has_ephemeral |= kind == "ephemeral";
        match kind {
            "configMap" | "secret" | "downwardAPI" | "projected" => files::check(kind, source),
            "emptyDir" => size_limit(source.at("sizeLimit")),
            "ephemeral" => claim_template(source.at("volumeClaimTemplate").required()),
            "image" => image(source, scope),
            "iscsi" => drivers::iscsi(source, volume.at("name")),
            _ => drivers::check(kind, source),
        }
    }
    if volumes.len() > 1 {
        unique(own.clone().map(|volume| volume.at("name")));
    }
    if has_ephemeral && scope.is_pod {
        names_of_claims(own, &metadata::name_of(volumes.root()));
    }
}

/// A volume with no source is an `emptyDir`.
fn source_of(volume: Field<'_>) -> Option<(&str, Field<'_>)> {
    let mut sources = given(volume).filter(|(kind, _)| SOURCES.contains(kind));
    match (sources.next(), sources.next()) {
        (only, None) => only,
        _ => volume.at_most_one_of(SOURCES).map(|kind| (kind, volume.at(kind))),
    }
}

fn image(image: Field, scope: &Scope) {
    let reference = image.at("reference");
    let was_without = image.old().is_some_and(|old| old.is_set() && old.at("reference").is_zero());
    if scope.is_pod || (image.enabled(Gate::TemplateImageReferenceRequired) && !was_without) {
        reference.required();
    }
    image.at("pullPolicy").filled().one_of(&["Always", "IfNotPresent", "Never"]);
}

fn size_limit(limit: Field) {
    if limit.quantity().is_some_and(|size| size < Quantity::default()) {
        limit.expected(Code::OutOfRange, "at least 0");
    }
}

fn claim_template(template: Field) {
    if !template.is_set() {
        return;
    }
    for (name, field) in given(template.at("metadata")) {
        match name {
            "labels" => metadata::labels(field),
            "annotations" => metadata::annotations(field),
            _ if field.is_zero() && !field.value.is_array() => {}
            _ => field.forbidden("here; only `labels` and `annotations` can"),
        }
    }
    storage::claim_spec(template.at("spec"));
}

/// The claim of an ephemeral volume is named after the Pod and the volume.
fn names_of_claims<'a>(volumes: impl Iterator<Item = Field<'a>> + Clone, pod: &str) {
    if !is_dns_subdomain(pod) {
        return;
    }
    let mut made = HashSet::new();
    for name in volumes.clone().filter(|volume| volume.at("ephemeral").is_set()).map(|it| it.at("name")) {
        let claim = format!("{pod}-{}", name.text());
        if (DNS_LABEL.accepts)(name.text()) && !is_dns_subdomain(&claim) {
            name.fail(Code::TooLong, "the names of the Pod and this volume are too long to name its claim");
        }
        made.insert(claim);
    }
    for claim in volumes.map(|volume| volume.at("persistentVolumeClaim.claimName")) {
        if made.contains(claim.text()) {
            claim.fail(Code::Forbidden, "this is the claim of one of the Pod's own ephemeral volumes");
        }
    }
}
