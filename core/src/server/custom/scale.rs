//! The fields that the `scale` subresource reads.

use serde_json::Value;

use crate::diagnostic::Code;
use crate::server::field::Field;

/// `paths` is the CRD's `subresources.scale`, and `prepared` the object with its defaults.
pub(super) fn check(object: Field, prepared: &Value, paths: &Value) {
    for name in ["specReplicasPath", "statusReplicasPath", "labelSelectorPath"] {
        let Some(path) = paths[name].as_str().and_then(|path| path.strip_prefix('.')) else { continue };
        let field = || path.split('.').fold(object, Field::key);
        let is_count = |value: &Value| value.as_u64().is_some_and(|count| i32::try_from(count).is_ok());
        match (name, read(prepared, path)) {
            (_, None) | ("labelSelectorPath", Some(Value::String(_))) => continue,
            ("labelSelectorPath", _) => field().expected(Code::WrongType, "a label selector as a string"),
            (_, Some(value)) if is_count(value) => continue,
            _ => field().expected(Code::OutOfRange, "a number of replicas from 0 to 2147483647"),
        };
    }
}

/// Gives null, which no field takes, if something other than a map is in the way.
fn read<'v>(object: &'v Value, path: &str) -> Option<&'v Value> {
    let mut value = object;
    for key in path.split('.') {
        value = match value {
            Value::Object(entries) => entries.get(key)?,
            Value::Null => return None,
            _ => return Some(&Value::Null),
        };
    }
    Some(value)
}
