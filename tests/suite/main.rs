//! One test binary, so that the suite links once.

mod cluster;
mod conformance;
mod docs;
mod drift;
mod edit;
mod editor;
mod fuzz;
mod host;
mod manifest;
mod merge;
mod path;
mod query;
mod readiness;
mod redact;
mod render;
mod schema;
mod structure;
mod support;
mod template;
mod validate;
mod yaml;
