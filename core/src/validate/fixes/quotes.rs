//! Quotes a number or a boolean that has to be a string, or the other way round. The edits hold no value.

use serde_json::Value;

use super::{Subject, edits, schema_at, stands_alone};
use crate::diagnostic::{Diagnostic, Fix};
use crate::path::Segment;
use crate::schema::Shape;
use crate::yaml::{self, Splice};

pub(super) fn fix(subject: &Subject, finding: &Diagnostic) -> Option<Fix> {
    let (path, location) = (finding.path.as_ref()?, finding.location.as_ref()?);
    let (node, value) = (schema_at(subject.root, path)?, path.get(subject.manifest.object())?);
    let (span, text) = (&location.span, &location.source.text);
    let written = text.get(span.clone())?;
    if yaml::read(written).ok()? != [value.clone()] {
        return None;
    }
    let reads_as = |text: &str, is_right: fn(&Value) -> bool| {
        written.len() == text.len() + 2 && text.parse::<Value>().is_ok_and(|it| is_right(&it))
    };
    let (title, splices) = match (node.shape, value) {
        (Shape::String, Value::Number(_) | Value::Bool(_)) | (Shape::IntOrString, Value::Bool(_)) => {
            ("Put it in quotes", [span.start, span.end].map(|at| Splice::insertion(at, "\"".to_owned())))
        }
        (Shape::Int32 | Shape::Int64, Value::String(text)) if reads_as(text, Value::is_i64) => {
            unquoting(span)
        }
        (Shape::Boolean, Value::String(text)) if reads_as(text, Value::is_boolean) => unquoting(span),
        _ => return None,
    };
    // A build may have traced the value to another that is equal.
    let is_after =
        |key: &str| text.get(..span.start).is_some_and(|it| it.trim_end().ends_with(&format!("{key}:")));
    let is_own = subject.manifest.built().is_none()
        || matches!(path.segments(), [.., Segment::Key(key)] if is_after(key));
    let safe = is_own && stands_alone(location) && subject.is_sure(node, location);
    Some(Fix { title: title.to_owned(), safe, edits: edits(location, splices.into()) })
}

fn unquoting(span: &std::ops::Range<usize>) -> (&'static str, [Splice; 2]) {
    ("Remove the quotes", [span.start, span.end - 1].map(|at| Splice::removal(at..at + 1)))
}
