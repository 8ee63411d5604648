//! Tests of `kmanifest::redact`.

mod credentials;
mod diffs;
mod objects;
mod repeats;
mod text;
