//! An object as a flat list.

use serde_json::Value;

use crate::path::Path;

/// Every scalar, empty map and empty list with its path, in document order. Nothing is masked.
///
/// A string is given as it is, and any other value as JSON.
///
/// ```
/// let pairs = kmanifest::drift::flatten(&serde_json::json!({"ports": [{"port": 80}], "a.b": "c"}));
/// let lines: Vec<_> = pairs.iter().map(|(path, text)| format!("{path}={text}")).collect();
/// assert_eq!(lines, ["ports[0].port=80", "[\"a.b\"]=c"]);
/// ```
pub fn flatten(object: &Value) -> Vec<(Path, String)> {
    let mut pairs = Vec::new();
    let mut pending = vec![(Path::root(), object)];
    while let Some((path, value)) = pending.pop() {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                pending.extend(fields.iter().rev().map(|(key, field)| (path.key(key), field)));
            }
            Value::Array(items) if !items.is_empty() => {
                pending.extend(items.iter().enumerate().rev().map(|(index, item)| (path.index(index), item)));
            }
            Value::String(text) => pairs.push((path, text.clone())),
            other => pairs.push((path, other.to_string())),
        }
    }
    pairs
}
