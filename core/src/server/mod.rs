//! What the API server does to one object.

mod gates;

pub(crate) use gates::{Gate, Gates};
