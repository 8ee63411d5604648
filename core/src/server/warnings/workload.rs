//! The kinds that make Pods. On an update, most warn only if it starts a new generation.

use super::{metadata, pod, storage};
use crate::object::Read;
use crate::server::Gate;
use crate::server::field::Field;

/// Above both, the list of completed indexes may outgrow a Job's status.
const MANY_COMPLETIONS: i64 = 100_000;
const MANY_AT_ONCE: i64 = 10_000;

/// An update of a Pod gets no warnings.
pub(super) fn pod(object: Field) {
    if object.old().is_none() {
        metadata::host_name(object);
        pod::check(object);
    }
}

pub(super) fn pod_template(object: Field) {
    if is_new(object.at("template")) {
        pod::check(object.at("template"));
    }
}

pub(super) fn replicas(object: Field) {
    metadata::host_name(object);
    template(object);
}

pub(super) fn template(object: Field) {
    // A Deployment hands its annotations on to its ReplicaSets.
    if is_new(object.at("spec"))
        || (object.value.kind() == "Deployment" && object.at("metadata.annotations").changed())
    {
        pod::check(object.at("spec.template"));
    }
}

pub(super) fn stateful_set(object: Field) {
    template(object);
    object.each("spec.volumeClaimTemplates").for_each(|claim| storage::claim_spec(claim.at("spec")));
    if let Some(limit) = object.given("spec.revisionHistoryLimit")
        && limit.integer().is_some_and(i64::is_negative)
        && limit.enabled(Gate::NegativeHistoryLimitWarned)
    {
        limit.warn("a negative limit keeps every revision").help("use 0 or more");
    }
}

pub(super) fn job(object: Field) {
    metadata::host_name(object);
    if is_new(object.at("spec")) {
        job_spec(object.at("spec"));
    }
}

pub(super) fn cron_job(object: Field) {
    metadata::host_name(object);
    if is_new(object.at("spec")) {
        job_spec(object.at("spec.jobTemplate.spec"));
    }
    // Only an update gets this far with one.
    if object.value.at("spec.schedule").text().contains("TZ") {
        object
            .at("spec.schedule")
            .warn("a time zone in the schedule is not supported")
            .help("use `timeZone`");
    }
}

/// As `WarningsForJobSpec`.
fn job_spec(spec: Field) {
    if spec.value.key("completionMode") == "Indexed"
        && spec.at("completions").integer() > Some(MANY_COMPLETIONS)
        && spec.at("parallelism").integer() > Some(MANY_AT_ONCE)
    {
        spec.warn_at_key(format!(
            "with over {MANY_COMPLETIONS} completions and over {MANY_AT_ONCE} at once, \
             the status may lose track of the completed indexes"
        ));
    }
    pod::check(spec.at("template"));
}

fn is_new(field: Field) -> bool {
    let Some(old) = field.old() else { return true };
    if field.value == old.value {
        return false;
    }
    // Beside an earlier manifest, both stored forms are known.
    match (!field.old_is_live()).then(|| field.decoded_pair()).flatten() {
        Some([new, old]) => field.without_disabled(new) != field.without_disabled(old),
        None => field.changed(),
    }
}
