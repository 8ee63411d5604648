//! ApplySets: labels and a parent object that record which objects were applied together.

mod parent;
mod prune;

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::apply::set_metadata;
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::path::Path;

pub(super) use parent::Parent;

const PART_OF: &str = "applyset.kubernetes.io/part-of";
/// The annotations with which other tools, too, are told to leave an object in place. We write the first.
const KEEP: [(&str, &str); 2] =
    [("cli-utils.sigs.k8s.io/on-remove", "keep"), ("client.lifecycle.config.k8s.io/deletion", "detach")];

/// Names a set by its parent object, which is in the client's namespace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ApplySet {
    /// `secret` or `configmap`, which are created on demand, or a custom kind that is marked as a parent type.
    pub kind: String,
    /// The parent's name.
    pub name: String,
}

/// Takes `NAME` for a Secret, or `KIND/NAME`.
impl FromStr for ApplySet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('/').unwrap_or(("secret", text)) {
            ("", _) | (_, "") => {
                Err(Error::new(Code::InvalidArgument, "a set is given as `NAME` or `KIND/NAME`"))
            }
            (kind, name) => Ok(Self { kind: kind.to_owned(), name: name.to_owned() }),
        }
    }
}

/// Gives a manifest the label of its set, and the annotation that keeps it.
pub(super) fn mark(object: &mut Value, set_id: Option<&str>, is_kept: bool) -> Result<(), Error> {
    if let Some(id) = set_id {
        if !object["metadata"]["labels"][PART_OF].is_null() {
            let refusal = Diagnostic::error(Code::SetConflict, "a manifest must not set this label itself");
            return Err(refusal.with_path(Path::of_keys(&["metadata", "labels", PART_OF])).into());
        }
        set_metadata(object, "labels", PART_OF, id);
    }
    if is_kept {
        set_metadata(object, "annotations", KEEP[0].0, KEEP[0].1);
    }
    Ok(())
}

/// Refuses an object of another set, which would lose it without notice.
pub(super) fn check_member(live: &Value, set_id: &str) -> Result<(), Error> {
    match live["metadata"]["labels"][PART_OF].as_str() {
        Some(other) if other != set_id => {
            Err(Error::new(Code::SetConflict, format!("it belongs to the set {}", quote(other)))
                .with_help(format!("to move it, first remove its label `{PART_OF}`")))
        }
        _ => Ok(()),
    }
}

/// Whether an object is marked never to be deleted.
pub(super) fn is_kept(object: &Value) -> bool {
    KEEP.iter().any(|(key, value)| object["metadata"]["annotations"][key] == *value)
}
