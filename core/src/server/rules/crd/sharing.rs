//! Whether all versions have one schema. Then the server keeps only the first version's.
//! As `Convert_v1_CustomResourceDefinitionSpec_To_apiextensions_CustomResourceDefinitionSpec`.

use serde_json::Value;

use crate::object::is_zero;
use crate::server::field::Field;

/// `None` if the schemas differ only in zeros, some of which the server cannot tell from absence.
pub(super) fn has_one_schema(versions: Field) -> Option<bool> {
    let first = &versions.value[0]["schema"];
    let any_differs = |is_nothing: fn(&Value) -> bool| {
        versions.items().skip(1).any(|it| differs(&it.value["schema"], first, is_nothing))
    };
    match any_differs(|value| value.is_null() || value.as_array().is_some_and(Vec::is_empty)) {
        true => any_differs(is_zero).then_some(false),
        false => Some(true),
    }
}

/// Whether an update leaves the schema of a version as it is. As `findVersionsWithUnchangedSchemas`.
pub(super) fn keeps_schema(version: Field) -> bool {
    let mut earlier = version.root().old().into_iter().flat_map(|old| old.at("spec.versions").items());
    let is_same = |old: &Value| !differs(&old["schema"], &version.value["schema"], is_zero);
    earlier.any(|old| old.value["name"] == version.value["name"] && is_same(old.value))
}

fn differs(one: &Value, other: &Value, is_nothing: fn(&Value) -> bool) -> bool {
    match (one, other) {
        (Value::Object(entries), Value::Object(others)) => {
            entries.iter().any(|(key, value)| differs(value, &other[key], is_nothing))
                || others.iter().any(|(key, value)| !entries.contains_key(key) && !is_nothing(value))
        }
        (Value::Array(items), Value::Array(others)) => {
            items.len() != others.len()
                || items.iter().zip(others).any(|(one, other)| differs(one, other, is_nothing))
        }
        (Value::Number(number), Value::Number(other)) => number.as_f64() != other.as_f64(),
        _ => one != other && !(is_nothing(one) && is_nothing(other)),
    }
}
