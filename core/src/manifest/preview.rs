//! What can be told of a document from its bytes, before it is parsed.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::RawDocument;
use crate::yaml;

static DEFINITION: LazyLock<Finder> = LazyLock::new(|| Finder::new("ResourceDefinition"));
static KIND: LazyLock<Finder> = LazyLock::new(|| Finder::new("kind"));

impl RawDocument {
    /// A generous guess at the memory that parsing it, checking it and placing its findings take.
    pub fn memory_to_parse(&self) -> usize {
        const BYTES_FOR_A_LINE_OR_COMMA: usize = 500;
        const COPIES_OF_THE_TEXT: usize = 4;
        const MOST_BYTES_TO_COUNT_NODES_IN: usize = 4 << 20;
        let bytes = self.chunk.bytes();
        let marks: usize = b"\n,[{".iter().map(|mark| memchr::memchr_iter(*mark, bytes).count()).sum();
        // Marks within strings cost nothing, which matters for a file in a ConfigMap.
        let is_dense = marks > bytes.len() / 16 && bytes.len() <= MOST_BYTES_TO_COUNT_NODES_IN;
        let nodes = is_dense.then(|| yaml::quick_count(self.text()?)).flatten().unwrap_or(marks);
        let of_nodes = nodes.min(marks).saturating_mul(BYTES_FOR_A_LINE_OR_COMMA);
        of_nodes.saturating_add(bytes.len().saturating_mul(COPIES_OF_THE_TEXT))
    }

    /// About what it costs to parse, in bytes.
    pub fn weight(&self) -> usize {
        const OF_EMPTY_DOCUMENT: usize = 64;
        self.chunk.bytes().len() + OF_EMPTY_DOCUMENT
    }

    /// False only if it surely holds no CRD and no XRD. An escape or a tag could spell their kinds otherwise.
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

    /// Whether it was cut out of a List.
    pub fn is_item(&self) -> bool {
        self.list.is_some()
    }

    /// The kind that it has unless it names one, as an item of a `PodList` does.
    fn inherited_kind(&self) -> Option<&str> {
        self.list.as_ref()?.kind.as_deref()
    }

    /// False only if no object in it has one of these kinds. It is much quicker than parsing.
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
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.chunk.bytes()).ok()
    }
}
