//! Says from one live object whether it has become what its spec asks for.
//!
//! ```
//! use kmanifest::readiness::{State, readiness};
//! use serde_json::json;
//!
//! let claim = json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "status": {"phase": "Pending"}});
//! let found = readiness(&claim, std::time::Duration::ZERO);
//! assert_eq!((found.state, &*found.message), (State::InProgress, "it is not bound to a volume"));
//! ```

mod conditions;
mod expected;
mod others;
mod pod;
mod workloads;

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::object::Read;

pub(crate) use conditions::Conditions;
pub(crate) use expected::{EXPECT_STATUS, ExpectedStatus};

/// How far an object has come.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Readiness {
    /// The verdict.
    pub state: State,
    /// One line on the reason. It may quote the object's status.
    pub message: String,
}

/// The verdict on an object's readiness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ReadinessState"))]
#[non_exhaustive]
pub enum State {
    /// It is what its spec asks for. A Job is ready once it has completed.
    Ready,
    /// Its controller is not done yet.
    InProgress,
    /// Its controller has given up, or keeps failing.
    Failed,
    /// It is being deleted.
    Terminating,
}

/// `Ok` if nothing stands in the way.
type Verdict = Result<(), Readiness>;

/// Judges a live object. `now` is the time since 1970.
///
/// Without the CRD, a custom resource that has no status counts as ready. A client's waits also read the CRD.
pub fn readiness(object: &Value, now: Duration) -> Readiness {
    let of_kind = || match object.group_kind() {
        ("", "PersistentVolumeClaim") => others::claim(object),
        ("", "Pod") => pod::check(object, now),
        ("", "ReplicationController") | ("apps", "ReplicaSet") => workloads::replica_set(object),
        ("", "Service") => others::service(object),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => others::definition(object),
        ("apiregistration.k8s.io", "APIService") => others::needs(object, "Available"),
        ("apps", "DaemonSet") => workloads::daemon_set(object),
        ("apps", "Deployment") => workloads::deployment(object),
        ("apps", "StatefulSet") => workloads::stateful_set(object),
        ("batch", "Job") => workloads::job(object),
        _ if object.condition("Ready").is_some() => others::needs(object, "Ready"),
        _ => Ok(()),
    };
    let ready = || Readiness { state: State::Ready, message: "it is ready".to_owned() };
    of_any_kind(object).and_then(|()| of_kind()).err().unwrap_or_else(ready)
}

fn of_any_kind(object: &Value) -> Verdict {
    // A Job that its TTL removes has ended as its status says.
    let has_expired = !object.at("spec.ttlSecondsAfterFinished").is_null()
        && (object.is_true("Complete") || object.is_true("Failed"));
    if object.is_deleting() && !has_expired {
        return Err(Readiness { state: State::Terminating, message: "it is being deleted".to_owned() });
    }
    if object.is_stale() {
        return in_progress("its controller has not seen the latest change");
    }
    object.conditions().try_for_each(|condition| {
        match (condition.at("type").text(), condition.at("status").text()) {
            ("Reconciling", "True") => in_progress(condition.describe_condition()),
            ("Stalled", "True") => failed(condition.describe_condition()),
            _ => Ok(()),
        }
    })
}

fn in_progress(message: impl Into<String>) -> Verdict {
    Err(Readiness { state: State::InProgress, message: message.into() })
}

fn failed(message: impl Into<String>) -> Verdict {
    Err(Readiness { state: State::Failed, message: message.into() })
}
