//! Pods, and the templates from which they are made. As `ValidatePodCreate` and `ValidatePodTemplateSpec`.

mod affinity;
mod annotations;
mod certificates;
mod claims;
mod container;
mod container_update;
mod dns;
mod downward;
pub(super) mod drivers;
mod env;
mod files;
mod label_keys;
mod mounts;
mod os;
pub(super) mod paths;
mod ports;
mod probes;
mod profiles;
pub(super) mod resources;
mod restart;
mod scheduling_update;
mod scope;
mod security;
mod spec;
mod spread;
mod template_update;
mod tolerations;
mod totals;
mod update;
mod volumes;
mod windows;

pub(crate) use {resources::in_thousandths, totals::peak};

use super::Rules;
use crate::format::DNS_SUBDOMAIN;
use crate::server::field::Field;
use crate::server::metadata;
use scope::Scope;

pub(super) use affinity::node_selector;
pub(super) use resources::{OF_CONTAINERS, container_resource_list};
pub(super) use template_update::template_changed;
pub(super) use tolerations::tolerations;

pub(super) const KINDS: &[Rules] = &[
    Rules { group: "", kind: "Pod", name: DNS_SUBDOMAIN, check: pod },
    Rules { group: "", kind: "PodTemplate", name: DNS_SUBDOMAIN, check: |it| template(it.at("template")) },
];

/// A PodTemplateSpec: its labels, annotations and spec.
pub(super) fn template(template: Field) {
    let scope = Scope::of(template);
    labels_and_annotations(&scope);
    spec::check(&scope);
    scope.spec.at("ephemeralContainers").filled().forbidden("in a template");
}

/// A PodTemplateSpec, but not its spec.
pub(super) fn template_metadata(template: Field) {
    labels_and_annotations(&Scope::of(template));
}

fn labels_and_annotations(scope: &Scope) {
    metadata::labels(scope.metadata.at("labels"));
    metadata::annotations(scope.metadata.at("annotations"));
    annotations::check(scope);
}

fn pod(pod: Field) {
    let scope = Scope::of(pod);
    annotations::check(&scope);
    spec::check(&scope);
    if !scope.is_new_pod() {
        return update::check(&scope);
    }
    scope.spec.at("ephemeralContainers").filled().forbidden("on a new Pod");
    if !scope.spec.at("schedulingGates").is_zero() {
        scope.spec.at("nodeName").filled().forbidden("while there are `schedulingGates`");
    }
}
