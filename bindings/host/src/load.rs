//! Feeds sources to the core's loader.

use kmanifest::Error;
use kmanifest::manifest::{self, Entry, LoadOptions, Loaded, Manifest, Parsing};
use kmanifest::schema::Schemas;

use crate::documents::Work;
use crate::input::Input;
use crate::memory::Forecast;
use crate::{ReadOptions, Source};

/// For its place in a growing list, and for its row in a result.
const BYTES_TO_INDEX_AN_ENTRY: usize = 300;

/// How the objects of an input are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keeping {
    /// For a caller that will unpack them all.
    #[default]
    ForUnpacking,
    /// For one that unpacks them one at a time.
    Packed,
    /// The same, for objects that no finding will be about.
    PackedWithoutPositions,
}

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
    let inputs = Input::of_manifests(sources, read, options, schemas)?;
    let mut loaded = collect(&inputs, options, Parsing::Manifests, read.keeping)?;
    loaded.assign_namespaces(options, schemas);
    Ok(loaded)
}

/// Loads documents as plain data with positions, for what is no whole object, such as a patch.
pub fn load_data(sources: &[Source], read: &ReadOptions, options: &LoadOptions) -> Result<Loaded, Error> {
    collect(&Input::of_sources(sources, read)?, options, Parsing::Data, read.keeping)
}

/// As [`load_data`], but a long List may be replaced by its items.
pub fn load_patches(sources: &[Source], read: &ReadOptions, options: &LoadOptions) -> Result<Loaded, Error> {
    collect(&Input::of_sources(sources, read)?, options, Parsing::Patches, read.keeping)
}

/// Fails if the objects do not fit in memory.
pub(crate) fn collect(
    inputs: &[Input],
    options: &LoadOptions,
    parsing: Parsing,
    keeping: Keeping,
) -> Result<Loaded, Error> {
    let finish = &|entry: Entry| match keeping {
        Keeping::ForUnpacking => entry,
        Keeping::Packed => entry.map(Manifest::packed),
        Keeping::PackedWithoutPositions => entry.map(|manifest| manifest.packed().without_positions()),
    };
    let (mut loaded, forecast) = (Loaded::default(), Forecast::default());
    Work { options, parsing, finish }.run_within(&forecast, inputs, |entry| {
        let to_unpack = entry
            .manifest()
            .filter(|_| keeping == Keeping::ForUnpacking)
            .map_or(0, Manifest::memory_to_unpack);
        forecast.add(BYTES_TO_INDEX_AN_ENTRY + to_unpack);
        loaded.entries.push(entry);
    })?;
    Ok(loaded)
}
