//! Forms that kubectl reads and YAML 1.2 forbids or reads otherwise. The parser gets a copy in which each is
//! overwritten by something of the same length, so that every position still holds for the original.

use std::collections::HashSet;
use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

use super::tape::{Kind, Tape};

/// Each repair costs another parse; this bounds the bytes that those parses read.
const WORK_BUDGET: usize = 32 << 20;
const ALWAYS_AFFORDABLE: usize = 4;

#[derive(Default)]
pub(super) struct Repaired {
    pub(super) text: String,
    /// In order, the scalars that end with a colon, each up to that colon.
    pub(super) colons: Vec<Range<usize>>,
    lone_dashes: HashSet<usize>,
    with_escaped_apostrophes: HashSet<usize>,
    tabs: Vec<usize>,
}

impl Repaired {
    /// Repairs the colons, `error` and those that `next_error` finds. Gives `error` back if nothing can be done.
    pub(super) fn make(
        &mut self,
        text: &str,
        error: Option<ScanError>,
        next_error: impl Fn(&str) -> Option<ScanError>,
    ) -> Result<(), ScanError> {
        let mut copied = 0;
        for scalar in &self.colons {
            self.text.push_str(&text[copied..scalar.end]);
            self.text.push('_');
            copied = scalar.end + 1;
        }
        self.text.push_str(&text[copied..]);
        if let Some(error) = error.filter(|_| self.colons.is_empty()) {
            self.repair(&error).ok_or(error)?;
        }
        for _ in 0..ALWAYS_AFFORDABLE + WORK_BUDGET / text.len() {
            if next_error(&self.text).and_then(|error| self.repair(&error)).is_none() {
                break;
            }
        }
        Ok(())
    }

    fn repair(&mut self, error: &ScanError) -> Option<()> {
        let at = error.marker().byte_offset()?;
        let (before, rest) = self.text.split_at_checked(at)?;
        match error.kind() {
            // `"a"#note`
            ErrorKind::CommentNotSeparated if rest.starts_with('#') => {
                self.overwrite(at..at + rest.find('\n')?, " ")
            }
            // `[apply, -f, -]`
            ErrorKind::PlainScalarStartsWithDashFlowIndicator if rest.starts_with('-') => {
                self.lone_dashes.insert(at);
                self.overwrite(at..at + 1, "_");
            }
            // `"it\'s"`, which becomes a bell until the scalar is restored.
            ErrorKind::UnknownQuotedScalarEscape => {
                let escapes: Vec<_> = escapes_in(rest).collect();
                let is_sound =
                    escapes.iter().all(|(_, c)| *c != 'a') && escapes.iter().any(|(_, c)| *c == '\'');
                is_sound.then(|| self.with_escaped_apostrophes.insert(at))?;
                for (offset, _) in escapes.into_iter().filter(|(_, c)| *c == '\'') {
                    self.overwrite(at + offset..at + offset + 1, "a");
                }
            }
            // JSON indented with tabs, as a value.
            ErrorKind::TabNotAllowed | ErrorKind::TabInBlockIndentation | ErrorKind::TabInIndentation => {
                let start = before.rfind('\n')? + 1;
                let line = &self.text[start..];
                let indent = &line[..line.find(|c| c != ' ' && c != '\t')?];
                self.tabs.push(start + indent.find('\t')?);
                self.overwrite(start..start + indent.len(), " ");
            }
            _ => return None,
        }
        Some(())
    }

    fn overwrite(&mut self, range: Range<usize>, filler: &str) {
        self.text.replace_range(range.clone(), &filler.repeat(range.len()));
    }

    /// The text that the scalar at `start` has in the original.
    pub(super) fn restore(&self, scalar: &str, start: usize) -> String {
        let ends_with_colon = self.colons.binary_search_by_key(&start, |scalar| scalar.start).is_ok();
        if self.lone_dashes.contains(&start) {
            "-".to_owned()
        } else if let Some(rest) = scalar.strip_suffix('_').filter(|_| ends_with_colon) {
            rest.to_owned() + ":"
        } else if self.with_escaped_apostrophes.contains(&start) {
            scalar.replace('\u{7}', "'")
        } else {
            scalar.to_owned()
        }
    }

    /// The first repaired tab outside brackets, where kubectl refuses it too.
    pub(super) fn stray_tab(&self, tape: &Tape) -> Option<usize> {
        let is_bracketed =
            |span: &Range<usize>| matches!(self.text.as_bytes().get(span.start), Some(b'[' | b'{'));
        let collections =
            tape.nodes().iter().filter(|node| matches!(node.kind, Kind::List { .. } | Kind::Map { .. }));
        let mut bracketed = collections.map(|node| &node.span).filter(|span| is_bracketed(span)).peekable();
        self.tabs.iter().copied().find(|tab| {
            // A collection that a fault left open has no length yet.
            while bracketed.next_if(|span| !span.is_empty() && span.end <= *tab).is_some() {}
            bracketed.peek().is_none_or(|span| span.start > *tab)
        })
    }
}

/// The escaped characters of the double-quoted scalar at the start of `text`, with their offsets.
fn escapes_in(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut characters = text.char_indices().skip(1);
    std::iter::from_fn(move || {
        characters
            .find(|(_, c)| matches!(c, '\\' | '"'))
            .filter(|(_, c)| *c == '\\')
            .and_then(|_| characters.next())
    })
}
