//! Go's `text/template`, with the functions that function-go-templating gives it.

mod calls;
mod evaluate;
mod parse;
mod parse_pipe;
mod run;
mod scan;
mod tree;

use std::time::Duration;

use serde_json::Value;

use super::library::Runtime;
use super::value::{Stop, Val};

/// The name under which the whole text can include itself.
const MAIN: &[u8] = b"manifests";

pub(in crate::render) struct Settings<'a> {
    pub(in crate::render) delimiters: (&'a str, &'a str),
    pub(in crate::render) missing_key: MissingKey,
    pub(in crate::render) now: Duration,
    pub(in crate::render) seed: u64,
}

/// What a key that a map lacks gives.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum MissingKey {
    Missing,
    Zero,
    Error,
}

pub(in crate::render) struct Failure {
    /// An offset in the template.
    pub(in crate::render) at: usize,
    pub(in crate::render) message: String,
    pub(in crate::render) help: Option<String>,
    pub(in crate::render) is_limit: bool,
}

impl Failure {
    fn new(at: usize, stop: Stop) -> Self {
        let is_limit = matches!(stop, Stop::Limit(_));
        let (Stop::Error(message) | Stop::Limit(message)) = stop;
        Self { at, message, help: None, is_limit }
    }
}

/// What a template wrote.
#[derive(Default)]
pub(in crate::render) struct Output {
    pub(in crate::render) text: Vec<u8>,
    marks: Vec<Mark>,
}

/// The start of a piece of output, and of the node that wrote it.
struct Mark {
    written: u32,
    at: u32,
    is_verbatim: bool,
}

impl Output {
    /// The offset in the template that wrote the byte at `offset`.
    pub(in crate::render) fn origin(&self, offset: usize) -> usize {
        let offset = offset.min(self.text.len().saturating_sub(1));
        let after = self.marks.partition_point(|mark| mark.written as usize <= offset);
        let Some(mark) = self.marks.get(after.wrapping_sub(1)) else { return 0 };
        mark.at as usize + if mark.is_verbatim { offset - mark.written as usize } else { 0 }
    }
}

pub(in crate::render) fn execute(text: &str, data: &Value, settings: &Settings) -> Result<Output, Failure> {
    let templates = parsed(text, settings.delimiters)?;
    let mut machine =
        run::Machine::new(&templates, Runtime::new(settings.now, settings.seed), settings.missing_key);
    match machine.template(MAIN, &Val::from_json(data)) {
        Ok(()) => Ok(machine.output),
        Err(stop) => Err(Failure::new(machine.at, stop)),
    }
}

/// A failure for each `include` or `template` of a name that `text` does not define. None if it cannot be parsed.
pub(in crate::render) fn undefined_calls(text: &str, delimiters: (&str, &str)) -> Vec<Failure> {
    parsed(text, delimiters).map(|templates| calls::undefined(&templates)).unwrap_or_default()
}

/// An empty delimiter stands for the usual one.
pub(in crate::render) fn or_usual<'a>((left, right): (&'a str, &'a str)) -> (&'a str, &'a str) {
    (if left.is_empty() { "{{" } else { left }, if right.is_empty() { "}}" } else { right })
}

fn parsed<'t>(text: &'t str, delimiters: (&'t str, &'t str)) -> Result<tree::Templates<'t>, Failure> {
    let (left, right) = or_usual(delimiters);
    parse::parse(scan::Scanner { text, at: 0, left, right })
}
