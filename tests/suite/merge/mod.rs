//! Tests of `kmanifest::merge`.
