//! The output with a placeholder for each value.

use std::ops::Range;

use crate::template::instrument::Site;
use crate::template::output::{Kind, Piece, Printed};

/// A word that is text in every position. If a template has it too, the worst outcome is a refused value.
pub(super) const PLACEHOLDER: &str = "Qv7xKz";
/// How far back the start of an anchor's name is looked for.
const LONGEST_ANCHOR: usize = 128;

#[derive(Default)]
pub(super) struct Outline<'a> {
    pub(super) text: String,
    pub(super) slots: Vec<Slot<'a>>,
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
    pub(super) fn of(pieces: &'a [Piece], sites: &[Site]) -> Self {
        let mut outline = Self::default();
        outline.add(pieces, sites, "\n");
        outline
    }

    fn add(&mut self, pieces: &'a [Piece], sites: &[Site], after_all: &str) {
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
                    self.add(items, sites, after);
                }
                Piece::Value(value) if !self.is_syntax(value, sites, after) => {
                    let start = self.text.len();
                    self.text += PLACEHOLDER;
                    self.slots.push(Slot { span: start..self.text.len(), value });
                }
                _ => self.text += piece.text(),
            }
        }
    }

    /// Whether a string is no value: the name of an anchor, or punctuation that the template spells out itself.
    fn is_syntax(&self, value: &Printed, sites: &[Site], after: &str) -> bool {
        let text = value.text.as_str();
        let is_blank = |text: &str| !text.is_empty() && text.trim_ascii().is_empty();
        // Blanks may be repeated, as in `' ' * n`.
        let is_own =
            |site: &Site| site.literals.iter().any(|own| own == text || (is_blank(own) && is_blank(text)));
        let is_punctuation =
            matches!(text.trim_ascii(), "" | "," | "#" | "---") || text.trim_ascii_start() == "- ";
        value.is_text()
            && (self.is_in_anchor(text)
                || (is_punctuation
                    && sites.get(value.site).is_some_and(is_own)
                    && !stands_alone(&self.text, after)))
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
