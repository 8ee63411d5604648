//! What an update can change in a Job.

use super::job::{completions, is_indexed};
use super::replicas;
use crate::diagnostic::Code;
use crate::validate::builtin::pod;
use crate::validate::field::Field;

/// What a queue may change in a Job that has not started; of `affinity`, only the part about nodes.
const PLACEMENT: [(&str, &str); 6] = [
    ("ObjectMeta", "annotations"),
    ("ObjectMeta", "labels"),
    ("PodSpec", "affinity"),
    ("PodSpec", "nodeSelector"),
    ("PodSpec", "schedulingGates"),
    ("PodSpec", "tolerations"),
];

pub(super) fn check(spec: Field, old: Field) {
    let fixed =
        ["backoffLimitPerIndex", "completionMode", "podFailurePolicy"].into_iter().map(|name| spec.at(name));
    fixed.for_each(Field::immutable);
    if spec.since(31) {
        spec.at("successPolicy").immutable();
    }
    // An earlier server drops this field from a new Job, but not from an update.
    let manager = spec.at("managedBy");
    if spec.since(32) || spec.old_is_live() {
        manager.immutable();
    } else if manager.is_set() {
        manager.refuse_change();
    }
    selector(spec, old);
    update_completions(spec, old);
    update_template(spec.at("template"), old);
}

fn selector(spec: Field, old: Field) {
    let (manual, was_manual) = (spec.at("manualSelector"), old.at("manualSelector").is_true());
    spec.at("selector").immutable();
    if was_manual && spec.at("selector").is_set() {
        replicas::picks_template(spec);
    }
    let stops = was_manual && (manual.is_false() || !(manual.is_set() || spec.old_is_live()));
    if stops && !old.at("template.metadata.labels").key("controller-uid").is_set() {
        manual.refuse_change();
    }
}

fn update_completions(spec: Field, old: Field) {
    let count = spec.at("completions");
    let had_default = !old.at("completions").is_set() && completions(old).is_some();
    let is_kept = !count.is_set() && (spec.old_is_live() || had_default);
    if is_kept || completions(spec) == completions(old) {
        return;
    }
    if !is_indexed(spec) {
        count.refuse_change();
    } else if completions(spec) != spec.at("parallelism").integer().or(Some(1)) {
        count.fail(Code::Immutable, "this field can only change to the same number as `parallelism`");
    }
}

fn update_template(template: Field, old_spec: Field) {
    let has_started = template.root().at("status.startTime").old().is_some_and(Field::is_set);
    if has_started || !old_spec.at("suspend").is_true() {
        if pod::template_changed(template, &[]) {
            template.refuse_change();
        }
        return;
    }
    let affinities = ["spec.affinity.podAffinity", "spec.affinity.podAntiAffinity"];
    if pod::template_changed(template, &PLACEMENT)
        || affinities.iter().any(|name| template.at(name).changed())
    {
        template
            .fail(Code::Immutable, "only the labels, annotations and choice of nodes can be changed here");
    }
}
