//! The kinds that run no Pods.

use serde_json::Value;

use super::{Conditions, Verdict, failed, in_progress};
use crate::object::Read;

/// Ready once a condition is true.
pub(super) fn needs(object: &Value, name: &str) -> Verdict {
    match object.condition(name) {
        _ if object.is_true(name) => Ok(()),
        Some(condition) if object.has_outdated(condition) => {
            in_progress(format!("`{name}` is of an earlier generation"))
        }
        Some(condition) => in_progress(condition.describe_condition()),
        None => in_progress(format!("it has no condition `{name}`")),
    }
}

pub(super) fn claim(object: &Value) -> Verdict {
    if object.at("status.phase").text() == "Bound" {
        Ok(())
    } else {
        in_progress("it is not bound to a volume")
    }
}

/// A load balancer's own address is not waited for: many clusters never give one.
pub(super) fn service(object: &Value) -> Verdict {
    let lacks_address =
        object.at("spec.type").text() == "LoadBalancer" && object.at("spec.clusterIP").text().is_empty();
    if lacks_address { in_progress("it has no cluster IP") } else { Ok(()) }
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
