//! Why a body cannot be read. Its words are all our own, so it cannot quote a secret.

use std::fmt;

pub(super) struct Problem {
    reason: &'static str,
    /// The names of the fields around it, innermost first.
    path: Vec<&'static str>,
}

impl Problem {
    pub(super) fn new(reason: &'static str) -> Self {
        Self { reason, path: Vec::new() }
    }

    pub(super) fn within(mut self, field: &'static str) -> Self {
        self.path.push(field);
        self
    }
}

impl From<prost::DecodeError> for Problem {
    fn from(_: prost::DecodeError) -> Self {
        Self::new("the data is damaged or cut short")
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.path.iter().rev().copied().filter(|it| !["", "|"].contains(it)).collect();
        let place = if names.is_empty() { String::new() } else { format!(" at {}", names.join(".")) };
        write!(formatter, "cannot read the protobuf body{place}: {}", self.reason)
    }
}
