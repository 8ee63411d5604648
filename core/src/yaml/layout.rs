//! How a document is written: each node with its place and its style. Templates fit their values in by it.

use std::ops::Range;

use super::chunk::record;
use super::limits::Limits;
use super::scalar::Typing;
use super::tape::{Kind, Tape};

/// One node. A collection is followed by what it holds.
pub(crate) struct Part {
    pub(crate) span: Range<usize>,
    pub(crate) form: Form,
    /// The text of a scalar, as it is read.
    pub(crate) text: String,
    pub(crate) is_in_brackets: bool,
    pub(crate) is_key: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A block scalar, or a plain one with a tag: it has no escapes, and its spelling gives it no type.
    Verbatim,
    /// With the position of the first part that is not inside.
    List(usize),
    Map(usize),
    /// With the position of the part that it refers to.
    Alias(usize),
}

impl Form {
    pub(crate) fn is_scalar(self) -> bool {
        !matches!(self, Self::List(_) | Self::Map(_) | Self::Alias(_))
    }
}

/// The nodes of one document in order, or `None` if it cannot be read. The spans hold for `text` as it is given.
pub(crate) fn layout(text: &str) -> Option<Vec<Part>> {
    let text = text.replace("\r\n", " \n").replace('\r', "\n") + if text.ends_with('\n') { "" } else { "\n" };
    let (tape, outcome) = record(&text, &Limits::default());
    outcome.ok()?;
    let mut parts = Vec::with_capacity(tape.nodes().len());
    tape.roots().for_each(|root| add(&mut parts, &tape, &text, root, (false, false)));
    Some(parts)
}

/// Recursion is bounded by the tape's depth limit.
fn add(
    parts: &mut Vec<Part>,
    tape: &Tape,
    source: &str,
    index: usize,
    (is_in_brackets, is_key): (bool, bool),
) {
    let node = &tape.nodes()[index];
    let written = source.get(node.span.clone()).unwrap_or_default();
    let (form, text) = match &node.kind {
        Kind::Scalar(text, typing) => (style(written, text, *typing), text.to_string()),
        Kind::List { end } => (Form::List(*end), String::new()),
        Kind::Map { end } => (Form::Map(*end), String::new()),
        Kind::Alias { target } => (Form::Alias(*target), String::new()),
    };
    parts.push(Part { span: node.span.clone(), form, text, is_in_brackets, is_key });
    let is_in_brackets = is_in_brackets || written.starts_with(['[', '{']);
    for (position, child) in tape.children(index).enumerate() {
        add(parts, tape, source, child, (is_in_brackets, matches!(form, Form::Map(_)) && position % 2 == 0));
    }
}

fn style(written: &str, read: &str, typing: Typing) -> Form {
    // The text of a block scalar may start with a quote too, but there the quote is kept.
    let keeps_first_line = || read.trim_start_matches('\n').starts_with(written.lines().next().unwrap_or(""));
    match written.chars().next() {
        Some('"') if !keeps_first_line() => Form::DoubleQuoted,
        Some('\'') if !keeps_first_line() => Form::SingleQuoted,
        _ if typing == Typing::Plain => Form::Plain,
        _ => Form::Verbatim,
    }
}
