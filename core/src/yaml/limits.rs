//! Bounds on what a document may cost.

use serde::{Deserialize, Serialize};

/// Every walk over a value recurses, so no setting may allow more levels than a small stack holds.
const DEEPEST: usize = 500;
/// Keeps enough for ordinary use of aliases, however long a stream is.
pub(super) const MOST_SHARES: usize = 100;

/// Bounds on one document. A stream may hold any number of documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Limits {
    /// The size of a document: 256 MiB.
    pub max_document_bytes: usize,
    /// Levels of nested lists and maps: 100. Values above 500 count as 500.
    pub max_depth: usize,
    /// Aliases may expand to this many times the document's own nodes and bytes: 10.
    pub max_alias_ratio: usize,
    /// Aliases may always expand to this many nodes: 100,000.
    pub max_alias_nodes: usize,
    /// Aliases may always expand to this many bytes: 16 MiB.
    pub max_alias_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_document_bytes: 256 << 20,
            max_depth: 100,
            max_alias_ratio: 10,
            max_alias_nodes: 100_000,
            max_alias_bytes: 16 << 20,
        }
    }
}

impl Limits {
    /// A template can make a long text at no cost, so its length earns aliases no room.
    #[cfg(feature = "render")]
    pub(crate) fn of_generated_text() -> Self {
        Self { max_alias_ratio: 0, ..Self::default() }
    }

    pub(crate) fn depth(&self) -> usize {
        self.max_depth.min(DEEPEST)
    }

    pub(super) fn may_have_aliases(text: &[u8]) -> bool {
        b"&*".iter().all(|mark| memchr::memchr(*mark, text).is_some())
    }

    /// What aliases may always expand to shrinks along a stream, or small bombs would add up to a large one.
    pub(super) fn with_share_of_aliases(self, documents: usize) -> Self {
        let parts = documents.clamp(1, MOST_SHARES);
        Self {
            max_alias_nodes: self.max_alias_nodes / parts,
            max_alias_bytes: self.max_alias_bytes / parts,
            ..self
        }
    }

    pub(crate) fn too_deep(&self) -> String {
        format!("nesting is deeper than the limit of {} levels (`max_depth`)", self.depth())
    }
}
