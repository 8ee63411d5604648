//! Reads schemas from sources.

use kmanifest::manifest::LoadOptions;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};

use crate::{ReadOptions, Source, load};

/// Adds the CRDs of each source. A source with none is an error, since checks would quietly be left out.
pub fn add_schemas(schemas: &mut Schemas, sources: &[Source], read: &ReadOptions) -> Result<(), Error> {
    for source in sources {
        let mut found_one = false;
        for manifest in
            load(std::slice::from_ref(source), read, &LoadOptions::default(), schemas)?.into_manifests()?
        {
            found_one |= schemas.add(manifest.object()).map_err(|error| manifest.place(error.into()))?;
        }
        if !found_one {
            let fault = Diagnostic::error(Code::InvalidSchema, "there is no CustomResourceDefinition here");
            return Err(fault.in_file(source.to_string()).into());
        }
    }
    Ok(())
}
