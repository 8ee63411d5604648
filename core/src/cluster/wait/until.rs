//! The states that can be waited for, and whether an object is in one.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::{Code, Error, quote};
use crate::path::Path;
use crate::query::Query;
use crate::readiness::{State, View, readiness};

/// A state to wait for. A status that is older than the object's spec never counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Until {
    /// [`readiness`] says that it is ready.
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

    fn found_in<'a>(&self, object: View<'a>) -> Option<View<'a>> {
        object.condition(&self.name).filter(|found| {
            !object.has_outdated(*found)
                && found.text("/status").eq_ignore_ascii_case(&self.status)
                && self.reason.as_ref().is_none_or(|reason| found.text("/reason") == reason)
                && self.message.as_ref().is_none_or(|part| found.text("/message").contains(part))
        })
    }
}

/// A value to wait for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FieldValue {
    /// JSONPath, as in `$.status.replicas` or kubectl's `{.status.replicas}`, or one of our paths.
    pub path: String,
    /// What each match must be; a string also stands for the number or boolean that it spells. `None` takes any.
    pub value: Option<Value>,
}

impl FieldValue {
    /// Waits until there is a value at `path`, and it is `value`.
    pub fn new(path: &str, value: Option<Value>) -> Self {
        Self { path: path.to_owned(), value }
    }

    fn select<'a>(&self, object: &'a Value) -> Result<Vec<&'a Value>, Error> {
        let bare =
            self.path.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(&self.path);
        let rooted = if bare.starts_with('.') { format!("${bare}") } else { bare.to_owned() };
        if let Ok(query) = Query::standard(&rooted) {
            return query.all(object);
        }
        let invalid = |_| {
            Error::new(Code::InvalidPath, format!("{} is neither JSONPath nor a path", quote(&self.path)))
        };
        let path: Path = rooted.trim_start_matches("$.").replace(r"\.", ".").parse().map_err(invalid)?;
        Ok(path.select(object).iter().filter_map(|place| place.get(object)).collect())
    }

    fn judge(&self, object: View) -> Progress {
        let mut found = self.select(object.0).unwrap_or_default();
        found.retain(|value| !value.is_null());
        let spelt = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match found
            .iter()
            .find(|value| self.value.as_ref().is_some_and(|wanted| spelt(value) != spelt(wanted)))
        {
            // Only a status is sure to hold no secret.
            Some(other) if self.is_about_status() => {
                Progress::Pending(format!("{} is {}", quote(&self.path), quote(&spelt(other))))
            }
            Some(_) => Progress::Pending(format!("{} has another value", quote(&self.path))),
            None if found.is_empty() => {
                Progress::Pending(format!("there is nothing at {}", quote(&self.path)))
            }
            None => Progress::Done,
        }
    }

    fn is_about_status(&self) -> bool {
        self.path.trim_start_matches(['{', '$', '.', '[', '\'', '"', ' ']).starts_with("status")
    }
}

pub(super) enum Progress {
    Done,
    Pending(String),
    Hopeless(String),
}

impl Until {
    pub(super) fn check_syntax(&self) -> Result<(), Error> {
        if let Self::Value(wanted) = self { wanted.select(&Value::Null).map(drop) } else { Ok(()) }
    }

    pub(super) fn default_timeout(&self, kind: &str) -> Duration {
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

    pub(super) fn judge(&self, object: Option<&Value>, now: Duration) -> Progress {
        let object = match (self, object) {
            (Self::Deleted, None) => return Progress::Done,
            (_, None) => return Progress::Pending("it does not exist".to_owned()),
            (_, Some(object)) => View(object),
        };
        match self {
            Self::Exists => Progress::Done,
            Self::Deleted => Progress::Pending(what_holds(object)),
            Self::Value(wanted) if !wanted.is_about_status() => wanted.judge(object),
            Self::Ready => of_readiness(object, now),
            _ if object.is_stale() => {
                Progress::Pending("its controller has not seen the latest change".to_owned())
            }
            Self::Value(wanted) => wanted.judge(object),
            Self::Phase(Phase { name, stop }) => match object.text("/status/phase") {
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

fn of_readiness(object: View, now: Duration) -> Progress {
    let found = readiness(object.0, now);
    // A Pod that crashes or lacks a node is tried again and again.
    let may_recover = object.text("/kind") == "Pod" && object.text("/status/phase") != "Failed";
    match found.state {
        State::Ready => Progress::Done,
        State::Failed if !may_recover => Progress::Hopeless(found.message),
        _ => Progress::Pending(found.message),
    }
}

fn of_condition(wanted: &Condition, object: View) -> Progress {
    let stop = wanted.stop.as_ref().and_then(|stop| stop.found_in(object));
    match (wanted.found_in(object), stop, object.condition(&wanted.name)) {
        (Some(_), ..) => Progress::Done,
        (_, Some(stop), _) => Progress::Hopeless(stop.describe_condition()),
        (.., Some(other)) if object.has_outdated(other) => {
            Progress::Pending("the condition is of an earlier generation".to_owned())
        }
        (.., Some(other)) => Progress::Pending(other.describe_condition()),
        (.., None) => Progress::Pending("it has no such condition".to_owned()),
    }
}

fn what_holds(object: View) -> String {
    let finalizers = object.items("/metadata/finalizers").chain(object.items("/spec/finalizers"));
    let finalizers: Vec<_> = finalizers.map(|name| quote(name.text(""))).collect();
    match (object.has("/metadata/deletionTimestamp"), finalizers.is_empty()) {
        (false, _) => "nothing has asked to delete it".to_owned(),
        (true, true) => "it is being deleted".to_owned(),
        (true, false) => format!("it is held by the finalizers {}", finalizers.join(", ")),
    }
}
