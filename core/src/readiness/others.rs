//! The kinds that run no Pods.

use super::{Verdict, View, failed, in_progress};

/// Ready once a condition is true.
pub(super) fn needs(view: View, name: &str) -> Verdict {
    match view.condition(name) {
        _ if view.is_true(name) => Ok(()),
        Some(condition) if view.has_outdated(condition) => {
            in_progress(format!("`{name}` is of an earlier generation"))
        }
        Some(condition) => in_progress(condition.describe_condition()),
        None => in_progress(format!("it has no condition `{name}`")),
    }
}

pub(super) fn claim(view: View) -> Verdict {
    if view.text("/status/phase") == "Bound" { Ok(()) } else { in_progress("it is not bound to a volume") }
}

/// A load balancer's own address is not waited for: many clusters never give one.
pub(super) fn service(view: View) -> Verdict {
    let lacks_address = view.text("/spec/type") == "LoadBalancer" && view.text("/spec/clusterIP").is_empty();
    if lacks_address { in_progress("it has no cluster IP") } else { Ok(()) }
}

pub(super) fn definition(view: View) -> Verdict {
    for condition in view.conditions() {
        match (condition.text("/type"), condition.text("/status"), condition.text("/reason")) {
            ("Established", "True", _) => return Ok(()),
            ("Established", "False", "Installing") => {}
            ("NamesAccepted" | "Established", "False", _) => return failed(condition.describe_condition()),
            _ => {}
        }
    }
    in_progress("it is not established")
}
