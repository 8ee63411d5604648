//! What the Node addon and the wasm module share.
//!
//! Requests and replies cross as JSON text, because `JSON.parse` builds objects faster than calls into the
//! engine do, and makes `__proto__` an ordinary key. A reply is `{"answer": ...}` or `{"failure": ...}`.

#![forbid(unsafe_code)]

#[cfg(feature = "cluster")]
mod jobs;
mod reply;

use std::panic::{AssertUnwindSafe, catch_unwind};

use kmanifest::api::{self, Context, Failure, Files};
use kmanifest::diagnostic::ColumnUnit;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Error};
use serde::Serialize;

#[cfg(feature = "cluster")]
pub use jobs::{Connection, Job};

/// A set of schemas, and the calls that use it.
pub struct Session {
    schemas: Schemas,
    files: Option<&'static dyn Files>,
}

impl Session {
    /// A session with the default schemas.
    pub fn new(files: Option<&'static dyn Files>) -> Self {
        Self { schemas: Schemas::default(), files }
    }

    /// Replaces the schemas with those that `request` describes.
    pub fn prepare(&mut self, request: &str) -> String {
        let prepared = guarded(|| api::prepare_schemas(api::parse_request(request)?, &self.context()));
        reply::write(prepared.map(|schemas| self.schemas = schemas))
    }

    /// Runs one operation.
    pub fn call(&self, operation: &str, request: &str) -> String {
        reply::write(guarded(|| api::call(operation, api::parse_request(request)?, &self.context())))
    }

    /// Those that it was prepared with.
    pub fn schemas(&self) -> &Schemas {
        &self.schemas
    }

    fn context(&self) -> Context<'_> {
        Context { schemas: &self.schemas, files: self.files, columns: ColumnUnit::Utf16 }
    }
}

/// The reply for work that only one engine does.
pub fn answer<T: Serialize>(work: impl FnOnce() -> Result<T, Failure>) -> String {
    reply::write(guarded(work))
}

/// A panic that reached Node would abort it.
fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new(Code::Internal, "the library failed unexpectedly").into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_failure() {
        let failure = guarded::<()>(|| panic!("a fault")).unwrap_err();
        assert_eq!(failure.error.code, Code::Internal);
    }
}
