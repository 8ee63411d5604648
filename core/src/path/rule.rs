//! A path that may be confined to one kind.

use std::fmt;
use std::str::FromStr;

use serde_json::Value;

use super::{Path, PathError};

/// A path for every kind (`spec.replicas`) or for one (`Deployment:spec.replicas`).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathRule {
    kind: Option<String>,
    path: Path,
}

impl PathRule {
    /// A rule for objects of one kind.
    pub fn for_kind(kind: impl Into<String>, path: Path) -> Self {
        Self { kind: Some(kind.into()), path }
    }

    /// The path, unless the rule is for another kind than `object`'s.
    pub(crate) fn path_for(&self, object: &Value) -> Option<&Path> {
        self.path_for_kind(object.get("kind").and_then(Value::as_str))
    }

    /// An unknown kind could be the rule's own, so the rule applies to it.
    pub(crate) fn path_for_kind(&self, kind: Option<&str>) -> Option<&Path> {
        match (&self.kind, kind) {
            (Some(own), Some(kind)) if !own.eq_ignore_ascii_case(kind) => None,
            _ => Some(&self.path),
        }
    }
}

impl From<Path> for PathRule {
    fn from(path: Path) -> Self {
        Self { kind: None, path }
    }
}

impl FromStr for PathRule {
    type Err = PathError;

    fn from_str(text: &str) -> Result<Self, PathError> {
        let is_kind = |kind: &str| !kind.is_empty() && kind.chars().all(|c| c.is_ascii_alphanumeric());
        match text.trim().split_once(':') {
            Some((kind, path)) if is_kind(kind) => Ok(Self::for_kind(kind, path.parse()?)),
            _ => text.parse::<Path>().map(Self::from),
        }
    }
}

impl fmt::Display for PathRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Some(kind) => write!(out, "{kind}:{}", self.path),
            None => self.path.fmt(out),
        }
    }
}
