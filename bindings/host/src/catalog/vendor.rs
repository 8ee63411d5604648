//! Copies the schemas that an input needs into a folder, which is then a catalogue.

use std::path::{Path, PathBuf};

use kmanifest::manifest::Manifest;
use kmanifest::schema::Schemas;
use kmanifest::{Code, Diagnostic, Error};

use super::cache::write_whole;
use super::location::usual_place;
use super::search::Search;
use super::{Catalogs, Wanted};
use crate::ReadOptions;

/// What [`Catalogs::vendor`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Vendored {
    /// The schemas that were written.
    pub files: Vec<PathBuf>,
    /// The kinds for which none was found, such as `example.org/v1 Oven`.
    pub lacking: Vec<String>,
    /// Among them is an error for a catalogue that cannot be read.
    pub findings: Vec<Diagnostic>,
}

impl Catalogs {
    /// Writes the schemas that `manifests` lack to `folder`, as `GROUP/KIND_VERSION.json`. It deletes nothing.
    pub fn vendor(
        &self,
        manifests: &[Manifest],
        schemas: &Schemas,
        folder: &Path,
        read: &ReadOptions,
    ) -> Result<Vendored, Error> {
        let unwritable = |path: &Path, error: std::io::Error| {
            let message = format!("the schemas cannot be written: {}", error.kind());
            Diagnostic::error(Code::Unwritable, message).in_file(path.display().to_string())
        };
        let mut schemas = schemas.clone();
        // A faulty CRD is validation's to report.
        manifests.iter().for_each(|manifest| drop(schemas.add(manifest.object())));
        let wanted = Wanted::of(manifests, &schemas);
        let (hits, findings) = Search::new(self, &wanted, &schemas, read).run();
        std::fs::create_dir_all(folder).map_err(|error| unwritable(folder, error))?;
        let mut files = Vec::new();
        for hit in &hits {
            let file = folder.join(usual_place(hit.kind));
            write_whole(&file, &hit.bytes, true).map_err(|error| unwritable(&file, error))?;
            files.push(file);
        }
        files.sort();
        let lacking = wanted.kinds.keys().filter(|kind| hits.iter().all(|hit| hit.kind != *kind));
        let lacking =
            lacking.map(|kind| format!("{}/{} {}", kind.group(), kind.version(), kind.kind())).collect();
        Ok(Vendored { files, lacking, findings })
    }
}
