//! The kinds of an input that have no schema, and the documents that they stand in.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kmanifest::manifest::Manifest;
use kmanifest::schema::Schemas;
use kmanifest::schema::catalog::{DocumentPlace, WantedKind};

/// What one object adds to [`Wanted`]. Any thread can make it.
pub(crate) struct Mention {
    file: Option<String>,
    lacking: Option<(WantedKind, Option<Document>)>,
}

pub(super) struct Document {
    pub(super) place: DocumentPlace,
    pub(super) modeline: Option<String>,
    /// The object's top-level fields.
    pub(super) fields: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Wanted {
    pub(super) kinds: BTreeMap<WantedKind, Vec<Document>>,
    /// Those of all objects, whatever their kinds.
    pub(super) files: BTreeSet<Arc<str>>,
}

impl Mention {
    pub(crate) fn of(manifest: &Manifest, schemas: &Schemas) -> Self {
        let id = manifest.id();
        let kind =
            id.api_version.zip(id.kind).and_then(|(api_version, kind)| schemas.wanted(&api_version, &kind));
        let document = || {
            let manifest = manifest.unpacked();
            let (place, modeline) = manifest.document()?;
            Some(Document {
                place,
                modeline,
                fields: manifest.object().as_object()?.keys().cloned().collect(),
            })
        };
        Self { file: id.file, lacking: kind.map(|kind| (kind, document())) }
    }
}

impl Wanted {
    pub(super) fn of<'a>(manifests: impl IntoIterator<Item = &'a Manifest>, schemas: &Schemas) -> Self {
        let mut wanted = Self::default();
        manifests.into_iter().for_each(|manifest| wanted.add(Mention::of(manifest, schemas)));
        wanted
    }

    pub(crate) fn add(&mut self, Mention { file, lacking }: Mention) {
        self.files.extend(file.map(Arc::from));
        if let Some((kind, document)) = lacking {
            self.kinds.entry(kind).or_default().extend(document);
        }
    }
}
