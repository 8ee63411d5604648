//! What the `status.conditions` of a live object say, and whether they are of its latest spec.

use serde_json::Value;

use crate::diagnostic::quote;
use crate::object::Read;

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

pub(crate) trait Conditions: Read {
    /// Whether the status is that of an earlier spec.
    fn is_stale(&self) -> bool {
        match (self.at("metadata.generation").as_i64(), self.at("status.observedGeneration").as_i64()) {
            (Some(generation), Some(observed)) => observed < generation,
            (_, observed) => observed.is_none() && WITH_OBSERVED_GENERATION.contains(&self.group_kind()),
        }
    }

    /// Whether one of this object's conditions is that of an earlier spec.
    fn has_outdated(&self, condition: &Value) -> bool {
        // Kubernetes writes no zero, but other controllers do for a field that they never fill.
        let observed = condition["observedGeneration"].as_i64().filter(|observed| *observed > 0);
        observed.zip(self.at("metadata.generation").as_i64()).is_some_and(|(seen, current)| seen < current)
    }

    /// The conditions that are not outdated.
    fn conditions(&self) -> impl Iterator<Item = &Value> {
        self.at("status.conditions").items().iter().filter(|condition| !self.has_outdated(condition))
    }

    /// A condition by its type, be it outdated.
    fn condition(&self, name: &str) -> Option<&Value> {
        self.at("status.conditions").items().iter().find(|it| it["type"].text().eq_ignore_ascii_case(name))
    }

    fn is_true(&self, name: &str) -> bool {
        self.condition(name).is_some_and(|it| it["status"] == "True" && !self.has_outdated(it))
    }

    /// Such as "`Ready` is `False`: NoDisk: the disk is full".
    fn describe_condition(&self) -> String {
        self.explain(&format!("{} is {}", quote(self.at("type").text()), quote(self.at("status").text())))
    }

    /// `what`, then the `reason` and `message` of a condition, a container's state or an Event.
    fn explain(&self, what: &str) -> String {
        let parts = [what, self.at("reason").text(), self.at("message").text().trim()];
        let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        let mut line: String = text.chars().take(LONGEST_MESSAGE).collect();
        line.extend((line.len() < text.len()).then_some('…'));
        line.replace(char::is_control, " ")
    }
}

impl Conditions for Value {}
