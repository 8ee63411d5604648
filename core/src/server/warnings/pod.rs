//! A Pod, or a template of one. As `warningsForPodSpecAndMeta`.

use std::collections::HashSet;

use super::{addresses, containers, files, node_labels, storage};
use crate::object::Read;
use crate::server::Gate;
use crate::server::annotation_keys::{CONTAINER_APP_ARMOR, CONTAINER_SECCOMP, POD_SECCOMP};
use crate::server::field::Field;
use crate::server::strategy::app_armor;

pub(super) fn check(pod: Field) {
    let spec = pod.at("spec");
    for (name, _) in spec.value.entries() {
        match name.as_str() {
            "affinity" => affinity(spec.at("affinity")),
            "dnsConfig" => spec.each("dnsConfig.nameservers").for_each(addresses::address),
            "hostAliases" => host_aliases(spec),
            "imagePullSecrets" => pull_secrets(spec),
            "nodeSelector" => node_labels::keys(spec.at("nodeSelector")),
            "overhead" => containers::whole_bytes(spec, "overhead"),
            "terminationGracePeriodSeconds" => grace_period(pod),
            "topologySpreadConstraints" => spec.each("topologySpreadConstraints").for_each(spread),
            "volumes" => spec.each("volumes").for_each(volume),
            _ => {}
        }
    }
    containers::check(spec, pod.is_root());
    annotations(pod, spec);
}

fn affinity(affinity: Field) {
    let terms =
        affinity.each("nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
    terms.for_each(node_labels::term);
    for term in affinity.each("nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution") {
        node_labels::preference(term.at("preference"));
    }
    for terms in ["podAffinity", "podAntiAffinity"].into_iter().filter_map(|name| affinity.given(name)) {
        terms.each("requiredDuringSchedulingIgnoredDuringExecution").for_each(selects_pods);
        for term in terms.each("preferredDuringSchedulingIgnoredDuringExecution") {
            selects_pods(term.at("podAffinityTerm"));
        }
    }
}

fn spread(constraint: Field) {
    node_labels::key(constraint.at("topologyKey"));
    selects_pods(constraint);
}

fn selects_pods(term: Field) {
    if term.value.key("labelSelector").is_null() {
        term.at("labelSelector")
            .warn("without a `labelSelector`, this matches no Pod")
            .help("give the Pods' labels, or `{}` for all Pods");
    }
}

fn host_aliases(spec: Field) {
    let mut seen = HashSet::new();
    for address in spec.each("hostAliases").map(|alias| alias.at("ip")) {
        if !seen.insert(address.text()) {
            address
                .warn(format!("an earlier alias has {} too", address.named()))
                .help("join their `hostnames`");
        }
        addresses::address(address);
    }
}

fn pull_secrets(spec: Field) {
    let mut seen = HashSet::new();
    for name in spec.each("imagePullSecrets").map(|secret| secret.at("name")) {
        if name.text().is_empty() {
            name.warn("this entry names no Secret");
        } else if !seen.insert(name.text()) {
            name.warn(format!("{} is listed already", name.named()));
        }
    }
}

/// In a Pod itself, decoding has made it 1 by then.
fn grace_period(pod: Field) {
    let seconds = pod.at("spec.terminationGracePeriodSeconds");
    if !pod.is_root() && seconds.integer().is_some_and(i64::is_negative) {
        seconds.warn("a negative period counts as 1 second");
    }
}

fn volume(volume: Field) {
    if !volume.value.key("image").is_null() && !volume.enabled(Gate::ImageVolume) {
        return;
    }
    storage::retired_drivers(volume);
    volume.given("ephemeral.volumeClaimTemplate.spec").into_iter().for_each(storage::claim_spec);
    files::check(volume);
}

fn annotations(pod: Field, spec: Field) {
    let lacks_seccomp = |owner: &serde_json::Value| owner.at("securityContext.seccompProfile").is_null();
    for (key, value) in pod.value.at("metadata.annotations").entries() {
        let container = |prefix| {
            let name = key.strip_prefix(prefix)?;
            let mut all = containers::LISTS.iter().flat_map(|list| spec.value.key(list).items());
            all.find(|container| container.key("name") == name)
        };
        let (fate, field) = match key.as_str() {
            "scheduler.alpha.kubernetes.io/critical-pod" => ("has no effect", "priorityClassName"),
            "security.alpha.kubernetes.io/sysctls" | "security.alpha.kubernetes.io/unsafe-sysctls" => {
                ("has no effect", "securityContext.sysctls")
            }
            POD_SECCOMP if lacks_seccomp(spec.value) => ("has no effect", "securityContext.seccompProfile"),
            _ if container(CONTAINER_SECCOMP).is_some_and(lacks_seccomp) => {
                ("has no effect", "securityContext.seccompProfile")
            }
            _ if container(CONTAINER_APP_ARMOR).is_some_and(|container| {
                app_armor::differs_from_pod(value.text(), container, spec.value)
                    && (pod.is_root()
                        || spec.given("securityContext.appArmorProfile").is_none()
                        || spec.enabled(Gate::TemplateAppArmorCompared))
            }) =>
            {
                ("is deprecated", "securityContext.appArmorProfile")
            }
            _ => continue,
        };
        let annotation = pod.at("metadata.annotations").key(key);
        annotation.warn_at_key(format!("this annotation {fate}")).help(format!("use the field `{field}`"));
    }
}
