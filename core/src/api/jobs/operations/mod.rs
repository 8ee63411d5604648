//! Each job's request, answer and the call into the client.

pub(super) mod batches;
pub(super) mod cluster;
pub(super) mod handles;
pub(super) mod objects;
#[cfg(feature = "render")]
pub(super) mod render;
pub(super) mod state;
pub(super) mod streams;
mod target;
pub(super) mod waits;
