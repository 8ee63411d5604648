//! Which of the Pod Security Standards a namespace asks for. As the plugin `PodSecurity`.

mod checks;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Admission, workload};
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Read;
use crate::server::Field;

/// A level of the Pod Security Standards that refuses some Pods.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum PodSecurityLevel {
    /// Refuses the known ways to gain privileges, such as host paths and privileged containers.
    Baseline,
    /// Also wants every container to give up root, capabilities and system calls.
    Restricted,
}

/// A level, as one release defines it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Standard {
    level: PodSecurityLevel,
    /// The 34 of 1.34.
    minor: u32,
}

pub(super) fn applies(admission: Admission) -> bool {
    standards(admission) != [None, None]
}

pub(super) fn check(admission: Admission, object: Field) {
    let (Some(template), [enforced, warned]) = (workload::template(object), standards(admission)) else {
        return;
    };
    if template.is_root() && admission.pipeline.old.is_some_and(|old| images(old) == images(object.value)) {
        return;
    }
    let refuses = template.is_root() || (admission.foresees_pods && workload::makes_pods(object.value));
    let is_refused =
        refuses && enforced.is_some_and(|standard| report(template, standard, Diagnostic::error));
    // Without a label for warnings, a namespace warns of what it enforces.
    let has_label = admission.namespace_object().is_some_and(|namespace| label(namespace, "warn").is_some());
    if !is_refused && let Some(standard) = if has_label { warned } else { enforced } {
        report(template, standard, Diagnostic::warning);
    }
}

/// Gives whether there was anything to report.
fn report(template: Field, standard: Standard, finding: fn(Code, String) -> Diagnostic) -> bool {
    let level = if standard.level == PodSecurityLevel::Baseline { "baseline" } else { "restricted" };
    let violations = checks::violations(template, standard);
    for (field, words) in &violations {
        field.report(finding(Code::PodSecurity, format!("the Pod Security level `{level}` {words}")));
    }
    !violations.is_empty()
}

/// What is enforced, and what is warned of.
fn standards(admission: Admission) -> [Option<Standard>; 2] {
    let latest = admission.pipeline.schemas.minor_version();
    let namespace = admission.namespace_object();
    let label = |name: &str| label(namespace?, name);
    [("enforce", admission.pod_security), ("warn", None)].map(|(mode, default)| {
        let level = match label(mode) {
            Some("baseline") => PodSecurityLevel::Baseline,
            Some("restricted") => PodSecurityLevel::Restricted,
            Some(_) => return None,
            None => default?,
        };
        let minor = label(&format!("{mode}-version")).and_then(|it| it.strip_prefix("v1.")?.parse().ok());
        Some(Standard { level, minor: minor.unwrap_or(latest).min(latest) })
    })
}

fn label<'a>(namespace: &'a Value, name: &str) -> Option<&'a str> {
    namespace.at("metadata.labels").key(&format!("pod-security.kubernetes.io/{name}")).as_str()
}

/// An update of a Pod is checked only if these change. As `isSignificantPodUpdate`.
fn images(pod: &Value) -> Vec<&Value> {
    let containers = workload::CONTAINER_LISTS.into_iter().flat_map(|list| pod.key("spec").key(list).items());
    containers.map(|container| container.key("image")).collect()
}
