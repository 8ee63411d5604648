//! Tests of `kmanifest::yaml`.

mod limits;
mod reading;
mod writing;
