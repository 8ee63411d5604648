//! What an update can change in a Job. As `ValidateJobSpecUpdate`.

use super::job::{completions, is_indexed};
use super::replicas;
use crate::diagnostic::Code;
use crate::object::selector::label;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::pod;
use crate::server::strategy::{NAME_LABELS, UID_LABELS};

const UID_LENGTH: usize = 36;

const METADATA: (&str, &str) = ("PodTemplateSpec", "metadata");
const LABELS: (&str, &str) = ("ObjectMeta", "labels");

/// What a queue may change in a Job that has not started, though only parts of the first two.
const PLACEMENT: [(&str, &str); 5] = [
    METADATA,
    ("PodSpec", "affinity"),
    ("PodSpec", "nodeSelector"),
    ("PodSpec", "schedulingGates"),
    ("PodSpec", "tolerations"),
];

pub(super) fn check(spec: Field, old: Field) {
    let fixed =
        ["backoffLimitPerIndex", "completionMode", "podFailurePolicy"].into_iter().map(|name| spec.at(name));
    fixed.for_each(Field::immutable);
    if spec.enabled(Gate::JobSuccessPolicy) {
        spec.at("successPolicy").immutable();
    }
    // An earlier server drops this field from a new Job, but not from an update.
    let manager = spec.at("managedBy");
    if spec.enabled(Gate::JobManagedBy) || spec.old_is_live() {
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
    if old_spec.at("suspend").is_true() && template.root().at("status").old().is_none_or(is_waiting) {
        return waiting_template(template);
    }
    let metadata = template.at("metadata");
    if pod::template_changed(template, &[METADATA])
        || metadata.changed_except(&[LABELS])
        || labels_changed(metadata.at("labels"), old_spec.at("manualSelector").is_true())
    {
        template.refuse_change();
    }
}

/// Whether a suspended Job has not started or, in later releases, has come to rest.
fn is_waiting(status: Field) -> bool {
    let has_started = status.at("startTime").is_set();
    if !status.enabled(Gate::MutableSchedulingDirectivesForSuspendedJobs) {
        return !has_started;
    }
    let says_suspended = |it: Field| it.at("type").text() == "Suspended" && it.at("status").text() == "True";
    status.at("active").is_zero() && (!has_started || status.at("conditions").items().any(says_suspended))
}

fn waiting_template(template: Field) {
    let can_resize = template.enabled(Gate::MutablePodResourcesForSuspendedJobs);
    let mutable: Vec<_> =
        PLACEMENT.into_iter().chain(can_resize.then_some(("Container", "resources"))).collect();
    let affinities = ["spec.affinity.podAffinity", "spec.affinity.podAntiAffinity"];
    if pod::template_changed(template, &mutable)
        || template.at("metadata").changed_except(&[LABELS, ("ObjectMeta", "annotations")])
        || affinities.into_iter().any(|name| template.at(name).changed())
    {
        let resources = if can_resize { ", resources" } else { "" };
        template.fail(
            Code::Immutable,
            format!("only the labels, annotations{resources} and choice of nodes can be changed here"),
        );
    }
}

/// A manifest may spell out the labels that the server has added, or leave them out.
fn labels_changed(labels: Field, is_manual: bool) -> bool {
    let Some(old) = labels.old() else { return false };
    let name = labels.root().at("metadata.name").text();
    let is_generated = |key: &str, value: Field| {
        !is_manual
            && ((UID_LABELS.contains(&key) && value.len() == UID_LENGTH)
                || (NAME_LABELS.contains(&key) && value.text() == name))
    };
    let has_more = |these: Field, those: Field| {
        these.entries().any(|(key, value)| match label(those.value, key) {
            Some(other) => other != value.text(),
            None => !is_generated(key, value),
        })
    };
    has_more(labels, old) || (!labels.old_is_live() && has_more(old, labels))
}
