//! Strategic merge patch.

mod create;
mod list;
mod map;
mod schemaless;

use serde_json::Value;

use super::directive;
use super::error::{Outcome, as_map};
use crate::schema::Node;

pub(super) use create::create;
pub(super) use schemaless::{forbid_replaced_lists, mark_replaced_lists};

pub(super) fn apply(original: &Value, patch: &Value, node: Option<&Node>) -> Outcome<Value> {
    let patch = directive::check("a strategic merge patch", patch)?;
    let mut patched = as_map("the original", original)?.clone();
    map::merge(&mut patched, patch, node)?;
    Ok(Value::Object(patched))
}
