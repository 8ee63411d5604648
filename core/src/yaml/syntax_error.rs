//! Puts syntax errors in the words of someone who writes manifests.

use granit_parser::{ErrorKind, ScanError};

use super::limits::Limits;
use super::scalar::Typing;
use super::tape::{Kind, Tape, TextError};
use crate::diagnostic::Code;

const QUOTE_IT: &str = "if the value is text, put it in quotes";

pub(super) fn explain(error: &ScanError, limits: &Limits) -> TextError {
    let at = error.marker().byte_offset().unwrap_or_default();
    let fault = |message: &str| TextError::syntax(message, at..at);
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => TextError::new(Code::LimitExceeded, limits.too_deep(), at..at),
        // The parser's own words would show a character of the value.
        ErrorKind::UnexpectedCharacter { .. } => {
            fault("a value cannot start with this character").with_help(QUOTE_IT)
        }
        ErrorKind::UnknownAnchor => fault("this alias refers to no anchor").with_help(QUOTE_IT),
        ErrorKind::MappingValueNotAllowed => fault("a `:` is not allowed here")
            .with_help("check this line's indentation; if a value holds `: `, put it in quotes"),
        ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
            fault("this does not continue the map or list above").with_help("line it up with its siblings")
        }
        ErrorKind::SimpleKeyExpected => fault("expected a key, followed by `:` and a space"),
        ErrorKind::TabNotAllowed | ErrorKind::TabInBlockIndentation | ErrorKind::TabInIndentation => {
            tab_in_indentation(at)
        }
        _ => fault(&error.info()),
    }
}

pub(super) fn tab_in_indentation(at: usize) -> TextError {
    TextError::syntax("a tab cannot be used for indentation", at..at).with_help("indent with spaces")
}

/// Replaces a syntax error by its likely cause, where the text is not plain YAML to begin with.
pub(super) fn find_cause(fault: TextError, text: &str, tape: &Tape) -> TextError {
    if fault.code != Code::Syntax {
        return fault;
    }
    template_action(&fault, text, tape).or_else(|| pasted_debris(&fault, text)).unwrap_or(fault)
}

/// What comes along from web pages and editors, on the fault's line or the one before.
fn pasted_debris(fault: &TextError, text: &str) -> Option<TextError> {
    let line_start =
        |at: usize| text[..text.floor_char_boundary(at)].rfind('\n').map_or(0, |newline| newline + 1);
    let mut start = line_start(line_start(fault.span.start).saturating_sub(1));
    for line in text[start..].split_inclusive('\n').take(2) {
        let content = line.trim_start_matches(' ');
        let at = start + line.len() - content.len();
        let found = if content.starts_with("```") {
            Some(("a Markdown code fence is not YAML", at))
        } else if content.starts_with("//") || content.starts_with("/*") {
            Some(("neither JSON nor YAML has this kind of comment", at))
        } else {
            let after_colon = || content.find(":\u{A0}").map(|colon| at + colon + 1);
            let no_break = content.starts_with('\u{A0}').then_some(at).or_else(after_colon);
            no_break.map(|at| ("this is a no-break space, where YAML needs a plain one", at))
        };
        if let Some((message, at)) = found {
            return Some(TextError::syntax(message, at..at));
        }
        start += line.len();
    }
    None
}

/// A template action that stands outside any quoted text, at or before the fault.
fn template_action(fault: &TextError, text: &str, tape: &Tape) -> Option<TextError> {
    let quoted = tape.nodes().iter().filter(|node| matches!(node.kind, Kind::Scalar(_, Typing::Text)));
    let mut quoted = quoted.map(|node| &node.span).peekable();
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        if line_start > fault.span.start {
            break;
        }
        if let Some((before, inside)) = line.split_once("{{") {
            let start = line_start + before.len();
            while quoted.next_if(|span| span.end <= start).is_some() {}
            let is_quoted = quoted.peek().is_some_and(|span| span.contains(&start));
            let is_action = inside.contains("}}") || inside.starts_with(['-', '/']);
            if is_action && !is_quoted && !before.contains('#') {
                let length = inside.find("}}").map_or(2, |end| end + 4);
                return Some(
                    TextError::new(
                        Code::UnrenderedTemplate,
                        "this is an unrendered template",
                        start..start + length,
                    )
                    .with_help("render it first, for example with `helm template`, and pass on the output"),
                );
            }
        }
        line_start += line.len();
    }
    None
}
