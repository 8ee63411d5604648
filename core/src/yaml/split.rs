//! Cuts a stream into documents before any is parsed, as kubectl does. So a broken document spoils no
//! other, and a stream of any length needs the memory of one document.

use std::sync::Arc;

use super::chunk::{Chunk, Content};
use super::limits::Limits;
use super::transcode::Transcoder;
use crate::diagnostic::Source;

const BOM: &[u8] = "\u{FEFF}".as_bytes();
/// Enough of a line to tell what it is: a byte order mark and `%YAML `.
const LINE_HEAD: usize = 9;
/// How far past the size limit the next document is looked for, since the input may be endless.
const MOST_BYTES_SKIPPED: usize = 16 << 20;

/// What the current document has shown of itself.
#[derive(Clone, Copy, Default, PartialEq)]
enum Seen {
    #[default]
    Nothing,
    Directive,
    JsonObject,
    Content,
    EndMarker,
}

pub(crate) struct Splitter {
    file: Option<Arc<str>>,
    crd_file: Option<Arc<str>>,
    limits: Limits,
    transcoder: Transcoder,
    /// The end of the last block, too short to judge.
    held: Vec<u8>,
    inside_line: bool,
    line: usize,
    current: Current,
    gave_up: bool,
    /// How many documents so far may hold aliases.
    with_aliases: usize,
}

#[derive(Default)]
struct Current {
    bytes: Vec<u8>,
    /// Goes on counting when `bytes` is dropped for being too large.
    size: usize,
    first_line: usize,
    seen: Seen,
    after_end_marker: bool,
    has_lone_directive: bool,
}

impl Splitter {
    pub(crate) fn new(file: Option<Arc<str>>, limits: Limits) -> Self {
        Self {
            file,
            crd_file: None,
            limits,
            transcoder: Transcoder::default(),
            held: Vec::new(),
            inside_line: false,
            line: 1,
            current: Current { first_line: 1, ..Current::default() },
            gave_up: false,
            with_aliases: 0,
        }
    }

    /// Takes the next bytes, and gives the documents that they complete.
    pub(crate) fn push(&mut self, bytes: &[u8]) -> Vec<Chunk> {
        self.feed(bytes, false)
    }

    pub(crate) fn finish(mut self) -> Vec<Chunk> {
        let mut chunks = self.feed(&[], true);
        chunks.extend(self.cut());
        chunks
    }

    /// Whether further bytes are ignored, because an oversized document does not seem to end.
    pub(crate) fn gave_up(&self) -> bool {
        self.gave_up
    }

    fn feed(&mut self, bytes: &[u8], last: bool) -> Vec<Chunk> {
        let mut block = self.transcoder.push(bytes, last);
        if !self.held.is_empty() {
            block = [&std::mem::take(&mut self.held), &*block].concat().into();
        }
        let (mut rest, mut chunks) = (&*block, Vec::new());
        while !rest.is_empty() && !self.gave_up {
            if !self.inside_line {
                rest = self.take_indented_lines(rest);
            }
            let (mut text, after) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
            let head_is_cut = after.is_empty() && !self.inside_line && text.len() < LINE_HEAD;
            if !last && (head_is_cut || after == b"\r") {
                self.held = rest.to_vec();
                break;
            }
            if !self.inside_line {
                // Files joined with `cat` keep their byte order marks.
                text = text.strip_prefix(BOM).unwrap_or(text);
                chunks.extend(self.start_line(text));
            }
            self.append(text);
            self.inside_line = after.is_empty();
            if !after.is_empty() {
                self.append(b"\n");
                self.line += 1;
            }
            rest = after.strip_prefix(b"\r\n").or(after.get(1..)).unwrap_or_default();
        }
        chunks
    }

    /// Most lines are indented, and so cannot start a document. Gives what follows them, which is never empty.
    fn take_indented_lines<'b>(&mut self, block: &'b [u8]) -> &'b [u8] {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', block) {
            if block[start] != b' ' || block[end] == b'\r' || end + 1 == block.len() {
                break;
            }
            start = end + 1;
            self.line += 1;
        }
        self.append(&block[..start]);
        &block[start..]
    }

    /// Ends the current document if this line starts another.
    fn start_line(&mut self, line: &[u8]) -> Option<Chunk> {
        let before = self.current.seen;
        let (starts_document, seen) = match line {
            [b'-', b'-', b'-'] | [b'-', b'-', b'-', b' ' | b'\t' | b'#', ..] => {
                (before != Seen::Directive, Seen::Nothing)
            }
            [b'.', b'.', b'.'] | [b'.', b'.', b'.', b' ' | b'\t', ..] => (false, Seen::EndMarker),
            [b'%', b'Y', b'A', b'M', b'L', b' ', ..] | [b'%', b'T', b'A', b'G', b' ', ..] => {
                (before != Seen::Directive, Seen::Directive)
            }
            [] | [b' ' | b'\t' | b'#', ..] => return None,
            [b'{', second @ ..] if !second.starts_with(b"{") => match before {
                Seen::JsonObject => (!self.awaits_json_value(), Seen::JsonObject),
                Seen::Nothing | Seen::EndMarker => (before == Seen::EndMarker, Seen::JsonObject),
                Seen::Directive | Seen::Content => (false, Seen::Content),
            },
            _ if before == Seen::JsonObject => return None,
            _ => (before == Seen::EndMarker, Seen::Content),
        };
        let finished = if starts_document { self.cut() } else { None };
        self.current.seen = seen;
        self.current.has_lone_directive |= before == Seen::Nothing && seen == Seen::Directive;
        self.current.after_end_marker |=
            before == Seen::EndMarker && matches!(seen, Seen::Content | Seen::JsonObject);
        finished
    }

    fn awaits_json_value(&self) -> bool {
        matches!(self.current.bytes.trim_ascii_end().last(), Some(b'[' | b',' | b':'))
    }

    fn append(&mut self, text: &[u8]) {
        let (current, limit) = (&mut self.current, self.limits.max_document_bytes);
        current.size = current.size.saturating_add(text.len());
        if current.size > limit {
            current.bytes = Vec::new();
            self.gave_up = current.size - limit > MOST_BYTES_SKIPPED;
            return;
        }
        if current.size > current.bytes.capacity() {
            // Plain doubling could take twice the limit.
            let capacity = current.size.max(256).saturating_mul(2).min(limit);
            current.bytes.reserve_exact(capacity - current.bytes.len());
        }
        current.bytes.extend_from_slice(text);
    }

    fn cut(&mut self) -> Option<Chunk> {
        let done =
            std::mem::replace(&mut self.current, Current { first_line: self.line, ..Current::default() });
        self.with_aliases +=
            usize::from(b"&*".iter().all(|mark| memchr::memchr(*mark, &done.bytes).is_some()));
        let limits = self.limits.with_share_of_aliases(self.with_aliases);
        if let Some(name) = Source::template_of(&done.bytes) {
            self.crd_file = name.contains("/crds/").then(|| name.into());
        }
        let content = match done.size {
            0 => return None,
            size if size > self.limits.max_document_bytes => Content::Oversized { rest_unread: self.gave_up },
            _ => Content::Bytes(done.bytes),
        };
        Some(Chunk {
            content,
            file: self.file.clone(),
            crd_file: self.crd_file.clone(),
            first_line: done.first_line,
            after_end_marker: done.after_end_marker,
            has_lone_directive: done.has_lone_directive,
            limits,
        })
    }
}
