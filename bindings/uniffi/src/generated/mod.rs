//! What `cargo xtask generate` writes from the core's table of operations.

#![allow(clippy::too_many_arguments, reason = "in the other languages they are named, and have defaults")]

pub(crate) mod answers;
mod client;
pub(crate) mod enums;
mod functions;
mod methods;
pub(crate) mod requests;
