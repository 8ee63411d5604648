//! Reads schemas from sources.

use kmanifest::Error;
use kmanifest::manifest::{LoadOptions, RawDocument};
use kmanifest::schema::Schemas;

use crate::input::Input;
use crate::load::collect;
use crate::{ReadOptions, Source};

/// Adds the CRDs, XRDs, OpenAPI documents and JSON Schemas of each source. A source with none is an error.
pub fn add_schemas(schemas: &mut Schemas, sources: &[Source], read: &ReadOptions) -> Result<(), Error> {
    sources.chunks(1).try_for_each(|source| {
        collect(&Input::of_sources(source, read)?, &LoadOptions::default(), RawDocument::load_schema)
            .add_to(schemas)
    })
}
