//! Reads a live object, in which anything may be absent.

use serde_json::Value;

use crate::diagnostic::quote;

const LONGEST_MESSAGE: usize = 300;

/// Their controllers always say which generation they have seen.
const WITH_OBSERVED_GENERATION: [(&str, &str); 6] = [
    ("", "ReplicationController"),
    ("apps", "DaemonSet"),
    ("apps", "Deployment"),
    ("apps", "ReplicaSet"),
    ("apps", "StatefulSet"),
    ("policy", "PodDisruptionBudget"),
];

/// An object or a part of one. Places are JSON pointers.
#[derive(Clone, Copy)]
pub(crate) struct View<'a>(pub(crate) &'a Value);

impl<'a> View<'a> {
    pub(crate) fn text(self, place: &str) -> &'a str {
        self.0.pointer(place).and_then(Value::as_str).unwrap_or_default()
    }

    pub(crate) fn number(self, place: &str) -> Option<i64> {
        self.0.pointer(place)?.as_i64()
    }

    pub(crate) fn has(self, place: &str) -> bool {
        self.0.pointer(place).is_some_and(|value| !value.is_null())
    }

    pub(crate) fn items(self, place: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.0.pointer(place).and_then(Value::as_array).into_iter().flatten().map(View)
    }

    pub(crate) fn group(self) -> &'a str {
        crate::schema::group(self.text("/apiVersion"))
    }

    /// Whether the status is that of an earlier spec.
    pub(crate) fn is_stale(self) -> bool {
        match (self.number("/metadata/generation"), self.number("/status/observedGeneration")) {
            (Some(generation), Some(observed)) => observed < generation,
            (_, observed) => {
                observed.is_none() && WITH_OBSERVED_GENERATION.contains(&(self.group(), self.text("/kind")))
            }
        }
    }

    /// Whether one of this object's conditions is that of an earlier spec.
    pub(crate) fn has_outdated(self, condition: Self) -> bool {
        // Kubernetes writes no zero, but other controllers do for a field that they never fill.
        let observed = condition.number("/observedGeneration").filter(|observed| *observed > 0);
        observed
            .zip(self.number("/metadata/generation"))
            .is_some_and(|(observed, current)| observed < current)
    }

    /// The conditions that are not outdated.
    pub(crate) fn conditions(self) -> impl Iterator<Item = Self> {
        self.items("/status/conditions").filter(move |condition| !self.has_outdated(*condition))
    }

    /// A condition by its type, be it outdated.
    pub(crate) fn condition(self, name: &str) -> Option<Self> {
        self.items("/status/conditions").find(|condition| condition.text("/type").eq_ignore_ascii_case(name))
    }

    pub(crate) fn is_true(self, name: &str) -> bool {
        self.condition(name)
            .is_some_and(|condition| condition.text("/status") == "True" && !self.has_outdated(condition))
    }

    /// Such as "`Ready` is `False`: NoDisk: the disk is full".
    pub(crate) fn describe_condition(self) -> String {
        self.explain(&format!("{} is {}", quote(self.text("/type")), quote(self.text("/status"))))
    }

    /// `what`, then the `reason` and `message` of a condition, a container's state or an Event.
    pub(crate) fn explain(self, what: &str) -> String {
        let parts = [what, self.text("/reason"), self.text("/message").trim()];
        let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        let mut line: String = text.chars().take(LONGEST_MESSAGE).collect();
        line.extend((line.len() < text.len()).then_some('…'));
        line.replace(char::is_control, " ")
    }
}
