//! What the mode `Resources` lets an author leave out, and function-patch-and-transform does not.

use serde_json::{Map, Value};

use crate::object::Read;

type Fields = Map<String, Value>;

fn fill(fields: &mut Fields, field: &str, value: &str) {
    if fields.get(field).is_none_or(|written| written.is_null() || written == "") {
        fields.insert(field.to_owned(), value.into());
    }
}

/// The type that goes with the first of these fields that is set.
fn implied_type(fields: &Fields, types: &[(&str, &'static str)]) -> Option<&'static str> {
    types.iter().find(|(field, _)| fields.get(*field).is_some_and(|it| !it.is_null())).map(|(_, kind)| *kind)
}

fn fill_type(fields: &mut Fields, types: &[(&str, &'static str)]) {
    if let Some(kind) = implied_type(fields, types) {
        fill(fields, "type", kind);
    }
}

pub(super) fn resource_names(spec: &mut Fields) {
    let resources = spec.get_mut("resources").and_then(Value::as_array_mut).into_iter().flatten();
    for (index, resource) in resources.enumerate() {
        if let Some(resource) = resource.as_object_mut() {
            fill(resource, "name", &format!("resource-{index}"));
        }
    }
}

/// The API server stores an embedded object's null `metadata` as a map, which a patch can then write into.
pub(super) fn resource(resource: &mut Fields) {
    if let Some(metadata @ Value::Null) = resource.get_mut("base").and_then(|base| base.get_mut("metadata")) {
        *metadata = Fields::new().into();
    }
}

/// The source decides the type, whatever is written.
pub(super) fn connection_detail(detail: &mut Fields) {
    const KEY: (&str, &str) = ("fromConnectionSecretKey", "FromConnectionSecretKey");
    let types = [("value", "FromValue"), ("fromFieldPath", "FromFieldPath"), KEY];
    let Some(kind) = implied_type(detail, &types) else { return };
    detail.insert("type".to_owned(), kind.into());
    if let Some(key) = detail.get(KEY.0).filter(|_| kind == KEY.1).cloned() {
        fill(detail, "name", key.text());
    }
}

pub(super) fn condition(condition: &mut Fields) {
    fill(condition, "type", "Ready");
    fill(condition, "status", "True");
}

pub(super) fn policy(policy: &mut Fields) {
    let Some(options) = policy.get("mergeOptions") else { return };
    let flag = |name: &str| if options[name].is_null() { Some(false) } else { options[name].as_bool() };
    let merge = match (options, flag("keepMapValues"), flag("appendSlice")) {
        (Value::Null, ..) => "Replace",
        (Value::Object(_), Some(true), Some(false)) => "MergeObjects",
        (Value::Object(_), Some(true), Some(true)) => "MergeObjectsAppendArrays",
        (Value::Object(_), Some(false), Some(false)) => "ForceMergeObjects",
        (Value::Object(_), Some(false), Some(true)) => "ForceMergeObjectsAppendArrays",
        // The function refuses what is left.
        _ => return,
    };
    policy.shift_remove("mergeOptions");
    policy.insert("toFieldPath".to_owned(), merge.into());
}

pub(super) fn transform(transform: &mut Fields) {
    fill_type(transform, &[("string", "string"), ("math", "math")]);
}

pub(super) fn math(math: &mut Fields) {
    fill_type(math, &[("clampMin", "ClampMin"), ("clampMax", "ClampMax"), ("multiply", "Multiply")]);
}

pub(super) fn string(string: &mut Fields) {
    fill_type(string, &[("fmt", "Format"), ("convert", "Convert"), ("regexp", "Regexp")]);
}

pub(super) fn pattern(pattern: &mut Fields) {
    fill(pattern, "type", "literal");
}
