//! The output with a placeholder for each value.

use std::ops::Range;

use super::blocks::{Blocks, key_column, last_line, margin};
use super::{Misfit, indented};
use crate::template::output::{Kind, Piece, Printed};

/// A word that is text in every position. If a template has it too, the worst outcome is a refused value.
pub(super) const PLACEHOLDER: &str = "Qv7xKz";
/// How far back the start of an anchor's name is looked for.
const LONGEST_ANCHOR: usize = 128;

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub(super) text: String,
    pub(super) slots: Vec<Slot<'a>>,
    blocks: Blocks,
}

pub(super) struct Slot<'a> {
    /// Where the placeholder is.
    pub(super) span: Range<usize>,
    pub(super) value: &'a Printed,
}

impl Slot<'_> {
    pub(super) fn moved_back(&self, bytes: usize) -> Self {
        Self { span: self.span.start - bytes..self.span.end - bytes, value: self.value }
    }

    pub(super) fn stands_alone(&self, text: &str) -> bool {
        stands_alone(&text[..self.span.start], &text[self.span.end..])
    }
}

impl<'a> Outline<'a> {
    pub(super) fn of(pieces: &'a [Piece]) -> Result<Self, Misfit> {
        let mut outline = Self::default();
        outline.add(pieces, "\n")?;
        Ok(outline)
    }

    fn add(&mut self, pieces: &'a [Piece], after_all: &str) -> Result<(), Misfit> {
        for (position, piece) in pieces.iter().enumerate() {
            let after = match pieces.get(position + 1) {
                Some(Piece::Markup(text)) => text,
                Some(Piece::Value(_)) => PLACEHOLDER,
                None => after_all,
            };
            match piece {
                Piece::Value(Printed { kind: Kind::Joined { items, separator }, .. })
                    if is_between_items(&self.text, after, separator) =>
                {
                    self.add(items, after)?;
                }
                Piece::Value(value) if !self.is_syntax(value, after)? => {
                    let start = self.text.len();
                    self.text += PLACEHOLDER;
                    self.slots.push(Slot { span: start..self.text.len(), value });
                }
                _ => self.text += piece.text(),
            }
        }
        Ok(())
    }

    /// Whether a string is no value: indented YAML, the name of an anchor, or the template's own punctuation.
    fn is_syntax(&mut self, value: &Printed, after: &str) -> Result<bool, Misfit> {
        let text = value.text.as_str();
        Ok(match value.kind {
            Kind::Indented { may_be_yaml } => {
                (text.is_empty() || !self.blocks.holds_end_of(&self.text))
                    && indented::is_yaml(value, last_line(&self.text), may_be_yaml)?
            }
            Kind::Literal if is_punctuation(text) => match text.trim_ascii() {
                "[]" | "{}" => true,
                "\"\"" | "''" => stands_alone(&self.text, after),
                _ if text.is_empty() => has_entries_below(&self.text, after),
                _ => !stands_alone(&self.text, after),
            },
            _ => value.is_text() && self.is_in_anchor(text),
        })
    }

    /// An alias must have the name of its anchor, so a placeholder will not do.
    fn is_in_anchor(&self, text: &str) -> bool {
        let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let mut before = self.text.bytes().rev().take(LONGEST_ANCHOR).skip_while(is_of_name);
        !text.is_empty()
            && text.as_bytes().iter().all(is_of_name)
            && matches!((before.next(), before.next()), (Some(b'&' | b'*'), Some(b' ' | b'[' | b',')))
    }
}

/// Whether a literal may be meant as YAML's syntax.
pub(in crate::template) fn is_punctuation(text: &str) -> bool {
    matches!(text.trim_ascii(), "" | "," | "#" | "-" | "---" | "[]" | "{}" | "\"\"" | "''")
}

/// Whether `before` ends with a key whose list or map starts on a later line.
fn has_entries_below(before: &str, after: &str) -> bool {
    let is_content = |line: &&str| {
        !line.trim_ascii_start().starts_with('#') && (!line.ends_with('\n') || !line.trim_ascii().is_empty())
    };
    let mut lines = after.split_inclusive('\n');
    let ends_line = lines.next().is_some_and(|rest| !is_content(&rest));
    ends_line
        && before.trim_end_matches(' ').ends_with(':')
        && lines.find(is_content).is_some_and(|next| {
            let key = key_column(last_line(before));
            margin(next) > key || (margin(next) == key && key_column(next) > key)
        })
}

/// Whether what is between `before` and `after` looks like a whole key, value or item.
fn stands_alone(before: &str, after: &str) -> bool {
    let (head, tail) = (before.trim_end_matches([' ', '\t']), after.trim_start_matches([' ', '\t']));
    let starts_value = head.ends_with([':', '-']) && (head.len() < before.len() || head.ends_with("\":"));
    let ends_line = tail.starts_with('\n') || tail.is_empty() && after.is_empty() || after.starts_with(" #");
    let is_key = (tail.starts_with(": ") || tail.starts_with(":\n"))
        && (head.is_empty() || head.ends_with(['\n', '{', ',']) || starts_value);
    is_key
        || (starts_value && ends_line)
        || ((starts_value || head.ends_with(['[', ','])) && tail.starts_with([',', ']', '}']))
}

/// As in `[{{ names | join(', ') }}]` and `["{{ names | join('", "') }}"]`, and in `- {{ names | join('\n- ') }}`.
fn is_between_items(before: &str, after: &str, separator: &str) -> bool {
    if separator.starts_with('\n') {
        return separator.len() > 1 && before.ends_with(separator);
    }
    let unquoted = match separator.chars().find(|c| matches!(c, '"' | '\'')) {
        Some(quote) => before.strip_suffix(quote).zip(after.strip_prefix(quote)),
        None => Some((before, after)),
    };
    unquoted.is_some_and(|(before, after)| {
        before.trim_ascii_end().ends_with(['[', ',']) && after.trim_ascii_start().starts_with([']', ','])
    })
}
