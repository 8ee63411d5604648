//! Jobs. As `ValidateJob` and `validateJobSpec`.

use super::{job_policies, job_update, replicas};
use crate::diagnostic::Code;
use crate::format::{DOMAIN_PATH, is_dns_label};
use crate::object::selector::{Selector, label};
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::metadata;
use crate::server::rules::pod;
use crate::server::selector;
use crate::server::strategy::{NAME_LABELS, UID_LABELS};

const LONGEST_LABEL: usize = 63;
const MOST_INDEXES: i64 = 100_000;
/// With more completions than `MOST_INDEXES`, the status must still be able to list those that failed.
const MOST_INDEXES_OF_LARGE_JOB: i64 = 10_000;

const COUNTS: [&str; 7] = [
    "activeDeadlineSeconds",
    "backoffLimit",
    "backoffLimitPerIndex",
    "completions",
    "maxFailedIndexes",
    "parallelism",
    "ttlSecondsAfterFinished",
];

pub(super) fn check(job: Field) {
    let spec = job.at("spec");
    let completions = completions(spec);
    any_spec(spec, completions);
    if let Some(old) = spec.old() {
        return job_update::check(spec, old);
    }
    if !spec.at("manualSelector").is_true() {
        generated_selector(job);
    } else if spec.at("selector").required().is_set() {
        replicas::picks_template(spec);
    }
    if let Some(last) = completions.filter(|count| *count > 0 && is_indexed(spec)).map(|count| count - 1)
        && !is_dns_label(&format!("{}-{last}", metadata::name_of(job)))
    {
        job.at("metadata.name")
            .fail(Code::InvalidValue, "the name, `-` and a Pod's index must together make a DNS label")
            .help("use no dots, and at most 63 characters in all");
    }
}

/// The spec of a Job, or of a CronJob's template, which gets no default for `completions`.
pub(super) fn any_spec(spec: Field, completions: Option<i64>) {
    for count in COUNTS {
        spec.at(count).at_least(0);
    }
    if spec.enabled(Gate::JobManagedBy) || is_template(spec) {
        spec.at("managedBy").max_len(LONGEST_LABEL).format(DOMAIN_PATH);
    }
    match spec.at("completionMode").one_of(&["Indexed", "NonIndexed"]).text() {
        "Indexed" => indexes(spec, completions),
        _ => ["backoffLimitPerIndex", "maxFailedIndexes"]
            .into_iter()
            .for_each(|field| spec.at(field).forbidden("unless `completionMode` is `Indexed`")),
    }
    job_policies::check(spec, completions);

    pod::template(spec.at("template"));
    let restart = spec.at("template.spec.restartPolicy");
    match restart.text() {
        "" => restart.missing().help("write `Never` or `OnFailure`"),
        "Always" => drop(restart.expected(Code::UnsupportedValue, "`Never` or `OnFailure`")),
        "OnFailure" if spec.at("podFailurePolicy").is_set() => {
            restart.expected(Code::UnsupportedValue, "`Never` in a Job with a `podFailurePolicy`");
        }
        _ => {}
    }
}

/// In a CronJob, the server keeps and checks even the fields whose feature is off.
pub(super) fn is_template(spec: Field) -> bool {
    spec.root().at("kind").text() == "CronJob"
}

pub(super) fn is_indexed(spec: Field) -> bool {
    spec.at("completionMode").text() == "Indexed"
}

pub(super) fn completions(spec: Field) -> Option<i64> {
    spec.at("completions").integer().or((!spec.at("parallelism").is_set()).then_some(1))
}

fn indexes(spec: Field, completions: Option<i64>) {
    let (per_index, most_failed) = (spec.at("backoffLimitPerIndex"), spec.at("maxFailedIndexes"));
    if most_failed.is_set() && !per_index.is_set() {
        per_index.missing().help("set it, or remove `maxFailedIndexes`");
    }
    let Some(completions) = completions else {
        return spec.at("completions").missing().help("an indexed Job needs the number of its indexes");
    };
    let is_large = completions > MOST_INDEXES && per_index.is_set();
    if is_large && !most_failed.is_set() {
        most_failed.missing().help(format!("a Job with over {MOST_INDEXES} completions needs this limit"));
    }
    let most = if is_large { MOST_INDEXES_OF_LARGE_JOB } else { MOST_INDEXES };
    for (field, most) in [(spec.at("parallelism"), most), (most_failed, most.min(completions))] {
        if field.integer().is_some_and(|count| count > most.max(0)) {
            field.within(0..=most.max(0));
        }
    }
}

/// The server labels the Pods with the Job's name and its new UID, and selects by the UID.
fn generated_selector(job: Field) {
    let (name, labels) = (metadata::name_of(job), job.at("spec.template.metadata.labels"));
    if name.len() > LONGEST_LABEL {
        let message = format!("expected at most {LONGEST_LABEL} bytes, since the name becomes a label");
        job.at("metadata.name").fail(Code::TooLong, message);
    }
    for (key, value) in labels.entries() {
        if UID_LABELS.contains(&key) || (NAME_LABELS.contains(&key) && value.text() != name) {
            value.fail(Code::Forbidden, "the server sets this label, to another value").help("remove it");
        }
    }
    let selector = job.at("spec.selector");
    selector::check(selector);
    // No manifest can know the UID, and no label value is a space.
    let generated = |key: &str| match key {
        _ if NAME_LABELS.contains(&key) => Some(name.as_str()),
        _ => UID_LABELS.contains(&key).then_some(" "),
    };
    let wanted = Selector::of(selector.value);
    if !wanted.matches_by(generated) {
        selector
            .fail(Code::Forbidden, "the server makes a Job's selector, and this one does not agree with it")
            .help("remove it, or set `manualSelector: true`");
    } else if !wanted.matches_by(|key| generated(key).or(label(labels.value, key))) {
        labels.fail(Code::SelectorMismatch, replicas::MISMATCH);
    }
}
