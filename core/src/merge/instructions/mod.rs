//! The directives of a manifest as data, to carry out on another version of the object.

mod apply;
mod extract;

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Selector;
use crate::diagnostic::Diagnostic;

pub use apply::apply_instructions;
pub use extract::extract_instructions;

/// One directive of a manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Instruction {
    /// The way from the top of the object to the value concerned.
    pub path: Vec<Step>,
    /// What to do there.
    #[serde(flatten)]
    pub action: Action,
}

/// One step of an instruction's path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Step {
    /// A key of a map.
    Key(String),
    /// The items of a list that match.
    Item(Selector),
}

/// What an [`Instruction`] does to the value at its path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "action", content = "with", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Action {
    /// `$patch: replace`: make the value equal to the clean manifest's.
    Replace,
    /// `$patch: delete`: remove the key or the list items.
    Delete,
    /// `$deleteFromPrimitiveList`: remove every occurrence of these values from the list.
    DeleteValues(Vec<Value>),
    /// `$retainKeys`: remove all other keys from the map.
    RetainKeys(Vec<String>),
    /// `$setElementOrder` on a list of maps: put these items in this order.
    OrderItems(Vec<Selector>),
    /// `$setElementOrder` on a list of plain values: put these values in this order.
    OrderValues(Vec<Value>),
}

/// The answer of [`extract_instructions`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Extracted {
    /// The manifest without directives.
    #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
    pub clean: Value,
    /// What the directives asked for.
    #[cfg_attr(feature = "describe", schemars(with = "Vec<crate::object::Object>"))]
    pub instructions: Vec<Instruction>,
}

/// The answer of [`apply_instructions`].
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Applied {
    /// The target with the instructions carried out.
    #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
    pub object: Value,
    /// One note for each instruction that found nothing to act on.
    pub notes: Vec<Diagnostic>,
}

/// Leaves out the values, which may hold secrets.
impl fmt::Debug for Extracted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Extracted").field("instructions", &self.instructions.len()).finish_non_exhaustive()
    }
}

/// Leaves out the object, which may hold secrets.
impl fmt::Debug for Applied {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Applied").field("notes", &self.notes).finish_non_exhaustive()
    }
}
