//! Tests of `kmanifest_host`.

mod auth;
mod folders;
mod streams;
mod urls;

use kmanifest::manifest::{LoadOptions, Loaded};
use kmanifest::schema::Schemas;
use kmanifest_host::{ReadOptions, Source};

fn load(sources: &[Source], configure: impl FnOnce(&mut ReadOptions)) -> Loaded {
    let mut read = ReadOptions::default();
    configure(&mut read);
    kmanifest_host::load(sources, &read, &LoadOptions::default(), &Schemas::default()).unwrap()
}
