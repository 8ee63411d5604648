//! Fits the printed values into the YAML around them.
//!
//! A document is first read with a placeholder for each value, which shows where each stands. Then the values are
//! written in, and it is read again: it must have the same nodes, and each value must be there as it was given.

mod blocks;
mod edit;
mod indented;
mod outline;
mod plain;

use super::convert::NULL_AS_TEXT;
use super::output::{Kind, Piece};
use crate::yaml::{Form, Part, layout};
use edit::Edit;
pub(super) use outline::is_punctuation;
use outline::{Outline, PLACEHOLDER, Slot};

/// A value that cannot stand where it is printed.
#[derive(Clone, Copy)]
pub(super) struct Misfit {
    pub(super) site: usize,
    pub(super) place: Place,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    UnquotedText,
    Quotes,
    BlockScalar,
    /// A comment, an anchor or a tag.
    OutsideScalars,
    BrokenYaml,
    /// Anywhere but as a whole value, for a null.
    TextAroundNull,
    /// An indented string that may be meant as YAML or as text.
    YamlOrText,
    UnalignedYaml,
}

impl Place {
    pub(super) fn message(self) -> &'static str {
        match self {
            Self::UnquotedText => "this value would change the unquoted text that it is a part of",
            Self::Quotes => "this value cannot be escaped here",
            Self::BlockScalar => {
                "this value would not be read back as it is from this block or tagged scalar"
            }
            Self::OutsideScalars => "this value would break out of the comment, anchor or tag that it is in",
            Self::BrokenYaml => "this value cannot be placed, because the text around it is not valid YAML",
            Self::TextAroundNull => NULL_AS_TEXT,
            Self::YamlOrText => "this string looks like a map or a list, but YAML might drop a part of it",
            Self::UnalignedYaml => {
                "the lines of this map or list would not be indented as far as its first line"
            }
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::UnquotedText => {
                "put double quotes around the whole scalar, or add `| safe` if the value is YAML"
            }
            Self::Quotes => "print it as a whole scalar, with no quotes around it",
            Self::BlockScalar => {
                "print it as a whole scalar, or give `| indent(n)` the margin of its first line"
            }
            Self::OutsideScalars => "add `| quote` to keep it on one line",
            Self::BrokenYaml => {
                "correct the template, or add `| safe` if the value is itself a piece of YAML"
            }
            Self::TextAroundNull => {
                "give it a fallback with `| default('...', true)`, or test it with `is none`"
            }
            Self::YamlOrText => "add `| safe` if it is YAML, or remove `indent` if it is text",
            Self::UnalignedYaml => "give `| indent(n)` the indentation of the first line",
        }
    }
}

/// The text of the pieces, in which YAML reads each value as it was given. JSON gets quotes around every string.
pub(super) fn place(pieces: &[Piece], is_json: bool) -> Result<String, Misfit> {
    let Outline { text, slots, .. } = Outline::of(pieces)?;
    let (mut placed, mut rest, mut start) = (String::with_capacity(text.len()), slots.as_slice(), 0);
    for document in documents(&text) {
        let (inside, later) =
            rest.split_at(rest.partition_point(|slot| slot.span.start < start + document.len()));
        let inside: Vec<_> = inside.iter().map(|slot| slot.moved_back(start)).collect();
        placed += &if inside.is_empty() { document.to_owned() } else { fill(document, &inside, is_json)? };
        (rest, start) = (later, start + document.len());
    }
    Ok(placed)
}

/// Cuts a stream where the loader does: before `---` and directives, and between JSON objects.
fn documents(text: &str) -> Vec<&str> {
    let (mut documents, mut start, mut end, mut ends_in_brace) = (Vec::new(), 0, 0, false);
    for line in text.split_inclusive('\n') {
        let is_separator = line
            .strip_prefix("---")
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n', '#']));
        let is_directive = line.starts_with("%YAML ") || line.starts_with("%TAG ");
        let is_next_object = line.starts_with('{') && ends_in_brace && text[start..].starts_with('{');
        if end > start && (is_separator || is_directive || is_next_object) {
            documents.push(&text[std::mem::replace(&mut start, end)..end]);
        }
        ends_in_brace = line.trim_end().chars().next_back().map_or(ends_in_brace, |last| last == '}');
        end += line.len();
    }
    documents.push(&text[start..]);
    documents
}

