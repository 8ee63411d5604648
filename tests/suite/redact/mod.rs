//! Tests of `kmanifest::redact`.
