//! Folders hold other tools' files too, which are no error unless they are asked for by name.

use std::path::Path;

use kmanifest::manifest::{Entry, MOST_REFUSALS};
use kmanifest::{Code, Diagnostic};

use crate::input::Input;

/// What an entry says about its file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mark {
    NoManifest,
    NoSyntax,
    Template,
    /// It has a `kind`, and is no object for a cluster.
    Settings,
    Limit,
    Note,
    Ours,
}

impl Mark {
    pub(crate) fn of(entry: &Entry) -> Self {
        match entry {
            Entry::Broken { diagnostic, .. } if diagnostic.code == Code::NotAManifest => Self::NoManifest,
            Entry::Broken { diagnostic, .. } if diagnostic.code == Code::Syntax => Self::NoSyntax,
            Entry::Broken { diagnostic, .. } if diagnostic.code == Code::LimitExceeded => Self::Limit,
            Entry::Broken { diagnostic, .. } if diagnostic.code == Code::UnrenderedTemplate => Self::Template,
            Entry::Object(manifest) if manifest.is_for_another_tool() => Self::Settings,
            Entry::Note(_) => Self::Note,
            _ => Self::Ours,
        }
    }
}

/// Holds a file's items back for as long as it may turn out to be another tool's.
pub(crate) struct OtherFiles<'a, T> {
    /// From the current one on.
    inputs: &'a [Input<'a>],
    held: Vec<T>,
    /// What all entries of the current input have in common.
    mark: Option<Mark>,
    /// Whether the current input has given more than notes.
    has_documents: bool,
}

impl<'a, T> OtherFiles<'a, T> {
    pub(crate) fn new(inputs: &'a [Input<'a>]) -> Self {
        Self { inputs, held: Vec::new(), mark: None, has_documents: false }
    }

    pub(crate) fn add(&mut self, mark: Mark, item: T, take: impl FnMut(T)) {
        self.has_documents |= mark != Mark::Note;
        let is_in_repository = self.inputs.first().is_some_and(Input::is_in_repository);
        let mark = match mark {
            Mark::Settings if is_in_repository => Mark::NoManifest,
            Mark::Template if is_in_repository => Mark::Template,
            Mark::Limit if self.held.len() == MOST_REFUSALS => Mark::NoManifest,
            Mark::Limit | Mark::Note | Mark::Settings | Mark::Template => Mark::Ours,
            other => other,
        };
        let is_in_doubt = self.inputs.first().is_some_and(|input| input.skippable_file().is_some());
        self.mark =
            Some(if is_in_doubt && self.mark.is_none_or(|known| known == mark) { mark } else { Mark::Ours });
        self.held.push(item);
        if self.mark == Some(Mark::Ours) {
            self.held.drain(..).for_each(take);
        }
    }

    pub(crate) fn end(&mut self, finish: impl Fn(Entry) -> T, take: impl FnMut(T)) {
        let Some(input) = self.inputs.split_off_first() else { return };
        let is_skipped = match self.mark.take() {
            Some(Mark::NoManifest) => true,
            Some(Mark::NoSyntax) => {
                input.skippable_file().is_some_and(|file| is_commented_settings(file, input))
            }
            Some(Mark::Template) => input.skippable_file().is_some() && !mentions_a_type(input),
            Some(Mark::Limit | Mark::Note | Mark::Ours | Mark::Settings) | None => false,
        };
        if is_skipped {
            let note = Diagnostic::note(Code::SkippedFile, "skipped, since it holds no Kubernetes objects");
            self.held = vec![finish(Entry::Note(Box::new(input.named(note))))];
        }
        if !std::mem::take(&mut self.has_documents) {
            self.held.extend(input.note_when_empty().map(finish));
        }
        self.held.drain(..).for_each(take);
    }
}

/// JSON with comments, as in `tsconfig.json` and editors' settings.
fn is_commented_settings(file: &Path, input: &Input) -> bool {
    let has_comment =
        |text: &str| text.contains("/*") || text.lines().any(|line| line.trim_start().starts_with("//"));
    file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        && input.text().is_ok_and(|text| has_comment(&text) && !text.contains("\"kind\""))
}

fn mentions_a_type(input: &Input) -> bool {
    input.text().map_or(true, |text| text.contains("apiVersion") || text.contains("kind"))
}
