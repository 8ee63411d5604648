//! ApplySets: labels and a parent object that record which objects were applied together.

mod contents;
mod keep;
mod leftovers;
mod parent;
mod prune;
mod record;

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::apply::set_metadata;
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::path::Path;

pub(super) use contents::{Members, kept_contents};
pub(super) use keep::{goes_with, is_kept, mark_kept, owners, why_marked};
pub(super) use parent::Parent;

const PART_OF: &str = "applyset.kubernetes.io/part-of";

/// Names a set by its parent object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ApplySet {
    /// The parent's namespace: the client's by default.
    #[serde(default)]
    pub namespace: Option<String>,
    /// `secret` or `configmap`, which are created on demand, or a custom kind that is marked as a parent type.
    pub kind: String,
    /// The parent's name.
    pub name: String,
}

/// Takes `NAME` for a Secret, `KIND/NAME`, or `NAMESPACE/KIND/NAME`.
impl FromStr for ApplySet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parts: Vec<_> = text.split('/').collect();
        let (namespace, kind, name) = match parts[..] {
            _ if parts.contains(&"") => None,
            [name] => Some((None, "secret", name)),
            [kind, name] => Some((None, kind, name)),
            [namespace, kind, name] => Some((Some(namespace.to_owned()), kind, name)),
            _ => None,
        }
        .ok_or_else(|| {
            Error::new(
                Code::InvalidArgument,
                "name an ApplySet as `NAME`, `KIND/NAME` or `NAMESPACE/KIND/NAME`",
            )
        })?;
        Ok(Self { namespace, kind: kind.to_owned(), name: name.to_owned() })
    }
}

fn set_of(object: &Value) -> Option<&str> {
    object["metadata"]["labels"][PART_OF].as_str()
}

/// Gives a manifest the label of its set. With no set, it keeps that of the live object, which the apply would remove.
pub(super) fn mark_member(
    object: &mut Value,
    set_id: Option<&str>,
    live: Option<&Value>,
) -> Result<(), Error> {
    if set_of(object).is_some() && set_id.is_some() {
        let refusal = Diagnostic::error(Code::SetConflict, "a manifest must not set this label itself");
        return Err(refusal.with_path(Path::of_keys(&["metadata", "labels", PART_OF])).into());
    }
    if let Some(id) = set_id.or(live.and_then(set_of)).filter(|_| set_of(object).is_none()) {
        set_metadata(object, "labels", PART_OF, id);
    }
    Ok(())
}

/// Refuses to move an object out of its set, which would lose it without notice.
pub(super) fn check_member(live: &Value, desired: &Value) -> Result<(), Error> {
    match set_of(live).zip(set_of(desired)) {
        Some((other, ours)) if other != ours => {
            Err(Error::new(Code::SetConflict, format!("it belongs to the ApplySet {}", quote(other)))
                .with_help(format!("to move it, first remove its label `{PART_OF}`")))
        }
        _ => Ok(()),
    }
}
