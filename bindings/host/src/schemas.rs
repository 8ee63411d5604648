//! Reads schemas from sources.

use kmanifest::Error;
use kmanifest::manifest::LoadOptions;
use kmanifest::schema::Schemas;

use crate::{ReadOptions, Source, load};

/// Adds the CRDs of each source. A source with none is an error.
pub fn add_schemas(schemas: &mut Schemas, sources: &[Source], read: &ReadOptions) -> Result<(), Error> {
    for source in sources {
        load(std::slice::from_ref(source), read, &LoadOptions::default(), schemas)?.add_to(schemas)?;
    }
    Ok(())
}
