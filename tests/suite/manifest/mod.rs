//! Tests of `kmanifest::manifest`.

mod documents;
mod joined;
mod lists;
mod long_lists;
mod parameters;
mod positions;
mod recorded;
