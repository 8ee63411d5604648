//! The states that can be waited for, and whether an object is in one.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::FieldValue;
use crate::diagnostic::{Error, quote};
use crate::object::Read;
use crate::readiness::{Conditions, ExpectedStatus, State};

/// A state to wait for. A status that is older than the object's spec never counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Until {
    /// It is [ready](crate::readiness), and has the status that its CRD announces.
    #[default]
    Ready,
    /// It exists.
    Exists,
    /// It is gone, or another object has its name.
    Deleted,
    /// Its `status.phase` is this.
    Phase(Phase),
    /// It has this condition.
    Condition(Condition),
    /// It has this value.
    Value(FieldValue),
}

/// A phase to wait for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Phase {
    /// Such as `Running`.
    pub name: String,
    /// The phase that makes the wait fail: `Failed`.
    pub stop: Option<String>,
}

impl Phase {
    /// Waits for a phase, and stops at `Failed`.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), stop: Some("Failed".to_owned()) }
    }
}

/// A condition to wait for. Its type and status may be in any letter case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Condition {
    /// Its type, such as `Available`.
    pub name: String,
    /// `True`, `False` or `Unknown`.
    pub status: String,
    /// Its exact reason.
    pub reason: Option<String>,
    /// A part of its message.
    pub message: Option<String>,
    /// A condition that makes the wait fail.
    pub stop: Option<Box<Condition>>,
}

impl Condition {
    /// Waits until a condition is `True`.
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), status: "True".to_owned(), reason: None, message: None, stop: None }
    }

    fn found_in<'a>(&self, object: &'a Value) -> Option<&'a Value> {
        object.condition(&self.name).filter(|found| {
            !object.has_outdated(found)
                && found.at("status").text().eq_ignore_ascii_case(&self.status)
                && self.reason.as_ref().is_none_or(|reason| found.at("reason").text() == reason)
                && self.message.as_ref().is_none_or(|part| found.at("message").text().contains(part))
        })
    }
}

pub(super) enum Progress {
    Done,
    Pending(String),
    Hopeless(String),
}

impl Until {
    pub(super) fn check_syntax(&self) -> Result<(), Error> {
        if let Self::Value(wanted) = self { wanted.check_syntax() } else { Ok(()) }
    }

    pub(crate) fn default_timeout(&self, kind: &str) -> Duration {
        Duration::from_mins(match self {
            Self::Ready if matches!(kind, "DaemonSet" | "Deployment" | "StatefulSet") => 10,
            Self::Condition(_) => 5,
            _ => 4,
        })
    }

    /// Ends "did not", and "cannot".
    pub(super) fn aim(&self) -> String {
        match self {
            Self::Ready => "become ready".to_owned(),
            Self::Exists => "appear".to_owned(),
            Self::Deleted => "go away".to_owned(),
            Self::Phase(phase) => format!("reach the phase {}", quote(&phase.name)),
            Self::Condition(wanted) => {
                format!("get the condition {}", quote(&format!("{}={}", wanted.name, wanted.status)))
            }
            Self::Value(_) => "get the value".to_owned(),
        }
    }

    pub(super) fn judge(&self, object: Option<&Value>, expected: &ExpectedStatus, now: Duration) -> Progress {
        let object = match (self, object) {
            (Self::Deleted, None) => return Progress::Done,
            (_, None) => return Progress::Pending("it does not exist".to_owned()),
            (_, Some(object)) => object,
        };
        match self {
            Self::Exists => Progress::Done,
            Self::Deleted => Progress::Pending(what_holds(object)),
            Self::Value(wanted) if !wanted.is_about_status(object) => wanted.judge(object),
            Self::Ready => of_readiness(object, expected, now),
            _ if object.is_stale() => {
                Progress::Pending("its controller has not seen the latest change".to_owned())
            }
            Self::Value(wanted) => wanted.judge(object),
            Self::Phase(Phase { name, stop }) => match object.at("status.phase").text() {
                phase if phase == name => Progress::Done,
                "" => Progress::Pending("it has no phase".to_owned()),
                phase if Some(phase) == stop.as_deref() => {
                    Progress::Hopeless(format!("its phase is {}", quote(phase)))
                }
                phase => Progress::Pending(format!("its phase is {}", quote(phase))),
            },
            Self::Condition(wanted) => of_condition(wanted, object),
        }
    }
}

fn of_readiness(object: &Value, expected: &ExpectedStatus, now: Duration) -> Progress {
    let found = expected.readiness(object, now);
    // A Pod that crashes or lacks a node is tried again and again.
    let may_recover = object.kind() == "Pod" && object.at("status.phase").text() != "Failed";
    match found.state {
        State::Ready => Progress::Done,
        State::Failed if !may_recover => Progress::Hopeless(found.message),
        _ => Progress::Pending(found.message),
    }
}

fn of_condition(wanted: &Condition, object: &Value) -> Progress {
    let stop = wanted.stop.as_ref().and_then(|stop| stop.found_in(object));
    match (wanted.found_in(object), stop, object.condition(&wanted.name)) {
        (Some(_), ..) => Progress::Done,
        (_, Some(stop), _) => Progress::Hopeless(stop.describe_condition()),
        (.., Some(other)) if object.has_outdated(other) => {
            Progress::Pending("the condition is from an earlier generation".to_owned())
        }
        (.., Some(other)) => Progress::Pending(other.describe_condition()),
        (.., None) => Progress::Pending("it has no such condition".to_owned()),
    }
}

fn what_holds(object: &Value) -> String {
    let finalizers =
        object.at("metadata.finalizers").items().iter().chain(object.at("spec.finalizers").items().iter());
    let finalizers: Vec<_> = finalizers.map(|name| quote(name.text())).collect();
    match (object.is_deleting(), finalizers.is_empty()) {
        (false, _) => "it is not being deleted".to_owned(),
        (true, true) => "it is being deleted".to_owned(),
        (true, false) if finalizers.len() == 1 => {
            format!("it is held by the finalizer {}", finalizers.concat())
        }
        (true, false) => format!("it is held by the finalizers {}", finalizers.join(", ")),
    }
}
