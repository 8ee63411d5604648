//! Loading piece by piece, for hosts that read streams.

use std::sync::Arc;

use super::flatten::ItemType;
use super::{Entry, LoadOptions, Manifest, Parsing};
use crate::diagnostic::Diagnostic;
use crate::yaml::{Chunk, Splitter};

/// Cuts a stream of any length into documents as its bytes arrive.
pub struct Reader(Splitter);

/// A document that is not parsed yet. Documents are independent, so threads can share the work.
pub struct RawDocument {
    pub(super) chunk: Chunk,
    /// Set if it is an item that was cut out of a List.
    pub(super) list: Option<Arc<ItemType>>,
}

impl Reader {
    /// Starts an input, with the name that findings show.
    pub fn new(name: Option<&str>, options: &LoadOptions) -> Self {
        Self(Splitter::new(name.map(Into::into), options.limits))
    }

    /// Takes the next bytes, and gives the documents that they complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<RawDocument> {
        self.0.push(bytes).into_iter().map(RawDocument::whole).collect()
    }

    /// False once an oversized document seems endless. Stop reading then; [`Reader::finish`] reports it.
    pub fn wants_more(&self) -> bool {
        !self.0.gave_up()
    }

    /// Ends the input, and gives its last documents.
    pub fn finish(self) -> Vec<RawDocument> {
        self.0.finish().into_iter().map(RawDocument::whole).collect()
    }
}

impl RawDocument {
    fn whole(chunk: Chunk) -> Self {
        Self { chunk, list: None }
    }

    /// Parses the document, flattens Lists and fills in every parameter but the namespace, which is left
    /// to [`Loaded::assign_namespaces`](super::Loaded::assign_namespaces).
    pub fn load(self, options: &LoadOptions) -> Vec<Entry> {
        self.parse(Parsing::Manifests, options)
    }

    /// As [`RawDocument::load`], for any sort of input.
    pub fn parse(self, parsing: Parsing, options: &LoadOptions) -> Vec<Entry> {
        #[cfg(feature = "validate")]
        if parsing == Parsing::DeferredSchemas
            && let Some(crd) = self.text().and_then(crate::schema::deferred::outline)
        {
            return vec![Entry::Object(crd.into())];
        }
        let entries = |document: Result<_, Box<Diagnostic>>| match document {
            Ok(document) => parsing.entries(Manifest::of_document(document), self.list.as_deref(), options),
            Err(diagnostic) => vec![Entry::broken(*diagnostic)],
        };
        self.chunk.parse(options.columns).into_iter().map(entries).reduce(joined).unwrap_or_default()
    }

    /// Gives a finding the place where the document starts.
    pub fn place(&self, finding: Diagnostic) -> Diagnostic {
        self.chunk.place(finding)
    }
}

fn joined(mut entries: Vec<Entry>, more: Vec<Entry>) -> Vec<Entry> {
    entries.extend(more);
    entries
}
