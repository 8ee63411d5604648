//! Deployments and DaemonSets, and the revisions that rollouts leave behind.
//! As `ValidateDeploymentSpec`, `ValidateDaemonSetSpec` and `validateControllerRevision`.

use super::budget::{part, share};
use super::replicas;
use crate::diagnostic::Code;
use crate::format::Format;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::pod;

const BOTH_ZERO: &str = "`maxUnavailable` and `maxSurge` cannot both be zero";

/// The server turns these annotations into fields that earlier API versions had.
const ROLLBACK: &str = "deprecated.deployment.rollback.to";
const GENERATION: &str = "deprecated.daemonset.template.generation";

const WHOLE_NUMBER: Format =
    Format { name: "a whole number", rule: "", accepts: |text| text.parse::<i64>().is_ok() };

pub(super) fn deployment(deployment: Field) {
    replicas::set(deployment);
    let spec = deployment.at("spec");
    spec.at("revisionHistoryLimit").at_least(0);
    progress_deadline(spec);

    let (strategy, rolling) = (spec.at("strategy.type"), spec.at("strategy.rollingUpdate"));
    if strategy.filled().one_of(&["Recreate", "RollingUpdate"]).text() == "Recreate" {
        rolling.unless_emptied().forbidden("when `type` is `Recreate`");
    } else if [part(rolling.at("maxUnavailable")), share(rolling.at("maxSurge"))] == [Some(true); 2] {
        rolling.at("maxUnavailable").fail(Code::InvalidValue, BOTH_ZERO);
    }

    let rollback = deployment.at("metadata.annotations").key(ROLLBACK).filled().format(WHOLE_NUMBER);
    if rollback.text().parse().is_ok_and(|revision: i64| revision < 0) {
        rollback.expected(Code::OutOfRange, "at least 0");
    }
}

fn progress_deadline(spec: Field) {
    let (deadline, ready) = (spec.at("progressDeadlineSeconds"), spec.at("minReadySeconds"));
    let ready = ready.integer().unwrap_or(0).max(0);
    if let Some(seconds) = deadline.or_default().integer().filter(|seconds| *seconds <= ready) {
        let finding = deadline.expected(Code::OutOfRange, "more seconds than `minReadySeconds`");
        if !deadline.is_set() {
            finding.help(format!("set this field, which is {seconds} by default"));
        }
    }
}

pub(super) fn daemon_set(set: Field) {
    let spec = set.at("spec");
    pod::template(spec.at("template"));
    replicas::long_running(spec);
    replicas::own_selector(spec);
    if !spec.at("selector").is_set() {
        // The only fault that the server names in this case.
        spec.at("template.metadata.labels").fail(Code::SelectorMismatch, "no `selector` picks these labels");
    }
    spec.at("revisionHistoryLimit").at_least(0);
    set.at("metadata.annotations").key(GENERATION).format(WHOLE_NUMBER);
    if spec.at("updateStrategy.type").filled().one_of(&["OnDelete", "RollingUpdate"]).text() != "OnDelete" {
        node_by_node(spec.at("updateStrategy.rollingUpdate"));
    }
}

/// By default one Pod is unavailable, and there is no surge.
fn node_by_node(rolling: Field) {
    let (unavailable, surge) = (rolling.at("maxUnavailable"), rolling.at("maxSurge"));
    let is_zero = |field: Field, default| if field.is_set() { part(field) } else { Some(default) };
    match (is_zero(unavailable, false), is_zero(surge, true)) {
        (Some(true), Some(true)) => drop(unavailable.fail(Code::InvalidValue, BOTH_ZERO)),
        (Some(false), Some(false)) => surge
            .fail(Code::InvalidValue, "one of `maxUnavailable` and `maxSurge` must be zero")
            .help("to surge, set `maxUnavailable: 0`"),
        _ => {}
    }
}

pub(super) fn revision(revision: Field) {
    revision.at("revision").at_least(0);
    let data = revision.at("data");
    if !data.is_set() {
        data.missing();
    } else if data.value.is_object() || !data.enabled(Gate::ControllerRevisionDataIsObject) {
        data.immutable();
    } else {
        data.expected(Code::InvalidValue, "a map");
    }
}
