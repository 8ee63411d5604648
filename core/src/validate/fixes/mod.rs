//! Gives findings the text edits that mend them.

mod levels;
mod quotes;
mod spelling;
mod versions;

use super::{Validator, Verdict};
use crate::diagnostic::{Code, Diagnostic, Fix, Location, TextEdit};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::{Path, Segment};
use crate::schema::{Node, Shape};
use crate::yaml::{Splice, Written};

pub(super) use spelling::of_missing_type;

/// Some fixes read the document again, which each item of a huge List cannot afford.
const MOST_BYTES_READ_AGAIN: usize = 256 << 10;

/// An object whose kind is known.
struct Subject<'a> {
    validator: &'a Validator,
    manifest: &'a Manifest,
    root: &'a Node,
    /// Whether the fault may as well be in the schema: one from a catalogue, or from the object's own file.
    doubts_schema: bool,
}

impl Validator {
    pub(super) fn with_fixes(&self, mut verdict: Verdict, manifest: &Manifest) -> Verdict {
        let object = manifest.object();
        let is_fixable = |code| {
            matches!(code, Code::UnknownField | Code::WrongType | Code::RemovedApi | Code::DeprecatedApi)
        };
        for finding in
            verdict.diagnostics.iter_mut().filter(|it| is_fixable(it.code) && !manifest.is_sealed())
        {
            let subject = self.pipeline_for(object).map(|pipeline| Subject {
                validator: self,
                manifest,
                root: pipeline.root,
                doubts_schema: self.schemas.catalogued(pipeline.resource).is_some()
                    || self.files_with_schemas.contains(&manifest.file().map(str::to_owned)),
            });
            let fix = match finding.code {
                Code::UnknownField => subject.and_then(|subject| subject.of_unknown_field(finding)),
                Code::WrongType => subject.and_then(|subject| quotes::fix(&subject, finding)),
                _ => versions::fix(self, manifest, finding),
            };
            finding.fix = fix.map(Box::new);
        }
        verdict
    }
}

impl Subject<'_> {
    /// Whether the fault is surely in this text, and the text serves nothing else, as a chart's values may.
    fn is_sure(&self, node: &Node, location: &Location) -> bool {
        let is_of_object = location.file() == self.manifest.file()
            || read_again(location).is_some_and(|patch| !patch.value.api_version().is_empty());
        is_of_object && (node.is_builtin || !self.doubts_schema)
    }

    fn of_unknown_field(&self, finding: &Diagnostic) -> Option<Fix> {
        let (mut parent, location) = (finding.path.clone()?, finding.location.as_ref()?);
        let Segment::Key(key) = parent.pop()? else { return None };
        let object = self.manifest.object();
        let lacks_it = |node: &&Node| node.shape == Shape::Struct && node.field(&key).is_none();
        let node = schema_at(self.root, &parent).filter(lacks_it)?;
        let newer = self.validator.schemas.newer_root(object.api_version(), object.kind());
        if newer.and_then(|root| schema_at(root, &parent)?.field(&key)).is_some() {
            return None;
        }
        let field = UnknownField { siblings: parent.get(object)?.as_object()?, key: &key, parent, node };
        let destinations = levels::destinations(self, &field);
        let is_sure = self.is_sure(node, location);
        match spelling::fix(&field, location) {
            Some(fix) => Some(Fix {
                safe: fix.safe
                    && is_sure
                    && destinations.iter().all(|destination| !destination.is_one_level_away),
                ..fix
            }),
            None => {
                let fix = levels::fix(self, &field, &destinations)?;
                Some(Fix { safe: fix.safe && is_sure && !spelling::resembles_absent_field(&field), ..fix })
            }
        }
    }
}

struct UnknownField<'a> {
    key: &'a str,
    /// The map that has it: its place, its entries and its schema.
    parent: Path,
    siblings: &'a serde_json::Map<String, serde_json::Value>,
    node: &'a Node,
}

fn schema_at<'a>(root: &'a Node, path: &Path) -> Option<&'a Node> {
    path.segments().iter().try_fold(root, |node, segment| match segment {
        Segment::Key(key) => node.field(key),
        _ => node.item(),
    })
}

/// Whether a value is a map, a list or a scalar where the schema wants one.
fn has_form_of(value: &serde_json::Value, node: &Node) -> bool {
    match node.shape {
        _ if value.is_null() || node.alternative.is_some() => true,
        Shape::Any => true,
        Shape::Struct | Shape::Map => value.is_object(),
        Shape::List => value.is_array(),
        _ => !value.is_object() && !value.is_array(),
    }
}

/// The document around a place.
fn read_again(location: &Location) -> Option<Written<'_>> {
    let text = &location.source.text;
    (text.len() <= MOST_BYTES_READ_AGAIN).then(|| Written::at(text, location.span.start))?
}

/// Whether the text there stands for one field only, with no tag to give it a type.
fn stands_alone(location: &Location) -> bool {
    !location.source.text.contains(['&', '!'])
        || read_again(location).is_some_and(|it| it.is_bare_at(location.span.start))
}

/// Replaces `old`, which stands at `location` with or without quotes. A build may have traced it to other text.
fn replacing(location: &Location, old: &str, new: &str) -> Option<Vec<TextEdit>> {
    let written = location.source.text.get(location.span.clone())?;
    let quotes = usize::from(written.starts_with(['"', '\'']));
    let span = location.span.start + quotes..location.span.end - quotes;
    (location.source.text.get(span.clone())? == old)
        .then(|| edits(location, vec![Splice { span, text: new.to_owned() }]))
}

fn edits(location: &Location, splices: Vec<Splice>) -> Vec<TextEdit> {
    splices.into_iter().map(|splice| splice.into_edit(&location.source)).collect()
}
