//! The status that a custom resource is going to get, as its CRD tells.
//!
//! A new custom resource looks the same whether its controller has yet to see it or it is plain data.

use std::time::Duration;

use serde_json::Value;

use super::{Readiness, State, Verdict, in_progress, others, readiness};
use crate::object::Read;

/// With the value `false` on an object or on its CRD, nobody waits for a status that it lacks.
pub(crate) const EXPECT_STATUS: &str = "kmanifest/expect-status";

/// The conditions that say whether an object works. Of those that `kubectl get` prints, the first decides.
const SUMMARIES: [&str; 6] = ["Ready", "Available", "Programmed", "Healthy", "Established", "Accepted"];
/// A controller writes these for each object. Other fields, such as a ServiceMonitor's `bindings`, may never come.
const PROGRESS_FIELDS: [&str; 3] = ["conditions", "observedGeneration", "phase"];

/// What an object of one kind must have in its status to be ready.
#[derive(Clone, Default)]
pub(crate) enum ExpectedStatus {
    #[default]
    Nothing,
    /// Any status other than the schema's default.
    Written { default: Value },
    /// This condition, with the status `True`.
    Condition(&'static str),
}

impl ExpectedStatus {
    pub(crate) fn of_definition(crd: &Value, version: &str) -> Self {
        let served = crd.at("spec.versions").items().iter().find(|it| it["name"] == version);
        let Some(served) = served.filter(|_| !expects_no_status(crd)) else { return Self::Nothing };
        let is_printed = |name: &&str| {
            let mut paths = served["additionalPrinterColumns"].items().iter().map(|it| it["jsonPath"].text());
            paths.any(|path| {
                path.starts_with(".status.conditions[") && path.split(['"', '\'']).any(|part| part == *name)
            })
        };
        let of_schema = || Self::of_schema(served.at("schema.openAPIV3Schema"));
        SUMMARIES.into_iter().find(is_printed).map_or_else(of_schema, Self::Condition)
    }

    /// From the OpenAPI v3 document of the kind's API version, which has no printer columns.
    pub(crate) fn of_openapi(document: &Value, kind: &str) -> Self {
        let is_of_kind = |schema: &&Value| {
            schema["x-kubernetes-group-version-kind"].items().iter().any(|it| it["kind"] == kind)
        };
        let mut schemas = document.at("components.schemas").entries().map(|(_, schema)| schema);
        schemas.find(is_of_kind).map(Self::of_schema).unwrap_or_default()
    }

    fn of_schema(schema: &Value) -> Self {
        let status = schema.at("properties.status");
        match PROGRESS_FIELDS.iter().any(|field| status["properties"][field].is_object()) {
            true => Self::Written { default: status["default"].clone() },
            false => Self::Nothing,
        }
    }

    /// As [`readiness`], but an object that lacks this status is in progress.
    pub(crate) fn readiness(&self, object: &Value, now: Duration) -> Readiness {
        let found = readiness(object, now);
        if found.state == State::Ready { self.check(object).err().unwrap_or(found) } else { found }
    }

    fn check(&self, object: &Value) -> Verdict {
        let status = &object["status"];
        let unreported = || in_progress("no controller has written its status yet");
        match self {
            Self::Nothing => Ok(()),
            _ if expects_no_status(object) || is_plain_data(object) => Ok(()),
            _ if status.entries().next().is_none() => unreported(),
            Self::Written { default } if status == default => unreported(),
            Self::Written { .. } => Ok(()),
            Self::Condition(name) => others::needs(object, name),
        }
    }
}

pub(super) fn expects_no_status(object: &Value) -> bool {
    object["metadata"]["annotations"][EXPECT_STATUS] == "false"
}

/// The CRDs of these objects declare conditions that no controller writes under default settings.
fn is_plain_data(object: &Value) -> bool {
    match object.group_kind() {
        ("source.toolkit.fluxcd.io", "HelmRepository") => object["spec"]["type"] == "oci",
        // Each Crossplane provider has its own group.
        (_, "ProviderConfig" | "ClusterProviderConfig") => true,
        (group, _) => group.ends_with(".istio.io"),
    }
}
