//! Tests of `kmanifest::validate`.
