//! The `merge` module.
