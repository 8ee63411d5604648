//! The operations as data, for the bindings: one table of names, requests and answers.
//!
//! A binding converts values and errors and decides nothing. This module is no part of the stable API;
//! Rust programs call the typed functions of the other modules.

#[macro_use]
mod declare;
#[cfg(feature = "describe")]
mod description;
mod failure;
mod input;
#[cfg(feature = "cluster")]
pub mod jobs;
mod operations;
mod reader;
mod request;
mod table;

use serde_json::Value;

use crate::diagnostic::ColumnUnit;
use crate::schema::Schemas;

#[cfg(feature = "render")]
pub use crate::render::builtin::call_builtin;
pub use failure::{Failure, FailureClass};
pub use input::{Address, Files, Reading};
pub use request::{MAX_REQUEST_DEPTH, parse_request};
#[cfg(feature = "describe")]
pub use table::describe;
pub use table::{Answer, call};

/// What a binding brings to every call.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The caller's prepared schemas, or the default ones.
    pub schemas: &'a Schemas,
    /// `None` where there are no files, as in a browser.
    pub files: Option<&'a dyn Files>,
    /// What the host language counts in a string.
    pub columns: ColumnUnit,
}

/// Prepares the schemas that a binding keeps behind a handle.
pub fn prepare_schemas(request: Value, context: &Context) -> Result<Schemas, Failure> {
    operations::schemas::prepare(request::decode(request)?, context)
}
