//! The states that can be waited for, and whether an object is in one.

use std::collections::HashSet;
use std::ptr;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::{Code, Error, quote};
use crate::object::Read;
use crate::path::Path;
use crate::query::{Query, has_braces, printed, split_at_equals};
use crate::readiness::{Conditions, State, readiness};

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

    fn found_in<'a>(&self, object: &'a Value) -> Option<&'a Value> {
        object.condition(&self.name).filter(|found| {
            !object.has_outdated(found)
                && found.at("status").text().eq_ignore_ascii_case(&self.status)
                && self.reason.as_ref().is_none_or(|reason| found.at("reason").text() == reason)
                && self.message.as_ref().is_none_or(|part| found.at("message").text().contains(part))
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

    fn selector(&self) -> Result<Selector, Error> {
        let text = self.path.trim();
        // As kubectl's `RelaxedJSONPathExpression`, for what only its dialect has, such as `[]` and `[?(.a=="b")]`.
        let relaxed = || format!("{{{text}}}").parse::<Query>().ok().filter(|_| text.contains('['));
        let is_ours = !text.contains("[?") && text.parse::<Path>().is_ok();
        let or_relaxed = |error| relaxed().filter(|_| !is_ours && !has_braces(text)).ok_or(error);
        match text.parse::<Query>().or_else(or_relaxed) {
            Ok(query) if query.is_template() || text == "{}" => {
                let message = format!("a wait takes one path, and {} is not one", quote(text));
                Err(Error::new(Code::InvalidQuery, message).with_help("write it like `{.status.phase}`"))
            }
            Ok(query) => Ok(Selector::Query(query)),
            // As one of our paths, a broken filter would be a test of a field that no item has.
            Err(error) if has_braces(text) || text.contains("[?") => Err(error),
            Err(_) => text.parse().map(Selector::Path).map_err(|_| {
                Error::new(Code::InvalidPath, format!("{} is neither JSONPath nor a path", quote(text)))
            }),
        }
    }

    fn select<'a>(&self, object: &'a Value) -> Result<Vec<&'a Value>, Error> {
        let mut found = match self.selector()? {
            Selector::Query(query) => query.all(object)?,
            Selector::Path(path) => {
                path.select(object).iter().filter_map(|place| place.get(object)).collect()
            }
        };
        found.retain(|value| !value.is_null());
        Ok(found)
    }

    fn judge(&self, object: &Value) -> Progress {
        let found = match self.select(object) {
            Ok(found) if found.is_empty() => {
                return Progress::Pending(format!("there is nothing at {}", quote(&self.path)));
            }
            Ok(found) => found,
            // A list that is too short may yet grow.
            Err(error) => return Progress::Pending(format!("{} fails: {error}", quote(&self.path))),
        };
        match found.into_iter().find(|value| !self.accepts(value)) {
            // Only a status is sure to hold no secret.
            Some(other) if is_any_in_status(&[other], object) => {
                Progress::Pending(format!("{} is {}", quote(&self.path), quote(&spelt(other))))
            }
            Some(_) => Progress::Pending(format!("{} has another value", quote(&self.path))),
            None => Progress::Done,
        }
    }

    fn accepts(&self, found: &Value) -> bool {
        self.value.as_ref().map(spelt).is_none_or(|wanted| {
            // Also as kubectl's `compareResults`.
            spelt(found) == wanted || (self.is_kubectls() && printed([found]).trim() == wanted.trim())
        })
    }

    /// Whether `kubectl wait` takes the path.
    fn is_kubectls(&self) -> bool {
        has_braces(&self.path) || self.path.trim_start().starts_with('.')
    }

    fn is_about_status(&self, object: &Value) -> bool {
        self.select(object).is_ok_and(|found| is_any_in_status(&found, object))
    }
}

/// Reads `PATH` or `PATH=VALUE` as kubectl's `processJSONPathInput`, but takes a lone `=` in a filter or the value too.
impl FromStr for FieldValue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some((path, written)) = split_at_equals(text) else { return Ok(Self::new(text, None)) };
        let refuse = |message| Err(Error::new(Code::InvalidArgument, message));
        match written.trim_matches(['\'', '"']) {
            "" => refuse("expected a value after `=`; leave the `=` out to wait for any value"),
            _ if written.starts_with('=') => refuse("expected one `=` between the path and the value"),
            value => Ok(Self::new(path, Some(value.into()))),
        }
    }
}

enum Selector {
    Query(Query),
    Path(Path),
}

fn spelt(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Goes by address, since the text of a query does not say where its matches lie.
fn is_any_in_status(found: &[&Value], object: &Value) -> bool {
    let addresses: HashSet<_> = found.iter().copied().map(ptr::from_ref).collect();
    let mut pending = Vec::from_iter(object.get("status"));
    while let Some(value) = pending.pop() {
        if addresses.contains(&ptr::from_ref(value)) {
            return true;
        }
        pending.extend(value.as_array().into_iter().flatten());
        pending.extend(value.as_object().into_iter().flat_map(|map| map.values()));
    }
    false
}

pub(super) enum Progress {
    Done,
    Pending(String),
    Hopeless(String),
}

impl Until {
    pub(super) fn check_syntax(&self) -> Result<(), Error> {
        if let Self::Value(wanted) = self { wanted.selector().map(drop) } else { Ok(()) }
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

    pub(super) fn judge(&self, object: Option<&Value>, now: Duration) -> Progress {
        let object = match (self, object) {
            (Self::Deleted, None) => return Progress::Done,
            (_, None) => return Progress::Pending("it does not exist".to_owned()),
            (_, Some(object)) => object,
        };
        match self {
            Self::Exists => Progress::Done,
            Self::Deleted => Progress::Pending(what_holds(object)),
            Self::Value(wanted) if !wanted.is_about_status(object) => wanted.judge(object),
            Self::Ready => of_readiness(object, now),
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

fn of_readiness(object: &Value, now: Duration) -> Progress {
    let found = readiness(object, now);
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
            Progress::Pending("the condition is of an earlier generation".to_owned())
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
        (false, _) => "nothing has asked to delete it".to_owned(),
        (true, true) => "it is being deleted".to_owned(),
        (true, false) if finalizers.len() == 1 => {
            format!("it is held by the finalizer {}", finalizers.concat())
        }
        (true, false) => format!("it is held by the finalizers {}", finalizers.join(", ")),
    }
}
