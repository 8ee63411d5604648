//! The `redact` module.
