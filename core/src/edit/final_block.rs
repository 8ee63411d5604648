//! Guards a block scalar at the end of a file that has no final line break.
//!
//! kubectl adds the missing line break to its value, and kustomize does not. So what kustomize reads changes
//! when such a scalar stops being last, or when another one becomes last.

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, Error, TextEdit};
use crate::manifest::{Input, LoadOptions, Loaded, Manifest};
use crate::path::{Path, Segment};
use crate::yaml::{Written, decode_text, with_edits};

pub(super) struct FinalBlock {
    /// The last of the file.
    document: Manifest,
    path: Path,
}

impl FinalBlock {
    pub(super) fn of(file: &[u8]) -> Option<Self> {
        let (text, _) = decode_text(file);
        let last_line = text.rsplit('\n').next().filter(|line| !line.is_empty())?;
        let document = last_document(file)?;
        let (source, start) =
            document.source().filter(|(it, _)| it.text.lines().next_back() == Some(last_line))?;
        let path = Written::at(&source.text, start)?.final_block_scalar()?;
        Some(Self { document, path })
    }

    /// Orders the keys of the document's new value so that new fields are written above the scalar.
    pub(super) fn keep_last(&self, wanted: &mut Value) {
        if self.path.get(wanted) != self.value() {
            return;
        }
        self.path.segments().iter().try_fold(wanted, |value, segment| match segment {
            Segment::Index(index) => value.get_mut(*index),
            Segment::Key(key) => {
                let map = value.as_object_mut()?;
                let inner = map.shift_remove(key)?;
                Some(map.entry(key.clone()).or_insert(inner))
            }
            _ => None,
        });
    }

    fn value(&self) -> Option<&Value> {
        self.path.get(self.document.object())
    }

    /// It goes by the value, since the scalar may have moved.
    fn remains_in(&self, edited: &[u8]) -> bool {
        let count = |document: &Manifest| self.value().map_or(0, |text| occurrences(text, document.object()));
        last_document(edited).is_some_and(|document| count(&document) >= count(&self.document))
    }
}

/// The edited file, with a final line break if a block scalar has become last. `old` is that of the file before.
///
/// # Errors
/// The old one is no longer last.
pub(super) fn guard(old: Option<&FinalBlock>, edited: Vec<u8>) -> Result<Vec<u8>, Error> {
    match (old.filter(|old| old.remains_in(&edited)), FinalBlock::of(&edited)) {
        (Some(old), Some(new)) if old.value() == new.value() => Ok(edited),
        (Some(old), _) => {
            let message = "the edit would change the value that kustomize reads here, because the file has no final line break";
            let refusal = Diagnostic::error(Code::EditRefused, message)
                .with_path(old.path.clone())
                .with_help("add a line break at the end of the file; if the value must not end in one, also write `|-` or `>-`");
            Err(old.document.place(refusal).into())
        }
        (None, Some(_)) => {
            let line_break = TextEdit {
                line: usize::MAX,
                column: 1,
                end_line: usize::MAX,
                end_column: 1,
                text: "\n".to_owned(),
            };
            Ok(with_edits(&edited, &[&line_break]).unwrap_or(edited))
        }
        (None, None) => Ok(edited),
    }
}

fn last_document(file: &[u8]) -> Option<Manifest> {
    let loaded = Loaded::from_iter(Input::from(file.to_vec()).data(&LoadOptions::default()));
    loaded.manifests().last().cloned()
}

fn occurrences(wanted: &Value, within: &Value) -> usize {
    match within {
        Value::Array(items) => items.iter().map(|item| occurrences(wanted, item)).sum(),
        Value::Object(map) => map.values().map(|value| occurrences(wanted, value)).sum(),
        scalar => usize::from(scalar == wanted),
    }
}
