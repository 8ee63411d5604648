//! The `yaml` module.
