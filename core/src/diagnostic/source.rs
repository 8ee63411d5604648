//! The text behind a position. Places are byte ranges; lines and columns are worked out on demand.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

/// Bytes between remembered positions, which keep look-ups cheap even in one enormous line.
const CHECKPOINT_BYTES: usize = 1024;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ColumnUnit {
    /// Unicode code points, as Python and Rust count characters.
    #[default]
    Characters,
    /// UTF-16 code units, as JavaScript does.
    Utf16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl Position {
    pub(crate) fn after(mut self, bytes: &[u8], unit: ColumnUnit) -> Self {
        let mut last_line = bytes;
        if let Some(end) = memchr::memrchr(b'\n', bytes) {
            self = Self { line: self.line + memchr::memchr_iter(b'\n', bytes).count(), column: 1 };
            last_line = &bytes[end + 1..];
        }
        let width = |byte: &u8| match byte {
            0x80..=0xBF => 0,
            0xF0.. if unit == ColumnUnit::Utf16 => 2,
            _ => 1,
        };
        Self { column: self.column + last_line.iter().map(width).sum::<usize>(), ..self }
    }
}

/// The text of one document, with line feeds as its only line ends.
pub(crate) struct Source {
    pub(crate) file: Option<Arc<str>>,
    pub(crate) text: String,
    /// Helm names a file of `crds/` only once, above all its documents.
    pub(crate) crd_file: Option<Arc<str>>,
    /// Set for an item that was cut out of a List: the kind that the List gives to its items, which may be empty.
    pub(crate) item_kind: Option<Arc<str>>,
    /// Where the text starts in its file.
    pub(crate) start: Position,
    pub(crate) unit: ColumnUnit,
    checkpoints: OnceLock<Vec<Position>>,
}

impl Source {
    pub(crate) fn new(file: Option<Arc<str>>, text: String, first_line: usize, unit: ColumnUnit) -> Self {
        let start = Position { line: first_line, column: 1 };
        Self { file, text, crd_file: None, item_kind: None, start, unit, checkpoints: OnceLock::new() }
    }

    /// The file of a chart that the document came from.
    pub(crate) fn template(&self) -> Option<&str> {
        Self::template_of(self.text.as_bytes()).or(self.crd_file.as_deref())
    }

    /// The file that a `# Source:` line at the top names. A sentence or a URL there is an ordinary comment.
    pub(crate) fn template_of(text: &[u8]) -> Option<&str> {
        const LONGEST: usize = 512;
        let body = text.strip_prefix(b"---\n").unwrap_or(text).strip_prefix(b"# Source: ")?;
        let end = body.iter().take(LONGEST).position(|byte| *byte <= b' ' || *byte == b':')?;
        let (name, rest) = body.split_at_checked(end)?;
        str::from_utf8(name).ok().filter(|_| end > 0 && rest.starts_with(b"\n"))
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let start = self.start;
        let block = offset / CHECKPOINT_BYTES;
        let known = block.checked_sub(1).and_then(|previous| self.checkpoints(start).get(previous).copied());
        let bytes = self.text.as_bytes().get(block * CHECKPOINT_BYTES..offset).unwrap_or_default();
        known.unwrap_or(start).after(bytes, self.unit)
    }

    fn checkpoints(&self, mut position: Position) -> &[Position] {
        self.checkpoints.get_or_init(|| {
            let after = |block| {
                position = position.after(block, self.unit);
                position
            };
            self.text.as_bytes().chunks(CHECKPOINT_BYTES).map(after).collect()
        })
    }
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub(crate) struct Location {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Range<usize>,
    /// The kustomization or chart whose output led here.
    pub(crate) build: Option<Arc<str>>,
    /// Its line must not be shown. The text alone does not tell that it ends up in a Secret.
    pub(crate) is_private: bool,
}

impl Location {
    pub(crate) fn new(source: &Arc<Source>, span: Range<usize>) -> Self {
        Self { source: Arc::clone(source), span, build: None, is_private: false }
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.source.file.as_deref()
    }

    pub(crate) fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    pub(crate) fn end(&self) -> Position {
        self.source.position(self.span.end)
    }
}

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        self.span == other.span && self.file() == other.file()
    }
}

/// Leaves the text out, since it may hold secrets.
impl fmt::Debug for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.span.fmt(out)
    }
}
