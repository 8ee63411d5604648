//! Records the YAML parser's events on a tape.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag, options};

use super::leniency::Repaired;
use super::limits::Limits;
use super::scalar::Typing;
use super::syntax_error::{explain, tab_in_indentation};
use super::tape::{Tape, TextError};
use super::{brackets, line_breaks};

pub(super) fn record<'a>(text: &'a str, limits: &Limits, tape: &mut Tape<'a>) -> Result<(), TextError> {
    refuse_control_characters(text)?;
    let mut repaired = Repaired::default();
    let error = record_events(text, limits, tape, &mut repaired.colons, |scalar, _| scalar)?;
    if error.is_some() || !repaired.colons.is_empty() {
        let next_error = |text: &str| parser(text, limits).find_map(Result::err);
        repaired.make(text, error, next_error).map_err(|error| explain(&error, limits))?;
        *tape = Tape::new(*limits);
        let mut missed = Vec::new();
        let error = record_events(&repaired.text, limits, tape, &mut missed, |scalar, at| {
            repaired.restore(&scalar, at).into()
        })?;
        if let Some(tab) = repaired.stray_tab(tape) {
            return Err(tab_in_indentation(tab));
        }
        error.map_or(Ok(()), |error| Err(explain(&error, limits)))?;
        if let Some(span) = missed.pop() {
            return Err(TextError::syntax("text that ends in `:` needs quotes here", span));
        }
    }
    line_breaks::check(text, tape)?;
    tape.check_expansion(text.len())
}

fn parser<'a>(text: &'a str, limits: &Limits) -> Parser<'a, StrInput<'a>> {
    let options = options! {
        bom_inside_document_as_content: true,
        emit_anchor_events: true,
        flow_nesting_limit: limits.depth() + 1,
        block_nesting_limit: limits.depth() + 1,
    };
    Parser::new_from_str_with_options(text, options)
}

/// Gives the parser's own error, if it stops at one. `keep` makes a scalar's text last as long as the tape.
/// `colons` gets the scalars that kubectl would end with a colon, each from its start up to that colon.
fn record_events<'text, 'a>(
    text: &'text str,
    limits: &Limits,
    tape: &mut Tape<'a>,
    colons: &mut Vec<Range<usize>>,
    keep: impl Fn(Cow<'text, str>, usize) -> Cow<'a, str>,
) -> Result<Option<ScanError>, TextError> {
    let (mut anchors, mut in_brackets) = (HashMap::new(), 0usize);
    for next in parser(text, limits) {
        let (event, span) = match next {
            Ok((event, span)) => (event, span.byte_range().unwrap_or_default()),
            Err(error) => return Ok(Some(error)),
        };
        let (index, start) = (tape.nodes().len(), span.start);
        match &event {
            Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                in_brackets += usize::from(in_brackets > 0 || matches!(style, StructureStyle::Flow));
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                in_brackets = in_brackets.saturating_sub(1)
            }
            Event::Scalar { value, style: ScalarStyle::Plain { implicit: false, .. }, .. }
                if in_brackets > 0 =>
            {
                brackets::check_plain(value, &span)?;
                colons.extend(brackets::trailing_colon(text, span.end).map(|colon| start..colon));
            }
            Event::Anchor { name, .. } => check_anchor(name, text, &span)?,
            _ => {}
        }
        let anchor = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let typing = typing_of(matches!(style, ScalarStyle::Plain { .. }), tag.as_deref());
                match style {
                    ScalarStyle::Plain { implicit: true, .. } => tape.scalar("".into(), typing, start..start),
                    _ => tape.scalar(keep(value, start), typing, span),
                }
                anchor_id
            }
            Event::SequenceStart { anchor_id, .. } => tape.open_list(start).map(|()| anchor_id)?,
            Event::MappingStart { anchor_id, .. } => tape.open_map(start).map(|()| anchor_id)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let is_bracket = matches!(text.as_bytes().get(span), Some([b']' | b'}', ..]));
                tape.close(is_bracket.then_some(start + 1));
                continue;
            }
            Event::Alias { anchor_id, .. } => {
                let unknown = || TextError::syntax("this alias refers to no anchor", span.clone());
                tape.alias(*anchors.get(&anchor_id).ok_or_else(unknown)?, span)?;
                continue;
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, index);
        }
    }
    Ok(None)
}

/// kubectl ends a name at any other character, and then reads the rest as a value or refuses it.
/// An alias needs no check, since it has the name of an anchor.
fn check_anchor(name: &str, text: &str, span: &Range<usize>) -> Result<(), TextError> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    if is_word && !matches!(text.as_bytes().get(span.end), Some(b'[' | b'{')) {
        return Ok(());
    }
    Err(TextError::syntax(
        "kubectl takes only letters, digits, `-` and `_` in an anchor's name",
        span.clone(),
    )
    .with_help("rename the anchor; if the value is text, put it in quotes"))
}

fn typing_of(plain: bool, tag: Option<&Tag>) -> Typing {
    let Some(tag) = tag else { return if plain { Typing::Plain } else { Typing::Text } };
    match format!("{}{}", tag.handle(), tag.suffix()).strip_prefix("tag:yaml.org,2002:") {
        Some("null") => Typing::Null,
        Some("bool") => Typing::Bool,
        Some("int") => Typing::Int,
        Some("float") => Typing::Float,
        Some("binary") => Typing::Binary,
        Some("merge") => Typing::Plain,
        _ => Typing::Text,
    }
}

fn refuse_control_characters(text: &str) -> Result<(), TextError> {
    // No early exit, so that the common case runs many bytes at a time.
    let is_plain_ascii =
        text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    let is_refused = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t' | '\u{85}')) || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    };
    match if is_plain_ascii { None } else { text.find(is_refused) } {
        None => Ok(()),
        Some(at) => Err(TextError::syntax("control characters are not allowed", at..at).with_help(
            "write it as an escape in double quotes, such as \"\\u001b\"; text must be UTF-8 or UTF-16",
        )),
    }
}
