//! What `cargo xtask generate` writes from the core's table of operations.

pub(crate) mod answers;
mod client;
pub(crate) mod enums;
mod functions;
mod methods;
pub(crate) mod requests;
