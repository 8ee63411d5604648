//! A repository has hundreds of skipped files and unknown values. Each sort makes one note.

use std::collections::{BTreeSet, HashSet};

use super::{Outcome, Verdict};
use crate::diagnostic::{Code, Diagnostic, quote};

/// So many skipped files still get a note each, and so many names are listed.
const FEW: usize = 5;

#[derive(Default)]
pub(super) struct Summaries {
    skipped_files: Vec<Diagnostic>,
    variables: Values,
    encrypted: Values,
}

#[derive(Default)]
struct Values {
    first: Option<Diagnostic>,
    places: HashSet<(Option<String>, Option<usize>, Option<usize>)>,
    names: BTreeSet<String>,
}

impl Summaries {
    /// Gives what is left of the outcome.
    pub(super) fn take_from(&mut self, outcome: Outcome) -> Option<Outcome> {
        match outcome {
            Outcome::Note(note) if note.code == Code::SkippedFile && !note.is_error() => {
                self.skipped_files.push(note)
            }
            Outcome::Verdict(row) => return Some(Outcome::Verdict(self.without_unknown_values(row))),
            other => return Some(other),
        }
        None
    }

    fn without_unknown_values(&mut self, mut row: Verdict) -> Verdict {
        for note in row
            .diagnostics
            .extract_if(.., |it| matches!(it.code, Code::UnresolvedVariable | Code::EncryptedValue))
        {
            let values =
                if note.code == Code::EncryptedValue { &mut self.encrypted } else { &mut self.variables };
            values.places.insert((note.file.clone(), note.line, note.column));
            values.names.extend(note.message.split('`').nth(1).map(quote));
            values.first.get_or_insert(note);
        }
        row
    }

    pub(super) fn finish(self) -> Vec<Diagnostic> {
        let mut notes = self.skipped_files;
        if notes.len() > FEW {
            let names = listed(notes.iter().map(|note| quote(note.file.as_deref().unwrap_or_default())));
            notes = vec![Diagnostic::note(
                Code::SkippedFile,
                format!("skipped, since they hold no Kubernetes objects: {names}"),
            )];
        }
        for Values { first, places, names } in [self.variables, self.encrypted] {
            let why = match names.len() {
                0 => "they are encrypted".to_owned(),
                _ => format!("they have variables with no known value: {}", listed(names.into_iter())),
            };
            notes.extend(first.map(|first| match places.len() {
                1 => first,
                count => Diagnostic {
                    message: format!("{count} values like this one were not checked, since {why}"),
                    ..first
                },
            }));
        }
        notes
    }
}

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(FEW);
    let first = names.take(FEW).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{first} and {more} more") } else { first }
}
