//! Reads YAML with the types of yaml.v3, where `yes` is a string and `1.0` no integer.

use std::ops::Range;

use serde_json::Value;

use crate::diagnostic::{Code, ColumnUnit};
use crate::gostd::number::parse_int;
use crate::render::go::value::{Outcome, Stop, Val};
use crate::yaml::{Children, Limits, Spans, Splitter};

/// The first document.
pub(in crate::render::go) fn read(text: &[u8]) -> Outcome {
    let mut splitter = Splitter::new(None, Limits::of_generated_text());
    let mut chunks = splitter.push(text);
    chunks.extend(splitter.finish());
    match chunks.into_iter().flat_map(|chunk| chunk.parse(ColumnUnit::default())).next() {
        None => Ok(Val::Nil),
        Some(Ok(document)) => {
            Ok(retyped(document.value.get(), document.origin.spans(), &document.origin.source.text))
        }
        Some(Err(error)) => {
            let message = format!("line {} of its text: {}", error.line.unwrap_or(1), error.message);
            Err(match error.code {
                Code::LimitExceeded => Stop::Limit(format!("`fromYaml`: {message}")),
                _ => Stop::Error(message),
            })
        }
    }
}

fn retyped(value: &Value, spans: Option<&Spans>, source: &str) -> Val {
    let spelling =
        |span: Option<&Range<usize>>| span.and_then(|span| source.get(span.clone())).unwrap_or_default();
    let is_old_boolean =
        |word: &str| ["y", "n", "yes", "no", "on", "off"].iter().any(|old| word.eq_ignore_ascii_case(old));
    let written = spelling(spans.map(|spans| &spans.value));
    let children = spans.map(|spans| &spans.children);
    match value {
        Value::Bool(_) if is_old_boolean(written) => Val::str(written),
        Value::Number(number) => match number.as_i64() {
            Some(whole) if parse_int(written).is_some() || written.parse::<f64>().is_err() => Val::int(whole),
            _ => Val::Float(number.as_f64().unwrap_or_default()),
        },
        Value::Array(items) => {
            let spans = if let Some(Children::Items(spans)) = children { &spans[..] } else { &[] };
            Val::list(items.iter().enumerate().map(|(at, item)| retyped(item, spans.get(at), source)))
        }
        Value::Object(fields) => {
            let spans = if let Some(Children::Fields(spans)) = children { Some(spans) } else { None };
            Val::map(fields.iter().map(|(key, item)| {
                let spans = spans.and_then(|spans| spans.get(key));
                let written = spelling(spans.and_then(|spans| spans.key.as_ref()));
                let key = if is_old_boolean(written) { written } else { key };
                (key.as_bytes().into(), retyped(item, spans, source))
            }))
        }
        _ => Val::from_json(value),
    }
}
