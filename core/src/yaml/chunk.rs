//! Parses the text between two document separators.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::limits::Limits;
use super::spans::Spans;
use super::syntax_error::find_cause;
use super::tape::{Kind, Tape, TextError};
use super::{build, events, joined, json, line_breaks};
use crate::diagnostic::{Code, ColumnUnit, Diagnostic, Location, Position, Source};
use crate::object::LazyValue;

/// The text of one document or, in JSON, of the few on one line.
pub(crate) struct Chunk {
    pub(super) content: Content,
    pub(super) file: Option<Arc<str>>,
    pub(super) crd_file: Option<Arc<str>>,
    pub(super) start: Position,
    /// Set for an item that was cut out of a List: the kind that the List gives to its items, which may be empty.
    pub(super) item_kind: Option<Arc<str>>,
    pub(super) after_end_marker: bool,
    /// kubectl cuts at `---`, and then finds a directive with no document.
    pub(super) has_lone_directive: bool,
    pub(super) limits: Limits,
}

pub(super) enum Content {
    Bytes(Vec<u8>),
    Oversized {
        rest_unread: bool,
    },
    /// It is within the limit, but there was no memory for its text.
    NoMemory,
}

pub(crate) struct Document {
    pub(crate) value: LazyValue,
    pub(crate) origin: Arc<Origin>,
    /// Among them is an error for each object that runs into another. Plain [`super::read`] ignores them all.
    pub(crate) warnings: Vec<Diagnostic>,
}

/// Where a document came from. Few are ever asked for a position, so the text is parsed again for that.
pub(crate) struct Origin {
    pub(crate) source: Arc<Source>,
    pub(crate) start: usize,
    limits: Limits,
    spans: OnceLock<Option<Spans>>,
}

impl Origin {
    pub(crate) fn spans(&self) -> Option<&Spans> {
        let parse_again = || {
            let (tape, _) = record(&self.source.text, &self.limits);
            let root = tape.roots().find(|root| tape.nodes()[*root].span.start == self.start)?;
            Some(Spans::of(&tape, root, None))
        };
        self.spans.get_or_init(parse_again).as_ref()
    }

    /// A copy whose positions are freed with it. Where objects share a document, they share its positions too.
    pub(crate) fn for_one_use(self: &Arc<Self>) -> Arc<Self> {
        if Arc::strong_count(self) > 1 || self.spans.get().is_some() {
            return Arc::clone(self);
        }
        Arc::new(Self { source: Arc::clone(&self.source), spans: OnceLock::new(), ..**self })
    }
}

impl Chunk {
    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.content {
            Content::Bytes(bytes) => bytes,
            Content::Oversized { .. } | Content::NoMemory => &[],
        }
    }

    /// A finding about the document as a whole.
    pub(crate) fn place(&self, finding: Diagnostic) -> Diagnostic {
        let Position { line, column } = self.start;
        let file = self.file.as_deref().map(str::to_owned);
        Diagnostic { file, line: Some(line), column: Some(column), ..finding }
    }

    /// The documents that are not empty, or what is wrong with them.
    pub(crate) fn parse(mut self, unit: ColumnUnit) -> Vec<Result<Document, Box<Diagnostic>>> {
        let (text, has_invalid_bytes) = match &mut self.content {
            Content::Bytes(bytes) => decode(std::mem::take(bytes)),
            Content::Oversized { .. } | Content::NoMemory => (String::new(), false),
        };
        let mut source = Source::new(self.file.clone(), text, self.start.line, unit);
        source.start = self.start;
        source.crd_file = self.crd_file.take();
        source.item_kind = self.item_kind.take();
        let source = Arc::new(source);
        #[cfg(feature = "fast-yaml")]
        if let Some((value, start)) =
            super::fast::read(&source.text, &self.limits).filter(|_| !has_invalid_bytes)
        {
            return vec![Ok(self.document(value.into(), start, None, &source))];
        }
        let (tape, mut outcome) = record(&source.text, &self.limits);
        if let Content::Oversized { rest_unread } = self.content {
            outcome = Err(self.too_large(rest_unread));
        } else if let Content::NoMemory = self.content {
            let message = "this document is larger than the limit on this process's memory";
            outcome = Err(TextError::new(Code::LimitExceeded, message, 0..0));
        } else if has_invalid_bytes {
            outcome = refuse_invalid_bytes(&source.text, &tape, outcome);
        }
        let refuse =
            |fault| Box::new(report(Diagnostic::error, find_cause(fault, &source.text, &tape), &source));
        if let Err(fault) = outcome {
            return vec![Err(refuse(fault))];
        }
        let several = tape.roots().nth(1).is_some();
        let documents =
            tape.roots().map(|root| self.document_on(&tape, root, &source, several).map_err(refuse));
        documents.filter(|document| !document.as_ref().is_ok_and(|it| it.value.get().is_null())).collect()
    }

    fn document_on(
        &self,
        tape: &Tape,
        root: usize,
        source: &Arc<Source>,
        several: bool,
    ) -> Result<Document, TextError> {
        let (value, overwrites) = build::document(tape, root)?;
        let is_item = source.item_kind.is_some();
        let joined = if overwrites.is_empty() { Vec::new() } else { joined::find(tape, root, is_item) };
        // Parsing the shared text again for each of its documents would take quadratic time.
        let spans = several.then(|| Spans::of(tape, root, None));
        let mut document = self.document(value.into(), tape.nodes()[root].span.start, spans, source);
        for (faults, make) in [(overwrites, Diagnostic::warning as Make), (joined, Diagnostic::error)] {
            let findings =
                faults.into_iter().map(|(path, fault)| report(make, fault, source).with_path(path));
            document.warnings.extend(findings);
        }
        Ok(document)
    }

    fn document(
        &self,
        value: LazyValue,
        start: usize,
        spans: Option<Spans>,
        source: &Arc<Source>,
    ) -> Document {
        let misread =
            self.separator_fault(&source.text, start).map(|fault| report(Diagnostic::warning, fault, source));
        let spans = spans.map_or_else(OnceLock::new, |spans| Some(spans).into());
        let origin = Arc::new(Origin { source: Arc::clone(source), start, limits: self.limits, spans });
        Document { value, origin, warnings: misread.into_iter().collect() }
    }

    fn separator_fault(&self, text: &str, start: usize) -> Option<TextError> {
        let (message, help) = if self.after_end_marker {
            ("kubectl silently drops a document that follows `...`", "put a `---` line before it")
        } else if text.starts_with("---") && !text.bytes().take(start).any(|byte| byte == b'\n') {
            ("kubectl refuses a document that starts on the `---` line", "start it on the next line")
        } else if self.has_lone_directive {
            ("kubectl refuses a `%` directive here", "remove it")
        } else {
            return None;
        };
        Some(TextError::new(Code::DocumentSeparator, message, start..start).with_help(help))
    }

    fn too_large(&self, rest_unread: bool) -> TextError {
        let limit = self.limits.max_document_bytes;
        let rest = if rest_unread { "; the rest of the input was not read" } else { "" };
        let message =
            format!("this document is larger than the limit of {limit} bytes (`max_document_bytes`){rest}");
        TextError::new(Code::LimitExceeded, message, 0..0)
    }
}

