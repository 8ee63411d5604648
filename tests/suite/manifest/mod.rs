//! Tests of `kmanifest::manifest`.

mod documents;
mod lists;
mod parameters;
mod positions;
mod recorded;
