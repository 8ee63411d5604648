//! The `diagnostic` module.
