//! Applies and generates patches: strategic merge, JSON merge patch and JSON Patch.
//!
//! No function changes its input, and every result keeps the key order of the original.
//!
//! ```
//! use kmanifest::merge::{PatchType, apply_patch};
//! use kmanifest::schema::Schemas;
//! use serde_json::json;
//!
//! let pod = json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [
//!     {"name": "app", "image": "shop:1"},
//!     {"name": "log", "image": "log:1"},
//! ]}});
//! let patch = json!({"spec": {"containers": [{"name": "log", "image": "log:2"}]}});
//! let patched = apply_patch(&pod, &patch, PatchType::Strategic, &Schemas::default())?;
//! assert_eq!(patched["spec"]["containers"][0]["image"], "shop:1");
//! assert_eq!(patched["spec"]["containers"][1]["image"], "log:2");
//! # Ok::<(), kmanifest::Error>(())
//! ```

mod directive;
mod error;
mod identity;
mod index;
mod instructions;
mod json_patch;
mod limits;
mod merge_patch;
mod naming;
mod order;
#[cfg(feature = "cluster")]
mod revert;
mod selector;
mod strategic;
mod targets;
mod three_way;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::Error;
use crate::schema::{Node, Schemas};

pub use instructions::{
    Action, Applied, Extracted, Instruction, Step, apply_instructions, extract_instructions,
};
#[cfg(feature = "cluster")]
pub(crate) use revert::{After, revert};
pub use selector::Selector;
#[doc(hidden)]
pub use targets::{Reach, patched};
pub use targets::{patch_all, patch_every_match};
pub use three_way::{Patch, three_way_patch};

type Object = serde_json::Map<String, Value>;

/// The patch formats of `kubectl patch --type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum PatchType {
    /// Strategic merge: lists merge by the keys that the schema names, and directives are obeyed.
    #[default]
    Strategic,
    /// JSON merge patch (RFC 7386): maps merge, lists are replaced, null removes a key.
    Merge,
    /// JSON Patch (RFC 6902): a list of operations.
    Json,
}

impl PatchType {
    /// The `Content-Type` under which an API server takes this format.
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Strategic => "application/strategic-merge-patch+json",
            Self::Merge => "application/merge-patch+json",
            Self::Json => "application/json-patch+json",
        }
    }
}

/// Gives `original` with `patch` applied. Only a strategic patch uses `schemas`.
///
/// # Errors
/// The patch is malformed, does not fit, or names another object. Or it is strategic, and would replace a list of
/// a kind with no schema. The error names the object, and its path is a place in the patch.
pub fn apply_patch(
    original: &Value,
    patch: &Value,
    patch_type: PatchType,
    schemas: &Schemas,
) -> Result<Value, Error> {
    if patch_type != PatchType::Json && naming::has_kind(original) {
        check_target(original, patch)?;
    }
    let patched = apply_unguarded(original, patch, patch_type, schemas)?;
    if patch_type == PatchType::Strategic && lacks_schema(original, schemas) {
        strategic::forbid_replaced_lists(original, patch).map_err(|error| error.about("patch", original))?;
    }
    Ok(patched)
}

/// Refuses a patch that states another kind, group, name or namespace than `object` does.
pub(crate) fn check_target(object: &Value, patch: &Value) -> Result<(), Error> {
    naming::check(object, patch).map_err(|error| error.about("patch", object))
}

/// [`apply_patch`] as a server does it, whatever the patch names and whichever lists it replaces.
pub(crate) fn apply_unguarded(
    original: &Value,
    patch: &Value,
    patch_type: PatchType,
    schemas: &Schemas,
) -> Result<Value, Error> {
    limits::check_depth(&[original, patch])
        .and_then(|()| match patch_type {
            PatchType::Strategic => strategic::apply(original, patch, schema_of(original, schemas)),
            PatchType::Merge => Ok(merge_patch::apply(original.clone(), patch)),
            PatchType::Json => json_patch::apply(original, patch),
        })
        .map_err(|error| error.about("patch", original))
}

/// Gives the patch that turns `original` into `modified`.
///
/// Only JSON Patch can set a key to null; with the other types such a key comes out absent.
///
/// # Errors
/// An input is nested too deeply or, for a strategic patch, is no map or holds a directive.
pub fn create_patch(
    original: &Value,
    modified: &Value,
    patch_type: PatchType,
    schemas: &Schemas,
) -> Result<Value, Error> {
    let mut patch = limits::check_depth(&[original, modified])
        .and_then(|()| match patch_type {
            PatchType::Strategic => strategic::create(original, modified, schema_of(original, schemas)),
            PatchType::Merge => Ok(merge_patch::create(original, modified)),
            PatchType::Json => json_patch::create(original, modified),
        })
        .map_err(|error| error.about("make a patch for", original))?;
    if patch_type == PatchType::Strategic && lacks_schema(original, schemas) {
        strategic::mark_replaced_lists(original, &mut patch);
    }
    Ok(patch)
}

/// Gives the JSON merge patch that undoes the JSON merge patch `patch`.
///
/// Only key order and an explicit null in `original`, which comes back absent, are not restored.
///
/// ```
/// use serde_json::json;
///
/// let original = json!({"data": {"mode": "fast", "size": "2"}});
/// let patch = json!({"data": {"mode": "safe", "size": "2", "debug": "on"}});
/// let undo = kmanifest::merge::reverse_patch(&original, &patch)?;
/// assert_eq!(undo, json!({"data": {"mode": "fast", "debug": null}}));
/// # Ok::<(), kmanifest::Error>(())
/// ```
///
/// # Errors
/// An input is nested too deeply.
pub fn reverse_patch(original: &Value, patch: &Value) -> Result<Value, Error> {
    limits::check_depth(&[original, patch]).map_err(|error| error.about("reverse a patch of", original))?;
    Ok(merge_patch::create(&merge_patch::apply(original.clone(), patch), original))
}

fn lacks_schema(object: &Value, schemas: &Schemas) -> bool {
    naming::has_kind(object) && schema_of(object, schemas).is_none()
}

fn schema_of<'a>(object: &Value, schemas: &'a Schemas) -> Option<&'a Node> {
    schemas.root(object.get("apiVersion")?.as_str()?, object.get("kind")?.as_str()?)
}

fn field_of<'a>(node: Option<&'a Node>, name: &str) -> Option<&'a Node> {
    node?.field(name)
}

fn item_of(node: Option<&Node>) -> Option<&Node> {
    node?.item()
}
