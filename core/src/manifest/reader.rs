//! Loading piece by piece, for hosts that read streams.

use super::{Entry, LoadOptions, Manifest, flatten};
use crate::diagnostic::Diagnostic;
use crate::yaml::{Chunk, Splitter};

/// Turns a parsed document into entries.
pub(super) type Split = fn(Manifest, &LoadOptions) -> Vec<Entry>;

/// Cuts a stream of any length into documents as its bytes arrive.
pub struct Reader(Splitter);

/// A document that is not parsed yet. Documents are independent, so threads can share the work.
pub struct RawDocument(Chunk);

impl Reader {
    /// Starts an input, with the name that findings show.
    pub fn new(name: Option<&str>, options: &LoadOptions) -> Self {
        Self(Splitter::new(name.map(Into::into), options.limits))
    }

    /// Takes the next bytes, and gives the documents that they complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<RawDocument> {
        self.0.push(bytes).into_iter().map(RawDocument).collect()
    }

    /// False once an oversized document seems endless. Stop reading then; [`Reader::finish`] reports it.
    pub fn wants_more(&self) -> bool {
        !self.0.gave_up()
    }

    /// Ends the input, and gives its last documents.
    pub fn finish(self) -> Vec<RawDocument> {
        self.0.finish().into_iter().map(RawDocument).collect()
    }
}

impl RawDocument {
    /// Parses the document, flattens Lists and fills in every parameter but the namespace, which is left
    /// to [`Loaded::assign_namespaces`](super::Loaded::assign_namespaces).
    pub fn load(self, options: &LoadOptions) -> Vec<Entry> {
        self.entries(options, flatten::entries)
    }

    /// Parses the document as plain data with positions, for what is no whole object, such as a patch.
    pub fn load_data(self, options: &LoadOptions) -> Vec<Entry> {
        self.entries(options, flatten::data_entries)
    }

    /// As [`RawDocument::load`], and takes a map with no `apiVersion` and `kind` too, such as a chart's values.
    pub fn load_with_values(self, options: &LoadOptions) -> Vec<Entry> {
        self.entries(options, flatten::entries_or_values)
    }

    /// As [`RawDocument::load`], and takes schemas that are no objects too, for [`Loaded::add_to`](super::Loaded::add_to).
    pub fn load_schema(self, options: &LoadOptions) -> Vec<Entry> {
        self.entries(options, flatten::schema_entries)
    }

    /// The same, but the schemas of a large CRD are parsed only once they are used. Only validation reports a fault in those.
    #[cfg(feature = "validate")]
    #[doc(hidden)]
    pub fn load_schema_lazily(self, options: &LoadOptions) -> Vec<Entry> {
        match self.text().and_then(crate::schema::deferred::outline) {
            Some(crd) => vec![Entry::Object(crd.into())],
            None => self.load_schema(options),
        }
    }

    /// About what it costs to parse, in bytes.
    #[doc(hidden)]
    pub fn weight(&self) -> usize {
        const OF_EMPTY_DOCUMENT: usize = 64;
        self.0.bytes().len() + OF_EMPTY_DOCUMENT
    }

    /// False only if it surely holds no CRD and no XRD. An escape or a tag could spell their kinds otherwise.
    #[doc(hidden)]
    pub fn may_define_kinds(&self) -> bool {
        let bytes = self.0.bytes();
        memchr::memchr2(b'\\', b'!', bytes).is_some()
            || memchr::memmem::find(bytes, b"ResourceDefinition").is_some()
    }

    /// False only if no object in it has one of these kinds. It is much quicker than parsing.
    #[doc(hidden)]
    pub fn may_have_kind(&self, kinds: &[String]) -> bool {
        let bytes = self.0.bytes();
        let may_name_one = |after_key: &[u8]| {
            let Some(value) = after_key
                .strip_prefix(b"\"")
                .or(after_key.strip_prefix(b"'"))
                .unwrap_or(after_key)
                .trim_ascii_start()
                .strip_prefix(b":")
            else {
                return false;
            };
            let value = value.trim_ascii_start();
            let value = value.strip_prefix(b"\"").or(value.strip_prefix(b"'")).unwrap_or(value);
            // An alias, a block scalar or a comment could lead to any kind.
            value.first().is_some_and(|first| b"*&|>#".contains(first))
                || kinds.iter().any(|kind| value.starts_with(kind.as_bytes()))
        };
        self.may_define_kinds()
            || memchr::memmem::find_iter(bytes, b"kind").any(|at| may_name_one(&bytes[at + "kind".len()..]))
    }

    /// The document as it is written, if that is UTF-8.
    #[doc(hidden)]
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.0.bytes()).ok()
    }

    pub(super) fn entries(self, options: &LoadOptions, split: Split) -> Vec<Entry> {
        let entries = |document: Result<_, Box<Diagnostic>>| match document {
            Ok(document) => split(Manifest::of_document(document), options),
            Err(diagnostic) => vec![Entry::broken(*diagnostic)],
        };
        self.0.parse(options.columns).into_iter().flat_map(entries).collect()
    }
}
