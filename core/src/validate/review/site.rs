//! Where a finding stands in the text that its author wrote, in terms that outlast an edit and an overlay.

use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Diagnostic, Location, Source};
use crate::manifest::ObjectId;
use crate::path::{Path, Segment};
use crate::redact::Redactor;
use crate::yaml::{Children, Outline, Spans, outline};

pub(super) struct Site {
    pub(super) kind: Option<String>,
    /// As written, so before an overlay has changed it. A template has none.
    pub(super) namespace: Option<String>,
    pub(super) name: Option<String>,
    /// The line of the key whose value the finding is about, which may start on a later one.
    pub(super) key_line: Option<usize>,
    steps: Vec<Step>,
}

/// A step of the finding's path.
struct Step {
    segment: Segment,
    /// For a list position, the scalar fields of the item that is written there.
    item: Value,
}

/// Remembers its study of the last document, since findings come in the order of the text.
#[derive(Default)]
pub(super) struct Sites {
    last: Option<(Arc<Source>, Vec<Document>)>,
}

type Document = (Value, Spans);

/// What lies on the way from a document's root to a position.
#[derive(Default)]
struct Way<'a> {
    object: Option<&'a Value>,
    /// The list items within the object, each with its path there.
    items: Vec<(Path, &'a Value)>,
    key_start: Option<usize>,
}

impl Sites {
    pub(super) fn of(&mut self, finding: &Diagnostic, id: &ObjectId, redactor: &Redactor) -> Site {
        let written_at = finding.location.as_ref().filter(|_| !is_in_a_chart(finding));
        let way = written_at.map(|at| self.way_to(at)).unwrap_or_default();
        let written = match way.object {
            Some(object) => ObjectId::of(object),
            // The names in built output depend on the overlay or the values.
            None if finding.source.is_some() => ObjectId::default(),
            None => id.clone(),
        };
        let key_line =
            finding.location.as_ref().zip(way.key_start).map(|(at, key)| at.source.position(key).line);
        let steps = steps(finding.path.as_ref().map_or(&[], Path::segments), &way, redactor);
        Site { kind: id.kind.clone(), namespace: written.namespace, name: written.name, key_line, steps }
    }

    fn way_to(&mut self, at: &Location) -> Way<'_> {
        self.last.take_if(|(source, _)| !Arc::ptr_eq(source, &at.source));
        let (_, documents) = self.last.get_or_insert_with(|| match outline(&at.source) {
            Outline::Parsed(documents) => (Arc::clone(&at.source), documents),
            Outline::Broken { .. } => (Arc::clone(&at.source), Vec::new()),
        });
        let document = documents.iter().rfind(|(_, spans)| spans.value.start <= at.span.start);
        document.map(|(value, spans)| descend(value, spans, at.span.start)).unwrap_or_default()
    }
}

/// A template may happen to be YAML, but an edit elsewhere in it can end that.
fn is_in_a_chart(finding: &Diagnostic) -> bool {
    finding.source.is_some()
        && finding.file.iter().any(|file| file.split(['/', '\\']).any(|it| it == "templates"))
}

fn descend<'a>(mut value: &'a Value, mut spans: &Spans, offset: usize) -> Way<'a> {
    let holds =
        |spans: &Spans| spans.value.contains(&offset) || spans.key.iter().any(|key| key.contains(&offset));
    let (mut way, mut path) = (Way::default(), Path::root());
    loop {
        let is_outermost = match path.segments() {
            [Segment::Key(list), Segment::Index(_)] => list == "items",
            [] | [Segment::Index(_)] => true,
            _ => false,
        };
        if is_outermost && value["kind"].is_string() && value["metadata"]["name"].is_string() {
            (way.object, way.items, path) = (Some(value), Vec::new(), Path::root());
        }
        let child = match &spans.children {
            Children::Fields(fields) => {
                // Through an alias several fields have one text, and the choice must be the same in every run.
                let found = fields.iter().filter(|(_, field)| holds(field));
                let first = found.min_by_key(|(_, field)| field.key.as_ref().map(|key| key.start));
                first.map(|(key, field)| (Segment::Key(key.clone()), &value[key], field))
            }
            Children::Items(items) => {
                let first = items.iter().enumerate().find(|(_, item)| holds(item));
                first.map(|(index, item)| (Segment::Index(index), &value[index], item))
            }
            Children::None => None,
        };
        let Some((segment, child, child_spans)) = child else { return way };
        let is_item = matches!(segment, Segment::Index(_));
        path.push(segment);
        way.items.extend(is_item.then(|| (path.clone(), child)));
        way.key_start = child_spans.key.as_ref().map(|key| key.start);
        (value, spans) = (child, child_spans);
    }
}

/// A patch may have moved an item within its list, so items are found by the list's key and not by position.
fn steps(path: &[Segment], way: &Way, redactor: &Redactor) -> Vec<Step> {
    let sensitive = way.object.filter(|_| !way.items.is_empty()).map(|object| redactor.sensitive(object));
    let (mut items, mut list) = (&way.items[..], None);
    let mut step = |segment: &Segment, list: Option<&Segment>| {
        let mut fields = serde_json::Map::new();
        if let (Segment::Index(_), Some(sensitive)) = (segment, &sensitive)
            && let Some(found) = items.iter().position(|(path, _)| path.segments().iter().nth_back(1) == list)
        {
            let (path, item) = &items[found];
            items = &items[found + 1..];
            for (key, value) in item.as_object().into_iter().flatten() {
                if !value.is_object() && !value.is_array() && !sensitive.covers(&path.key(key)) {
                    fields.insert(key.clone(), value.clone());
                }
            }
        }
        Step { segment: segment.clone(), item: fields.into() }
    };
    path.iter().map(|segment| step(segment, list.replace(segment))).collect()
}

impl Site {
    /// The finding's path with no list positions: an item goes by its name, or else by `[*]`.
    pub(super) fn stable_path(&self) -> Path {
        let stable = |Step { segment, item }: &Step| match (segment, item["name"].as_str()) {
            (Segment::Index(_), Some(name)) => Segment::Where(vec![("name".into(), name.into())]),
            (Segment::Index(_), None) => Segment::EveryItem,
            (other, _) => other.clone(),
        };
        self.steps.iter().map(stable).collect()
    }

    /// Whether the finding is about a field that `pattern` stands for, or about a part of one.
    pub(super) fn is_under(&self, pattern: &Path) -> bool {
        // A path selects in values, so this makes one that has only the finding's way.
        let wrap = |inner, Step { segment, item }: &Step| {
            let Segment::Index(index) = segment else { return Value::from_iter([(key_of(segment), inner)]) };
            let mut items = vec![Value::Null; *index];
            items.push(match (item.clone(), inner) {
                (Value::Object(mut fields), Value::Object(on_the_way)) => {
                    on_the_way.into_iter().for_each(|(key, value)| _ = fields.entry(key).or_insert(value));
                    fields.into()
                }
                (item, Value::Null) => item,
                (_, inner) => inner,
            });
            items.into()
        };
        let own: Path = self.steps.iter().map(|step| step.segment.clone()).collect();
        let skeleton = self.steps.iter().rev().fold(Value::Null, wrap);
        own.starts_with(pattern) || pattern.select(&skeleton).iter().any(|found| own.starts_with(found))
    }
}

fn key_of(segment: &Segment) -> &str {
    if let Segment::Key(key) = segment { key } else { "" }
}
