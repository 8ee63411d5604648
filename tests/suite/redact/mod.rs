//! Tests of `kmanifest::redact`.

mod objects;
mod text;
