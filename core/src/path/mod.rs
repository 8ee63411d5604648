//! The `path` module.
