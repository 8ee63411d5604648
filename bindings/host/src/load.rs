//! Feeds sources to the core's loader.

use kmanifest::Error;
use kmanifest::manifest::{self, Entry, LoadOptions, Loaded, RawDocument};
use kmanifest::schema::Schemas;

use crate::documents::Work;
use crate::input::Input;
use crate::{ReadOptions, Source};

/// Loads the manifests of every source, in order. With no source, the parameters make one object.
///
/// A source that cannot be read gives a broken entry with the code `unreadable`, and the others still load.
pub fn load(
    sources: &[Source],
    read: &ReadOptions,
    options: &LoadOptions,
    schemas: &Schemas,
) -> Result<Loaded, Error> {
    if sources.is_empty() {
        return Ok(manifest::load_all([], options, schemas));
    }
    let mut loaded =
        collect(&Input::of_manifests(sources, read, options, schemas)?, options, RawDocument::load);
    loaded.assign_namespaces(options, schemas);
    Ok(loaded)
}

/// Loads documents as plain data with positions, for what is no whole object, such as a patch.
pub fn load_data(sources: &[Source], read: &ReadOptions, options: &LoadOptions) -> Result<Loaded, Error> {
    Ok(collect(&Input::of_sources(sources, read)?, options, RawDocument::load_data))
}

/// Loads manifests, and also maps that are no objects, such as a chart's values.
pub fn load_with_values(
    sources: &[Source],
    read: &ReadOptions,
    options: &LoadOptions,
) -> Result<Loaded, Error> {
    Ok(collect(&Input::of_sources(sources, read)?, options, RawDocument::load_with_values))
}

pub(crate) fn collect(
    inputs: &[Input],
    options: &LoadOptions,
    parse: fn(RawDocument, &LoadOptions) -> Vec<Entry>,
) -> Loaded {
    let mut loaded = Loaded::default();
    Work { options, parse, finish: &|entry| entry }.run(inputs, |entry| loaded.entries.push(entry));
    loaded
}
