//! Tests of `kmanifest::drift`.
