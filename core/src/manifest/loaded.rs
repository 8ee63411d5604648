//! The result of loading.

use serde_json::Value;

use super::{LoadOptions, Manifest, ObjectId, parameters};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::schema::Schemas;

const KNOWN_SCHEMAS: &str = "give CRDs; all but the lite build also take XRDs, OpenAPI documents, \
    and JSON Schemas named like `GROUP/KIND_VERSION.json`";

/// One thing that loading came across.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Entry {
    /// An object.
    Object(Manifest),
    /// A document, or an item of a List, that gave no object.
    #[non_exhaustive]
    Broken {
        /// As much of its identity as could be read.
        id: ObjectId,
        /// Its place and cause.
        diagnostic: Box<Diagnostic>,
    },
    /// A remark that belongs to no object, such as on a file that was skipped.
    Note(Box<Diagnostic>),
}

impl Entry {
    /// The entry for an input of which nothing could be read.
    #[doc(hidden)]
    pub fn broken(diagnostic: Diagnostic) -> Self {
        let id = ObjectId { file: diagnostic.file.clone(), line: diagnostic.line, ..ObjectId::default() };
        Self::Broken { id, diagnostic: Box::new(diagnostic) }
    }

    /// The note on an input that holds nothing.
    #[doc(hidden)]
    pub fn no_objects(name: Option<&str>) -> Self {
        let note = Diagnostic::note(Code::NoObjects, "this input holds no objects");
        Self::Note(Box::new(Diagnostic { file: name.map(str::to_owned), ..note }))
    }

    /// Adds [`Entry::no_objects`] to the entries of one input, if they call for it.
    pub(crate) fn note_if_empty(entries: &mut Vec<Self>, name: Option<&str>) {
        if entries.iter().all(|entry| matches!(entry, Self::Note(_))) {
            entries.push(Self::no_objects(name));
        }
    }

    /// Changes the object, if there is one.
    #[doc(hidden)]
    #[must_use]
    pub fn map(self, change: impl FnOnce(Manifest) -> Manifest) -> Self {
        if let Self::Object(manifest) = self { Self::Object(change(manifest)) } else { self }
    }

    /// Applies the namespace parameter. A packed object stays packed.
    #[doc(hidden)]
    #[must_use]
    pub fn in_namespace(self, options: &LoadOptions, schemas: &Schemas) -> Self {
        if options.namespace.is_none() {
            return self;
        }
        self.map(|manifest| {
            let was_packed = manifest.object.packed().is_some();
            let manifest = manifest.changed(|object| parameters::assign_namespace(object, options, schemas));
            if was_packed { manifest.packed() } else { manifest }
        })
    }

    /// The object, if there is one.
    pub fn manifest(&self) -> Option<&Manifest> {
        match self {
            Self::Object(manifest) => Some(manifest),
            Self::Broken { .. } | Self::Note(_) => None,
        }
    }

    /// The object, if there is one.
    pub fn into_manifest(self) -> Option<Manifest> {
        if let Self::Object(manifest) = self { Some(manifest) } else { None }
    }

    /// Whether it is an object that came out of kustomize or Helm.
    #[doc(hidden)]
    pub fn is_built(&self) -> bool {
        self.manifest().is_some_and(|manifest| manifest.built().is_some())
    }

    /// What loading found here.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Object(manifest) => manifest.warnings(),
            Self::Broken { diagnostic, .. } | Self::Note(diagnostic) => std::slice::from_ref(diagnostic),
        }
    }
}

/// Objects and broken documents, in input order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// Everything that loading came across.
    pub entries: Vec<Entry>,
}

impl Loaded {
    /// The objects that loaded.
    pub fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.entries.iter().filter_map(Entry::manifest)
    }

    /// Every error, warning and note.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.entries.iter().flat_map(Entry::diagnostics)
    }

    /// A finding for each input that may have lost objects: it is empty, was skipped or has a broken document.
    #[cfg(feature = "cluster")]
    pub(crate) fn unread_parts(&self) -> impl Iterator<Item = &Diagnostic> {
        let unread = self.entries.iter().filter_map(|entry| match entry {
            Entry::Broken { diagnostic, .. } => Some(&**diagnostic),
            Entry::Note(note)
                if matches!(note.code, Code::NoObjects | Code::NotBuilt | Code::SkippedFile) =>
            {
                Some(&**note)
            }
            Entry::Note(_) | Entry::Object(_) => None,
        });
        let mut files = std::collections::HashSet::new();
        unread.filter(move |found| found.file.as_ref().is_none_or(|file| files.insert(file.clone())))
    }

    /// All the objects, or the first error if a document is broken.
    pub fn into_manifests(self) -> Result<Vec<Manifest>, Error> {
        let manifest = |entry| match entry {
            Entry::Object(manifest) => Some(Ok(manifest)),
            Entry::Broken { diagnostic, .. } => Some(Err(Error::from(*diagnostic))),
            Entry::Note(_) => None,
        };
        self.entries.into_iter().filter_map(manifest).collect()
    }

    /// As [`Loaded::into_manifests`], without positions.
    pub fn into_objects(self) -> Result<Vec<Value>, Error> {
        Ok(self.into_manifests()?.into_iter().map(Manifest::into_object).collect())
    }

    /// Adds what was loaded to `schemas`. Finding no schema is an error, since checks would quietly be left out.
    pub fn add_to(self, schemas: &mut Schemas) -> Result<(), Error> {
        let manifests = self.into_manifests()?;
        let mut found_one = false;
        for manifest in &manifests {
            found_one |= schemas
                .add_named(&manifest.object.peek(), manifest.file.as_deref())
                .map_err(|error| manifest.place(error.into()))?;
        }
        if found_one {
            return Ok(());
        }
        let fault = Diagnostic::error(Code::InvalidSchema, "none of the documents given as schemas is one")
            .with_help(KNOWN_SCHEMAS);
        Err(Diagnostic { file: manifests.first().and_then(|first| first.id().file), ..fault }.into())
    }

    /// Applies the namespace parameter. It comes last, because a CRD anywhere in the input may say that
    /// a kind is cluster-scoped. [`load`](super::load) does it; a host calls it on what a `Reader` gave.
    #[doc(hidden)]
    pub fn assign_namespaces(&mut self, options: &LoadOptions, schemas: &Schemas) {
        if options.namespace.is_none() {
            return;
        }
        let mut schemas = schemas.clone();
        schemas.add_definitions(self.manifests());
        let entries = std::mem::take(&mut self.entries).into_iter();
        self.entries = entries.map(|entry| entry.in_namespace(options, &schemas)).collect();
    }
}

impl Schemas {
    /// Adds the CRDs and XRDs among `manifests`. A faulty one is validation's to report.
    #[doc(hidden)]
    pub fn add_definitions<'a>(&mut self, manifests: impl IntoIterator<Item = &'a Manifest>) {
        let definitions = manifests.into_iter().filter(|manifest| manifest.is_like_a_definition());
        definitions.for_each(|manifest| drop(self.add(&manifest.object.peek())));
    }
}

impl FromIterator<Entry> for Loaded {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect() }
    }
}
