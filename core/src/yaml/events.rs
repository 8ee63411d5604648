//! Records the YAML parser's events on a tape.

use std::collections::BTreeMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span, Tag, options};

use super::limits::Limits;
use super::scalar::Typing;
use super::syntax_error::explain;
use super::tape::{Fault, Tape};

pub(super) fn record<'a>(text: &'a str, limits: &Limits, tape: &mut Tape<'a>) -> Result<(), Fault> {
    refuse_control_characters(text)?;
    let options = options! {
        bom_inside_document_as_content: true,
        flow_nesting_limit: limits.depth() + 1,
        block_nesting_limit: limits.depth() + 1,
    };
    let mut anchors = BTreeMap::new();
    for next in Parser::new_from_str_with_options(text, options) {
        let (event, span) = next.map_err(|error| explain(&error, limits))?;
        let (span, index) = (bytes_of(&span), tape.nodes().len());
        let anchor = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let omitted = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                let typing = typing_of(matches!(style, ScalarStyle::Plain { .. }), tag.as_deref());
                let start = span.start;
                if omitted {
                    tape.scalar("".into(), typing, start..start)
                } else {
                    tape.scalar(value, typing, span)
                }
                anchor_id
            }
            Event::SequenceStart { anchor_id, .. } => tape.open_list(span.start).map(|()| anchor_id)?,
            Event::MappingStart { anchor_id, .. } => tape.open_map(span.start).map(|()| anchor_id)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let is_bracket = matches!(text.as_bytes().get(span.clone()), Some([b']' | b'}', ..]));
                tape.close(is_bracket.then_some(span.start + 1));
                continue;
            }
            Event::Alias { anchor_id, .. } => {
                let unknown = || Fault::syntax("this alias refers to no anchor", span.clone());
                tape.alias(*anchors.get(&anchor_id).ok_or_else(unknown)?, span)?;
                continue;
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, index);
        }
    }
    tape.check_expansion(text.len())
}

fn bytes_of(span: &Span) -> Range<usize> {
    span.byte_range().unwrap_or_default()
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

fn refuse_control_characters(text: &str) -> Result<(), Fault> {
    // No early exit, so that the common case runs many bytes at a time.
    let is_plain_ascii =
        text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\n' | b'\t'));
    let is_refused = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t' | '\u{85}')) || matches!(c, '\u{FFFE}' | '\u{FFFF}')
    };
    match if is_plain_ascii { None } else { text.find(is_refused) } {
        None => Ok(()),
        Some(at) => Err(Fault::syntax("control characters are not allowed", at..at).with_help(
            "write it as an escape in double quotes, such as \"\\u001b\"; text must be UTF-8 or UTF-16",
        )),
    }
}
