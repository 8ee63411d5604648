//! Tests of `kmanifest::manifest`.
