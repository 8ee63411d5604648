//! Tests of `kmanifest::manifest`.

mod documents;
mod joined;
mod lists;
mod parameters;
mod positions;
mod recorded;