fn fill(document: &str, slots: &[Slot], is_json: bool) -> Result<String, Misfit> {
    let Some(parts) = layout(document) else {
        // An empty string that is no whole value prints nothing, so it may stand where a placeholder may not.
        return match without_empty_strings(document, slots, |slot| !slot.stands_alone(document)) {
            Some((document, slots)) => fill(&document, &slots, is_json),
            None => fill_broken(document, slots),
        };
    };
    // There, an empty string may leave a blank line, which is folded or chomped as the template's own would be.
    if let Some((shorter, slots)) =
        without_empty_strings(document, slots, |slot| is_among_lines(document, &parts, slot))
        && let Some(found) = layout(&shorter).filter(|found| has_same_words(&parts, found))
    {
        return fill_parts(&shorter, &found, &slots, is_json);
    }
    fill_parts(document, &parts, slots, is_json)
}

fn fill_parts(document: &str, parts: &[Part], slots: &[Slot], is_json: bool) -> Result<String, Misfit> {
    let body = document.strip_prefix("---").unwrap_or(document).trim_start();
    let starts_as_json =
        body.starts_with(['{', '[']) && body.trim_start_matches(['{', '[', ' ', '\t', '\n']).starts_with('"');
    let edits = edit::plan(document, parts, slots, is_json || starts_as_json)?;
    let checked: Vec<_> = edits.iter().filter(|edit| edit.needs_check()).collect();
    if !checked.is_empty() && !holds(document, parts, &checked) {
        // Bisects for the edit with which the document first goes wrong.
        let counts: Vec<_> = (1..checked.len()).collect();
        let sound = counts.partition_point(|count| holds(document, parts, &checked[..*count]));
        return Err(checked[sound].blame);
    }
    Ok(edit::apply(document, edits.iter().map(|edit| (&edit.span, edit.written.as_str()))))
}

/// Whether the document, with these edits, is read as they intend.
fn holds(document: &str, parts: &[Part], edits: &[&Edit]) -> bool {
    let edited = edit::apply(document, edits.iter().map(|edit| (&edit.span, edit.written.as_str())));
    let Some(found) = layout(&edited).filter(|found| found.len() == parts.len()) else { return false };
    let mut expectations = edits.iter().filter_map(|edit| edit.expectation()).peekable();
    documents(&edited).len() == 1
        && parts.iter().zip(&found).enumerate().all(|(index, (before, after))| {
            match expectations.next_if(|expected| expected.part == index) {
                Some(expected) => expected.is_met_by(after),
                None => before.form == after.form && before.text == after.text,
            }
        })
}

/// Whether a slot is in a block scalar, or in unquoted text of several lines.
fn is_among_lines(document: &str, parts: &[Part], slot: &Slot) -> bool {
    let started = &parts[..parts.partition_point(|part| part.span.start <= slot.span.start)];
    started.last().filter(|part| slot.span.start < part.span.end).is_some_and(|part| match part.form {
        Form::Plain => document.get(part.span.clone()).is_some_and(|source| source.contains('\n')),
        form => form == Form::Verbatim,
    })
}

fn has_same_words(before: &[Part], after: &[Part]) -> bool {
    let words = |part: &Part| {
        (part.form, part.text.replace(PLACEHOLDER, "").split_ascii_whitespace().collect::<String>())
    };
    before.iter().map(words).eq(after.iter().map(words))
}

fn without_empty_strings<'a>(
    document: &str,
    slots: &[Slot<'a>],
    may_go: impl Fn(&Slot) -> bool,
) -> Option<(String, Vec<Slot<'a>>)> {
    let (mut dropped, mut kept, mut removed_bytes) = (Vec::new(), Vec::new(), 0);
    for slot in slots {
        if slot.value.text.is_empty() && may_go(slot) {
            dropped.push((&slot.span, ""));
            removed_bytes += slot.span.len();
        } else {
            kept.push(slot.moved_back(removed_bytes));
        }
    }
    (removed_bytes > 0).then(|| (edit::apply(document, dropped), kept))
}

/// Nothing tells where a value stands in text that is no YAML, so only strings that are harmless anywhere pass.
fn fill_broken(document: &str, slots: &[Slot]) -> Result<String, Misfit> {
    for slot @ Slot { value, .. } in slots {
        let refuse = |place| Err(Misfit { site: value.site, place });
        match value.kind {
            Kind::Null if !slot.stands_alone(document) => {
                return refuse(Place::TextAroundNull);
            }
            Kind::Indented { .. } if value.text.contains('\n') => return refuse(Place::BlockScalar),
            _ if value.is_text() && !plain::is_harmless(&value.text) => return refuse(Place::BrokenYaml),
            _ => {}
        }
    }
    let filled = edit::apply(document, slots.iter().map(|slot| (&slot.span, slot.value.text.as_str())));
    // If the strings make YAML of it, they are a part of its structure.
    match slots.iter().find(|slot| slot.value.is_text()) {
        Some(slot) if layout(&filled).is_some() => {
            Err(Misfit { site: slot.value.site, place: Place::BrokenYaml })
        }
        _ => Ok(filled),
    }
}
