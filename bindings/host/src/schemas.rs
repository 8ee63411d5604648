//! Reads schemas from sources.

use std::path::Path;

use kmanifest::manifest::{Entry, LoadOptions, Loaded, Parsing};
use kmanifest::schema::Schemas;
use kmanifest::schema::catalog::is_named_for_a_kind;
use kmanifest::{Code, Diagnostic, Error};

use crate::documents::Work;
use crate::input::Input;
use crate::{ReadOptions, Source};

/// A file with one of these words was meant as a schema.
const TELLTALES: [&str; 6] = [
    "openAPIV3Schema",
    "apiextensions.k8s.io/v1",
    "apiextensions.crossplane.io/v",
    "x-kubernetes-group-version-kind",
    "kmanifestSchemas",
    "\"openapi\":",
];

/// Adds the CRDs, XRDs, OpenAPI documents and JSON Schemas of each source. A source with none is an error.
///
/// In a folder, a broken file is an error only if its name or its text shows that it was meant as a schema.
pub fn add_schemas(schemas: &mut Schemas, sources: &[Source], read: &ReadOptions) -> Result<(), Error> {
    sources.iter().try_for_each(|source| add_source(schemas, source, read))
}

/// A folder may be large, so no document is kept.
fn add_source(schemas: &mut Schemas, source: &Source, read: &ReadOptions) -> Result<(), Error> {
    let (inputs, options) = (Input::of_sources(std::slice::from_ref(source), read)?, LoadOptions::default());
    let (mut outcome, mut found_one, mut first_other) = (Ok(()), false, None);
    let parsing = if read.defers_schemas { Parsing::DeferredSchemas } else { Parsing::Schemas };
    Work { options: &options, parsing, finish: &|entry| entry }.run(&inputs, |entry| {
        let Some(entry) = judged(entry, source).filter(|_| outcome.is_ok()) else { return };
        match &entry {
            Entry::Object(manifest) => {
                match schemas.add_named(manifest.object(), manifest.id().file.as_deref()) {
                    Ok(true) => found_one = true,
                    Ok(false) => drop(first_other.get_or_insert(entry)),
                    Err(error) => outcome = Err(manifest.place(error.into()).into()),
                }
            }
            Entry::Broken { diagnostic, .. } => outcome = Err(Error::from((**diagnostic).clone())),
            _ => {}
        }
    })?;
    // The core says what it would have taken.
    outcome.and_then(|()| if found_one { Ok(()) } else { Loaded::from_iter(first_other).add_to(schemas) })
}

/// Drops what is wrong with the stray files of a folder, and refuses a file that only has a schema's name.
pub(crate) fn judged(entry: Entry, source: &Source) -> Option<Entry> {
    let is_folder = || matches!(source, Source::Path(path) if path.is_dir());
    let is_named = |file: &str| file.ends_with(".json") && is_named_for_a_kind(file);
    let has_telltale = |file: &str| {
        let text = std::fs::read(file).unwrap_or_default();
        TELLTALES.iter().any(|word| String::from_utf8_lossy(&text).contains(word))
    };
    match &entry {
        Entry::Broken { diagnostic, .. } if diagnostic.code != Code::Unreadable && is_folder() => diagnostic
            .file
            .as_deref()
            .is_none_or(|file| is_named(file) || has_telltale(file))
            .then_some(entry),
        Entry::Note(note) if matches!(note.code, Code::SkippedFile | Code::NoObjects) => {
            // Under a group's folder, nothing else would have such a name.
            let is_in_group = |file: &str| Path::new(file).parent().and_then(Path::extension).is_some();
            let Some(file) = note.file.as_deref().filter(|file| is_named(file) && is_in_group(file)) else {
                return Some(entry);
            };
            let error = Diagnostic::error(Code::InvalidSchema, "this is not the JSON Schema of an object");
            Some(Entry::broken(error.in_file(file)))
        }
        _ => Some(entry),
    }
}
