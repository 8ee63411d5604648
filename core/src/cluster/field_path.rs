//! Finds the field that the server names in a refusal.
//!
//! It writes `data[a.b]`, `.data.a.b` or `.ports[name="web"]`, so only the object shows where a key ends.

use serde_json::Value;

use crate::path::{Path, Segment};

/// `None` if `field` names no field.
pub(super) fn find(field: &str, mut object: &Value) -> Option<Path> {
    let (mut path, mut rest) = (Path::root(), field.strip_prefix('.').unwrap_or(field));
    while let Some((step, after)) = known_key(rest, object).or_else(|| plain_step(rest, object)) {
        object = match &step {
            Segment::Key(key) => &object[key],
            Segment::Index(index) => &object[index],
            _ => &Value::Null,
        };
        path.push(step);
        rest = after.strip_prefix('.').unwrap_or(after);
    }
    Some(path).filter(|path| !path.is_root() && field != "<nil>")
}

/// The longest key of the object that `text` starts with.
fn known_key<'t>(text: &'t str, object: &Value) -> Option<(Segment, &'t str)> {
    let after = |key: &str| match text.strip_prefix('[') {
        Some(inside) => inside.strip_prefix(key)?.strip_prefix(']'),
        None => text.strip_prefix(key).filter(|rest| rest.is_empty() || rest.starts_with(['.', '['])),
    };
    let keys = object.as_object()?.keys().filter(|key| !key.is_empty());
    let (key, rest) = keys.filter_map(|key| Some((key, after(key)?))).max_by_key(|(key, _)| key.len())?;
    Some((Segment::Key(key.clone()), rest))
}

/// A list's item, or a key that the object lacks.
fn plain_step<'t>(text: &'t str, object: &Value) -> Option<(Segment, &'t str)> {
    let Some(inside) = text.strip_prefix('[') else {
        let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
        return (!key.is_empty()).then(|| (Segment::Key(key.to_owned()), rest));
    };
    let (inside, rest) = inside.split_once(']')?;
    let step = match inside.parse() {
        Ok(index) if !object.is_object() => Segment::Index(index),
        _ if inside.contains('=') => {
            Segment::Index(object.as_array()?.iter().position(|it| has_keys(it, inside))?)
        }
        _ => Segment::Key(inside.to_owned()),
    };
    Some((step, rest))
}

/// `tests` is `port=80,protocol="TCP"`, or `="text"` for an item of a set. A manifest may leave a key to its default.
fn has_keys(item: &Value, tests: &str) -> bool {
    tests.split(',').filter_map(|test| test.split_once('=')).all(|(key, wanted)| {
        let value = if key.is_empty() { item } else { &item[key] };
        value.is_null() || serde_json::from_str::<Value>(wanted).is_ok_and(|wanted| wanted == *value)
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::find;

    #[test]
    fn a_key_ends_where_the_object_says() {
        let object = json!({
            "data": {"app": "", "app.conf": "", "1.txt": "", "80": ""},
            "spec": {"limits": {"example.com/gpu": {"count": 1}}, "ports": [{"port": 80}, {"port": 81}]},
        });
        let cases = [
            (".data.app.conf", r#"data["app.conf"]"#),
            ("data[1.txt]", r#"data["1.txt"]"#),
            ("data[80]", "data.80"),
            ("spec.limits.example.com/gpu.count", r#"spec.limits["example.com/gpu"].count"#),
            (r#".spec.ports[port=81,protocol="TCP"].name"#, "spec.ports[1].name"),
            (".spec.ports[port=82].name", "spec.ports"),
            ("spec.absent[0].deep[a.b]", r#"spec.absent[0].deep["a.b"]"#),
        ];
        for (field, expected) in cases {
            assert_eq!(find(field, &object), expected.parse().ok(), "{field}");
        }
        assert_eq!(find("<nil>", &object), None);
    }
}
