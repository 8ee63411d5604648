//! Jobs that wait.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::objects::{Found, TargetRequest};
use super::target::{Selection, Target};
use crate::api::input::Input;
use crate::api::jobs::LogLevel;
use crate::api::jobs::scope::Scope;
use crate::api::{Failure, Reading};
use crate::cluster::{Condition, FieldValue, Phase, Report, Selected, Until, WaitOptions, seconds};
use crate::diagnostic::{Code, Error};
use crate::readiness::Readiness;

/// A state that needs no more words.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
enum WaitState {
    /// It is what its spec asks for.
    Ready,
    /// It exists.
    Exists,
    /// It is gone, or another object has its name.
    Deleted,
}

requests! {
    /// What to wait for, and how long: one of `until`, `phase`, `condition` and `path`, or else readiness.
    #[derive(Default)]
    #[serde(default)]
    struct WaitFor {
        /// Readiness, existence or deletion.
        until: Option<WaitState>,
        /// A `status.phase`, such as `Running`.
        phase: Option<String>,
        /// The phase that makes the wait for another fail: `Failed`. The empty text means none.
        stop_phase: Option<String>,
        /// A condition.
        condition: Option<ConditionMatch>,
        /// A condition that makes the wait for another fail.
        stop_condition: Option<ConditionMatch>,
        /// JSONPath or one of our paths, at which there is to be a value.
        path: Option<String>,
        /// What that value is to be; any by default.
        value: Option<Value>,
        /// In seconds: 240; 300 for a condition, and 600 for a rollout. With zero, it looks once.
        #[serde(deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
        /// For a deletion, the object that is meant. By default, the one that is there when the wait starts.
        uid: Option<String>,
    }

    /// A condition in an object's status.
    struct ConditionMatch {
        /// Such as `Available`.
        r#type: String,
        /// `True` by default.
        #[serde(default)]
        status: Option<String>,
        /// Its exact reason.
        #[serde(default)]
        reason: Option<String>,
        /// A part of its message.
        #[serde(default)]
        message: Option<String>,
    }

    /// A wait for one object.
    struct WaitRequest {
        /// The object.
        target: Target,
        /// What to wait for.
        #[serde(default)]
        options: WaitFor,
    }

    /// A wait for whichever objects a selector matches.
    struct WaitMatchingRequest {
        /// The objects.
        selection: Selection,
        /// What to wait for.
        #[serde(default)]
        options: WaitFor,
        /// How many objects there have to be: 1.
        #[serde(default)]
        at_least: Option<usize>,
    }

    /// A wait whose end the caller decides.
    struct WaitCandidatesRequest {
        /// The objects, or with a name the one object.
        selection: Selection,
        /// How many objects there have to be before any are given: 1.
        #[serde(default)]
        at_least: Option<usize>,
        /// In seconds: 240. With zero, it looks once.
        #[serde(default, deserialize_with = "seconds::deserialize_optional")]
        #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
        timeout: Option<Duration>,
    }

    /// A wait for many objects.
    struct WaitAllRequest {
        /// Their manifests.
        inputs: Vec<Input>,
        /// What to wait for. They share the timeout.
        #[serde(default)]
        options: WaitFor,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
    }
}

impl From<ConditionMatch> for Condition {
    fn from(ConditionMatch { r#type, status, reason, message }: ConditionMatch) -> Self {
        let condition = Self { reason, message, ..Self::new(&r#type) };
        Self { status: status.unwrap_or(condition.status), ..condition }
    }
}

impl TryFrom<WaitFor> for WaitOptions {
    type Error = Error;

    fn try_from(wanted: WaitFor) -> Result<Self, Error> {
        let WaitFor { until, phase, stop_phase, condition, stop_condition, path, value, timeout, uid } =
            wanted;
        let until = match (until, (phase, stop_phase), (condition, stop_condition), (path, value)) {
            (None | Some(WaitState::Ready), (None, None), (None, None), (None, None)) => Until::Ready,
            (Some(WaitState::Exists), (None, None), (None, None), (None, None)) => Until::Exists,
            (Some(WaitState::Deleted), (None, None), (None, None), (None, None)) => Until::Deleted,
            (None, (Some(name), stop), (None, None), (None, None)) => {
                let stop = stop.or(Phase::new(&name).stop).filter(|stop| !stop.is_empty());
                Until::Phase(Phase { name, stop })
            }
            (None, (None, None), (Some(condition), stop), (None, None)) => Until::Condition(Condition {
                stop: stop.map(|stop| Box::new(stop.into())),
                ..condition.into()
            }),
            (None, (None, None), (None, None), (Some(path), value)) => {
                Until::Value(FieldValue { path, value })
            }
            _ => {
                let message =
                    "a wait takes one of a state, a phase, a condition and a path, with its own settings";
                return Err(Error::new(Code::InvalidArgument, message));
            }
        };
        Ok(Self { until, timeout, uid })
    }
}

pub(in crate::api::jobs) async fn readiness(
    request: TargetRequest,
    scope: &Scope,
) -> Result<Readiness, Failure> {
    let client = scope.client().await?;
    let target = request.target.resolve(&client).await?;
    let object = client.get(&target).await?.ok_or_else(|| target.not_found())?;
    Ok(client.expected_status(&target).await?.readiness(&object, client.now()))
}

pub(in crate::api::jobs) async fn wait(request: WaitRequest, scope: &Scope) -> Result<Found, Failure> {
    let (options, client) = (request.options.try_into()?, scope.client().await?);
    let target = request.target.typed(&client).await?;
    let object = client.wait(&target, &options).await?;
    scope.log(LogLevel::Info, format!("the wait for {target} is over"));
    Ok(Found { object })
}

pub(in crate::api::jobs) async fn wait_all(
    request: WaitAllRequest,
    scope: &Scope,
) -> Result<Report, Failure> {
    let (options, loaded) = (request.options.try_into()?, scope.load(request.inputs, &request.reading)?);
    Ok(scope.client().await?.wait_all(&loaded, &options).await?)
}

pub(in crate::api::jobs) async fn wait_matching(
    request: WaitMatchingRequest,
    scope: &Scope,
) -> Result<Vec<Value>, Failure> {
    let (options, client) = (request.options.try_into()?, scope.client().await?);
    let query = request.selection.resolve(&client).await?;
    Ok(client.wait_matching(&query, request.at_least.unwrap_or(1), &options).await?)
}

/// It never succeeds: the host drops the job once its predicate holds.
pub(in crate::api::jobs) async fn wait_candidates(
    WaitCandidatesRequest { selection, at_least, timeout }: WaitCandidatesRequest,
    scope: &Scope,
) -> Result<(), Failure> {
    let (client, at_least) = (scope.client().await?, at_least.unwrap_or(1));
    let named = match selection.as_target() {
        Some(target) => Some(target.resolve(&client).await?),
        None => None,
    };
    let query = selection.resolve(&client).await?;
    let timeout = timeout.unwrap_or_else(|| Until::Exists.default_timeout(&query.kind));
    let mut selected = Selected::new(&client, query, named, timeout);
    while selected.advance().await? {
        let objects = Vec::from_iter(selected.objects());
        if objects.len() >= at_least {
            scope.give(objects).await?;
        }
    }
    let (state, culprit) = match selected.objects().len() {
        count if count < at_least => (format!("found {count}, and expected at least {at_least}"), None),
        count => {
            ("the predicate is false".to_owned(), selected.objects().next().filter(|_| count == 1).cloned())
        }
    };
    Err(selected.timed_out("reach the state", &state, culprit.as_ref()).await.into())
}
