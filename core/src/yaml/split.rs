//! Cuts a stream into documents before any is parsed, as kubectl does. So a broken document spoils no
//! other, and a stream of any length needs the memory of one document.

use std::sync::Arc;

use super::chunk::{Chunk, Content};
use super::limits::Limits;
use super::transcode::Transcoder;
use crate::diagnostic::{Position, Source};

const BOM: &[u8] = "\u{FEFF}".as_bytes();
/// Enough of a line to tell what it is: a byte order mark and `%YAML `.
const LINE_HEAD: usize = 9;
/// How far past the size limit the next document is looked for, since the input may be endless.
const MOST_BYTES_SKIPPED: usize = 16 << 20;

/// Up to this size, one buffer collects every document, and each gets an exact copy.
const SMALL_DOCUMENT_BYTES: usize = 1 << 20;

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
    lacks_memory: bool,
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
                rest = self.take_ordinary_lines(rest);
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

    /// Most lines can neither start a document nor end one. Gives what follows them, which is never empty.
    fn take_ordinary_lines<'b>(&mut self, block: &'b [u8]) -> &'b [u8] {
        let has_content = self.current.seen == Seen::Content;
        let may_matter = |first: u8| {
            let may_be_marker = (first == b'-') | (first == b'.') | (first == b'%') | (first == BOM[0]);
            may_be_marker | (!has_content & (first != b' '))
        };
        if may_matter(block[0]) {
            return block;
        }
        let is_stop = |byte: u8, next: u8| (byte == b'\r') | ((byte == b'\n') & may_matter(next));
        // With no branch inside a stretch, the compiler looks at all its bytes at once.
        let stretches = block.as_chunks::<32>().0.iter().zip(block[1..].as_chunks::<32>().0);
        let is_clear = |(bytes, next): &(&[u8; 32], &[u8; 32])| {
            (0..32).fold(0, |stops, at| stops | u8::from(is_stop(bytes[at], next[at]))) == 0
        };
        let clear = 32 * stretches.take_while(is_clear).count();
        let stop = block[clear..].windows(2).position(|pair| is_stop(pair[0], pair[1]));
        let within = stop.map_or(block.len() - 1, |stop| clear + stop + 1);
        let (lines, rest) = block.split_at(memchr::memrchr(b'\n', &block[..within]).map_or(0, |end| end + 1));
        self.line += memchr::memchr_iter(b'\n', lines).count();
        self.append(lines);
        rest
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
        if current.size > current.bytes.capacity() && !current.lacks_memory {
            // Doubling a large buffer could take twice the limit.
            let more = (current.size / 8).max(current.size.clamp(4096, SMALL_DOCUMENT_BYTES));
            let capacity = current.size.saturating_add(more).min(limit);
            if current.bytes.try_reserve_exact(capacity - current.bytes.len()).is_err() {
                (current.bytes, current.lacks_memory) = (Vec::new(), true);
            }
        }
        if !current.lacks_memory {
            current.bytes.extend_from_slice(text);
        }
    }

    fn cut(&mut self) -> Option<Chunk> {
        let mut done =
            std::mem::replace(&mut self.current, Current { first_line: self.line, ..Current::default() });
        self.with_aliases += usize::from(Limits::may_have_aliases(&done.bytes));
        let limits = self.limits.with_share_of_aliases(self.with_aliases);
        if let Some(name) = Source::template_of(&done.bytes) {
            self.crd_file = name.contains("/crds/").then(|| name.into());
        }
        let content = match done.size {
            0 => return None,
            size if size > self.limits.max_document_bytes => Content::Oversized { rest_unread: self.gave_up },
            _ if done.lacks_memory => Content::NoMemory,
            1..SMALL_DOCUMENT_BYTES => {
                let copy = done.bytes.clone();
                done.bytes.clear();
                self.current.bytes = done.bytes;
                Content::Bytes(copy)
            }
            _ => {
                done.bytes.shrink_to_fit();
                Content::Bytes(done.bytes)
            }
        };
        Some(Chunk {
            content,
            file: self.file.clone(),
            crd_file: self.crd_file.clone(),
            start: Position { line: done.first_line, column: 1 },
            item_kind: None,
            after_end_marker: done.after_end_marker,
            has_lone_directive: done.has_lone_directive,
            limits,
        })
    }
}
