//! Tests of `kmanifest::schema`.
