//! Checks that read the Rust source: the public API, and the order of the core's modules.
//!
//! They parse with `syn`, since rustdoc's JSON is unstable and changes with the toolchain.

mod macros;
mod module_order;
mod modules;
mod public_api;
mod text;
