//! Tests of `kmanifest::yaml`.

mod limits;
mod older_syntax;
mod reading;
mod writing;
