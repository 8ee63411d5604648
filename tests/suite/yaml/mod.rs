//! Tests of `kmanifest::yaml`.
