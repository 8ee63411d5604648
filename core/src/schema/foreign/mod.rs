//! Reads schemas that are no CRDs, and gives them the form of a CRD's.

mod converted;
mod document;
#[cfg(feature = "json-schema")]
mod full;
mod inline;
mod json_schema;
mod pulled;
#[cfg(feature = "cluster")]
mod pulling;
mod subschemas;
mod xrd;

use serde_json::Value;

use super::bundle::Release;
use super::kind::AddedKind;
use crate::diagnostic::{Code, Error};

pub(super) use document::{KIND_KEYWORD, guessed_resource, type_of};
#[cfg(feature = "json-schema")]
pub(crate) use full::{FullSchema, GO_PATTERN};
pub(crate) use json_schema::is_json_schema;
pub(super) use json_schema::{covers, describes, read_for, type_in_name};
pub(super) use pulled::is_pulled;
#[cfg(feature = "cluster")]
pub(crate) use pulling::Pulling;

/// The kinds that a document defines, or `None` if it is no schema. `file` is its name, if it has one.
pub(super) fn read(
    document: &Value,
    file: Option<&str>,
    release: &'static Release,
) -> Result<Option<Vec<AddedKind>>, Error> {
    let kinds = if document["kind"].is_string() {
        xrd::read(document, release)
    } else if document.get("openapi").or(document.get("swagger")).is_some() {
        Some(document::read(document, release))
    } else {
        json_schema::read(document, file, release)
    };
    kinds.transpose().map_err(|problem| Error::new(Code::InvalidSchema, problem))
}