type Make = fn(Code, String) -> Diagnostic;

fn report(make: Make, fault: TextError, source: &Arc<Source>) -> Diagnostic {
    let diagnostic = make(fault.code, fault.message).at(Location::new(source, fault.span));
    Diagnostic { help: fault.help.map(str::to_owned), ..diagnostic }
}

/// The text as kubectl's line reader passes it on, and whether any byte had to be replaced.
fn decode(bytes: Vec<u8>) -> (String, bool) {
    let (mut text, replaced) = match String::from_utf8(bytes) {
        Ok(text) => (text, false),
        Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), true),
    };
    if text.starts_with("---#") {
        text.insert(3, ' ');
    }
    if !text.ends_with('\n') {
        text.reserve_exact(1);
        text.push('\n');
    }
    (text, replaced)
}

/// A byte of another encoding is harmless in a comment; in a value, a character would be lost.
fn refuse_invalid_bytes(text: &str, tape: &Tape, outcome: Result<(), TextError>) -> Result<(), TextError> {
    let find_in =
        |span: &Range<usize>| Some(span.start + text.get(span.clone())?.find(char::REPLACEMENT_CHARACTER)?);
    let mut scalars = tape.nodes().iter().filter(|node| matches!(node.kind, Kind::Scalar(..)));
    let in_binary_file = || if text.contains('\0') { find_in(&(0..text.len())) } else { None };
    match scalars.find_map(|node| find_in(&node.span)).or_else(in_binary_file) {
        Some(at) => Err(TextError::new(Code::Encoding, "this is neither UTF-8 nor UTF-16 text", at..at)
            .with_help("save the file as UTF-8")),
        None => outcome,
    }
}

/// Reads the text as JSON if it is JSON, else as YAML. After a fault, the tape holds what came before it.
pub(super) fn record<'a>(text: &'a str, limits: &Limits) -> (Tape<'a>, Result<(), TextError>) {
    let body = text.strip_prefix("---\n").unwrap_or(text).trim_start_matches([' ', '\t', '\n']);
    let mut as_json = None;
    if body.starts_with(['{', '[']) {
        let mut tape = Tape::new(*limits);
        match json::record(text, text.len() - body.len(), &mut tape) {
            Ok(()) => {
                // After a separator, kubectl reads JSON as YAML.
                let outcome = if text.starts_with("---") { line_breaks::check(text, &tape) } else { Ok(()) };
                return (tape, outcome);
            }
            Err(fault) => as_json = Some((tape, Err(fault))),
        }
    }
    let mut tape = Tape::new(*limits);
    let outcome = events::record(text, limits, &mut tape);
    let meant_as_json = || body.trim_start_matches(['{', '[', ' ', '\t', '\n']).starts_with('"');
    as_json.filter(|_| outcome.is_err() && meant_as_json()).unwrap_or((tape, outcome))
}

/// For tests: whether the event parser gives what the fast reader gives, or `None` if that one declines the text.
#[cfg(feature = "fast-yaml")]
pub fn readers_agree(text: &str, limits: &Limits) -> Option<bool> {
    let (fast, start) = super::fast::read(text, limits).map(|(packed, start)| (packed.unpack(), start))?;
    let (tape, outcome) = record(text, limits);
    let is_one_document = outcome.is_ok() && tape.roots().count() == 1 && tape.nodes()[0].span.start == start;
    // As text, since maps with their keys in another order are equal.
    let is_same = |(value, warnings): (serde_json::Value, Vec<_>)| {
        warnings.is_empty() && format!("{value}") == format!("{fast}")
    };
    Some(is_one_document && build::document(&tape, 0).is_ok_and(is_same))
}
