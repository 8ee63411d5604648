//! Text that schemas and CEL rules both look into, read exactly as the server reads it.

mod pattern;

pub(in crate::validate) use pattern::{Pattern, is_go_regex};
