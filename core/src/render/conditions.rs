//! The conditions of an XR. Their words are Crossplane's, since golden files hold them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::protocol::{Condition, ConditionStatus, Ready};
use crate::object::Read;

const TRANSITION_TIME: &str = "2024-01-01T00:00:00Z";
const RESERVED_TYPES: [&str; 5] = ["Healthy", "Ready", "Responsive", "Synced", "UpToDate"];
const NAMED_UNREADY: usize = 3;

/// At most one of each type.
#[derive(Default)]
pub(super) struct Conditions {
    list: Vec<Value>,
    positions: BTreeMap<String, usize>,
}

impl Conditions {
    /// Those in an object's status, with the fields that Crossplane knows.
    pub(super) fn of(object: &Value) -> Self {
        let mut conditions = Self::default();
        conditions.set_all(object["status"]["conditions"].items().iter().map(known_fields));
        conditions
    }

    pub(super) fn set(&mut self, condition: Value) {
        let position = self.positions.entry(condition["type"].text().to_owned()).or_insert(self.list.len());
        match self.list.get_mut(*position) {
            Some(known) => *known = condition,
            None => self.list.push(condition),
        }
    }

    pub(super) fn set_all(&mut self, conditions: impl IntoIterator<Item = Value>) {
        conditions.into_iter().for_each(|condition| self.set(condition));
    }

    pub(super) fn with_fixed_times(mut self) -> Self {
        self.list.iter_mut().for_each(|condition| condition["lastTransitionTime"] = TRANSITION_TIME.into());
        self
    }

    pub(super) fn into_list(self) -> Vec<Value> {
        self.list
    }
}

impl From<Conditions> for Value {
    fn from(conditions: Conditions) -> Self {
        conditions.list.into()
    }
}

fn known_fields(given: &Value) -> Value {
    let [kind, status, reason, message] = ["type", "status", "reason", "message"].map(|it| given[it].text());
    let mut known = condition(kind, status, reason, message);
    known["lastTransitionTime"] = given["lastTransitionTime"].clone();
    if given["observedGeneration"].as_i64().is_some_and(|it| it != 0) {
        known["observedGeneration"] = given["observedGeneration"].clone();
    }
    known
}

/// A composed resource as it is printed. As `ReplaceConditionTimestamps`, which leaves what it cannot decode, and
/// writes a null into a status that has no conditions.
pub(super) fn normalised(mut object: Value) -> Value {
    let can_be_decoded = |given: &Value| {
        let is_text = |field| given.key(field).is_string() || given.key(field).is_null();
        given.is_object()
            && ["type", "status", "reason", "message", "lastTransitionTime"].into_iter().all(is_text)
    };
    let Some(status) = object.get_mut("status").filter(|status| status.is_object()) else { return object };
    match &mut status["conditions"] {
        Value::Array(list) if list.iter().all(can_be_decoded) => list.iter_mut().for_each(|given| {
            *given = known_fields(given);
            given["lastTransitionTime"] = TRANSITION_TIME.into();
        }),
        _ => {}
    }
    object
}

fn condition(kind: &str, status: &str, reason: &str, message: &str) -> Value {
    let mut condition =
        json!({"type": kind, "status": status, "reason": reason, "lastTransitionTime": TRANSITION_TIME});
    if !message.is_empty() {
        condition["message"] = message.into();
    }
    condition
}

/// `None` for a type that only Crossplane sets.
pub(super) fn of_function(given: &Condition) -> Option<Value> {
    let status = match given.status {
        ConditionStatus::True => "True",
        ConditionStatus::False => "False",
        ConditionStatus::Unknown | ConditionStatus::Unspecified => "Unknown",
    };
    let message = given.message.as_deref().unwrap_or_default();
    (!RESERVED_TYPES.contains(&given.r#type.as_str()))
        .then(|| condition(&given.r#type, status, &given.reason, message))
}

pub(super) fn responsive() -> Value {
    condition("Responsive", "True", "WatchCircuitClosed", "")
}

pub(super) fn synced() -> Value {
    condition("Synced", "True", "ReconcileSuccess", "")
}

pub(super) fn paused() -> Value {
    let message = "Reconciliation (including deletion) is paused via the pause annotation";
    condition("Synced", "False", "ReconcilePaused", message)
}

pub(super) fn deleting() -> Value {
    condition("Ready", "False", "Deleting", "")
}

/// `unready` are the sorted keys of the composed resources that are not ready.
pub(super) fn ready(stated: Ready, unready: &[&str]) -> Value {
    let listed = match (stated, unready) {
        (Ready::True, _) | (Ready::Unspecified, []) => return condition("Ready", "True", "Available", ""),
        (Ready::False, _) => return condition("Ready", "False", "Creating", ""),
        (_, [first, second, third]) => format!("{first}, {second}, and {third}"),
        _ => match unready.split_at_checked(NAMED_UNREADY) {
            Some((named, more)) => format!("{}, and {} more", named.join(", "), more.len()),
            None => unready.join(", "),
        },
    };
    condition("Ready", "False", "Creating", &format!("Unready resources: {listed}"))
}
