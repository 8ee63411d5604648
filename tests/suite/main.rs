//! One test binary, so that the suite links once.

mod drift;
mod manifest;
mod merge;
mod redact;
mod schema;
mod validate;
mod yaml;
