//! The kinds that run no Pods.

use serde_json::Value;

use super::expected::expects_no_status;
use super::{Conditions, Verdict, failed, in_progress};
use crate::object::Read;

/// Ready once a condition is true.
pub(super) fn needs(object: &Value, name: &str) -> Verdict {
    match object.condition(name) {
        _ if object.is_true(name) => Ok(()),
        Some(condition) if object.has_outdated(condition) => {
            in_progress(format!("its `{name}` condition is from an earlier generation"))
        }
        Some(condition) => in_progress(condition.describe_condition()),
        None => in_progress(format!("it has no `{name}` condition")),
    }
}

pub(super) fn claim(object: &Value) -> Verdict {
    if object.at("status.phase").text() == "Bound" {
        Ok(())
    } else {
        in_progress("it is not bound to a volume")
    }
}

/// As Helm 3's `serviceReady`: a Service with external IPs can be reached without its load balancer.
pub(super) fn service(object: &Value) -> Verdict {
    let has_address = ["status.loadBalancer.ingress", "spec.externalIPs"]
        .iter()
        .any(|it| !object.at(it).items().is_empty());
    if object.at("spec.type") != "LoadBalancer" || has_address || expects_no_status(object) {
        return Ok(());
    }
    in_progress("its load balancer has no address yet")
}

pub(super) fn definition(object: &Value) -> Verdict {
    for condition in object.conditions() {
        match (condition.at("type").text(), condition.at("status").text(), condition.at("reason").text()) {
            ("Established", "True", _) => return Ok(()),
            ("Established", "False", "Installing") => {}
            ("NamesAccepted" | "Established", "False", _) => return failed(condition.describe_condition()),
            _ => {}
        }
    }
    in_progress("it is not established")
}
