//! Loading piece by piece, for hosts that read streams.

use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;

use super::flatten::ItemType;
use super::{Entry, LoadOptions, Manifest, Parsing};
use crate::diagnostic::Diagnostic;
use crate::yaml::{Chunk, Splitter};

static DEFINITION: LazyLock<Finder> = LazyLock::new(|| Finder::new("ResourceDefinition"));
static KIND: LazyLock<Finder> = LazyLock::new(|| Finder::new("kind"));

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

    /// A generous guess at the memory that parsing it, checking it and placing its findings take.
    pub fn memory_to_parse(&self) -> usize {
        const BYTES_FOR_AN_ENTRY: usize = 500;
        const COPIES_OF_THE_TEXT: usize = 4;
        let bytes = self.chunk.bytes();
        let entries: usize = b"\n,[{".iter().map(|mark| memchr::memchr_iter(*mark, bytes).count()).sum();
        entries
            .saturating_mul(BYTES_FOR_AN_ENTRY)
            .saturating_add(bytes.len().saturating_mul(COPIES_OF_THE_TEXT))
    }

    /// About what it costs to parse, in bytes.
    #[doc(hidden)]
    pub fn weight(&self) -> usize {
        const OF_EMPTY_DOCUMENT: usize = 64;
        self.chunk.bytes().len() + OF_EMPTY_DOCUMENT
    }

    /// False only if it surely holds no CRD and no XRD. An escape or a tag could spell their kinds otherwise.
    #[doc(hidden)]
    pub fn may_define_kinds(&self) -> bool {
        let bytes = self.chunk.bytes();
        let may_spell = |at: usize| match bytes[at..] {
            [b'\\', b'u' | b'U' | b'x' | b'\n', ..] => true,
            // `!!binary` can also be written with a `%TAG` or in full.
            [b'!', ..] => {
                bytes[at + 1..].starts_with(b"binary")
                    || bytes[at + 1..].starts_with(b"<")
                    || bytes.starts_with(b"%")
            }
            _ => false,
        };
        memchr::memchr2_iter(b'\\', b'!', bytes).any(may_spell)
            || DEFINITION.find(bytes).is_some()
            || self.inherited_kind().is_some_and(|kind| kind.ends_with("ResourceDefinition"))
    }

    /// The kind that it has unless it names one, as an item of a `SecretList` does.
    pub fn inherited_kind(&self) -> Option<&str> {
        self.list.as_ref()?.kind.as_deref()
    }

    /// False only if no object in it has one of these kinds. It is much quicker than parsing.
    #[doc(hidden)]
    pub fn may_have_kind(&self, kinds: &[String]) -> bool {
        let bytes = self.chunk.bytes();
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
            // An alias, a tag, a block scalar or a comment could lead to any kind.
            value.first().is_some_and(|first| b"*&|>#!".contains(first))
                || kinds.iter().any(|kind| value.starts_with(kind.as_bytes()))
        };
        self.inherited_kind().is_some_and(|own| kinds.iter().any(|kind| kind == own))
            || self.may_define_kinds()
            || KIND.find_iter(bytes).any(|at| may_name_one(&bytes[at + "kind".len()..]))
    }

    /// The document as it is written, if that is UTF-8.
    #[doc(hidden)]
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.chunk.bytes()).ok()
    }
}

fn joined(mut entries: Vec<Entry>, more: Vec<Entry>) -> Vec<Entry> {
    entries.extend(more);
    entries
}
