//! ReplicaSets and ReplicationControllers, and what they share with all that keeps Pods running.
//! As `ValidateReplicaSetSpec` and `ValidateReplicationControllerSpec`.

use crate::diagnostic::{Code, quote};
use crate::object::selector::{Selector, label};
use crate::server::field::Field;
use crate::server::rules::pod;
use crate::server::selector;

pub(super) const MISMATCH: &str = "`selector` does not pick these labels";

pub(super) fn set(set: Field) {
    let spec = set.at("spec");
    pod::template(spec.at("template"));
    long_running(spec);
    own_selector(spec);
    spec.at("replicas").at_least(0);
}

pub(super) fn controller(controller: Field) {
    let spec = controller.at("spec");
    spec.at("replicas").at_least(0);
    let template = spec.at("template").required();
    if template.is_set() {
        pod::template(template);
        long_running(spec);
    }
    let (selector, labels) = (controller_selector(spec), template.at("metadata.labels"));
    if selector.is_zero() && labels.is_zero() {
        spec.at("selector").missing().help("set it, or give the template labels");
    } else if template.is_set() && unmatched_key(selector, labels).is_some() {
        mismatch(selector, labels);
    }
}

/// An empty selector becomes a copy of the template's labels, and later applies leave that copy as it is.
fn controller_selector(spec: Field) -> Field {
    let selector = spec.at("selector");
    let old = spec.old().filter(|old| selector.is_zero() && old.at("selector").is_zero());
    old.map_or(selector, |old| old.at("template.metadata.labels"))
}

/// The spec of a workload whose Pods are not meant to end.
pub(super) fn long_running(spec: Field) {
    spec.at("minReadySeconds").at_least(0);
    let pod = spec.at("template.spec");
    // The rules of Pods refuse any other word.
    if matches!(pod.at("restartPolicy").text(), "Never" | "OnFailure") {
        pod.at("restartPolicy")
            .expected(Code::UnsupportedValue, "`Always`")
            .help("for Pods that run to an end, use a Job");
    }
    pod.at("activeDeadlineSeconds").forbidden("for Pods that are kept running");
}

/// The selector of a workload in the group `apps`.
pub(super) fn own_selector(spec: Field) {
    let selector = spec.at("selector");
    if selector::is_empty(selector) {
        selector.missing().help("repeat the template's labels under `matchLabels`");
        return;
    }
    picks_template(spec);
    selector.immutable();
}

pub(super) fn picks_template(spec: Field) {
    let (selector, labels) = (spec.at("selector"), spec.at("template.metadata.labels"));
    selector::check(selector);
    if !Selector::of(selector.value).matches(labels.value) {
        mismatch(selector.at("matchLabels"), labels);
    }
}

fn mismatch(wanted: Field, labels: Field) {
    let finding = labels.fail(Code::SelectorMismatch, MISMATCH);
    if let Some(key) = unmatched_key(wanted, labels) {
        finding.help(format!("give the label {} the same value in both places", quote(key)));
    }
}

fn unmatched_key<'a>(wanted: Field<'a>, labels: Field) -> Option<&'a str> {
    wanted.entries().find(|(key, value)| label(labels.value, key) != Some(value.text())).map(|(key, _)| key)
}
