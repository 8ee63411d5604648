//! Reads schemas from sources.

use kmanifest::Error;
use kmanifest::manifest::{LoadOptions, RawDocument};
use kmanifest::schema::Schemas;

use crate::load::Loader;
use crate::{ReadOptions, Source};

/// Adds the CRDs, XRDs, OpenAPI documents and JSON Schemas of each source. A source with none is an error.
pub fn add_schemas(schemas: &mut Schemas, sources: &[Source], read: &ReadOptions) -> Result<(), Error> {
    let loader = Loader { read, options: &LoadOptions::default(), parse: RawDocument::load_schema };
    sources.chunks(1).try_for_each(|source| loader.sources(source)?.add_to(schemas))
}
