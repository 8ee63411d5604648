//! The `drift` module.
