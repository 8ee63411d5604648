//! The Node addon. It has the same exports as the wasm module, and also reads files and URLs and serves a cluster.

pub mod jobs;
pub mod server;

use kmanifest_host::NativeFiles;
use napi_derive::napi;

/// A bundle may find the addon of another release.
#[napi]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// A set of schemas, and the calls that use it.
#[napi]
pub struct Session {
    inner: kmanifest_javascript::Session,
}

impl Default for Session {
    fn default() -> Self {
        Self { inner: kmanifest_javascript::Session::new(Some(&NativeFiles)) }
    }
}

#[napi]
impl Session {
    /// A session with the default schemas.
    #[napi(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the schemas with those that `request` describes.
    #[napi(catch_unwind)]
    pub fn prepare(&mut self, request: String) -> String {
        self.inner.prepare(&request)
    }

    /// Runs one operation.
    #[napi(catch_unwind)]
    pub fn call(&self, operation: String, request: String) -> String {
        self.inner.call(&operation, &request)
    }

    /// Drops the schemas without waiting for the garbage collector.
    #[napi]
    pub fn free(&mut self) {
        *self = Self::default();
    }
}
