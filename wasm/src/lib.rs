//! The wasm module. It has the same exports as the Node addon.

#[cfg(feature = "full")]
pub mod jobs;

use wasm_bindgen::prelude::wasm_bindgen;

/// A set of schemas, and the calls that use it.
#[wasm_bindgen]
pub struct Session(kmanifest_javascript::Session);

impl Default for Session {
    fn default() -> Self {
        Self(kmanifest_javascript::Session::new(None))
    }
}

#[wasm_bindgen]
impl Session {
    /// A session with the default schemas.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the schemas with those that `request` describes.
    pub fn prepare(&mut self, request: &str) -> String {
        self.0.prepare(request)
    }

    /// Runs one operation.
    pub fn call(&self, operation: &str, request: &str) -> String {
        self.0.call(operation, request)
    }
}
