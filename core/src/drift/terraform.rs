//! The text that the Terraform kubectl provider hashes into `yaml_incluster`.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Number, Value};

use super::canonical::integer;
use crate::object::Read;
use crate::path::{Path, PathRule, Segment};
use crate::stored::LAST_APPLIED;

const SKIPPED_METADATA: &[&str] = &[
    "creationTimestamp",
    "finalizers",
    "generation",
    "initializers",
    "managedFields",
    "ownerReferences",
    "resourceVersion",
    "uid",
];

/// The `key=value` list behind a Terraform fingerprint, for finding out why two differ. Nothing is masked.
pub fn terraform_fields(desired: &Value, live: &Value, ignore: &[PathRule]) -> String {
    let mut skipped: HashSet<_> = SKIPPED_METADATA.iter().map(|field| format!("metadata.{field}")).collect();
    skipped.extend(["status".to_owned(), format!("metadata.annotations.{LAST_APPLIED}")]);
    for rule in ignore.iter().filter_map(|rule| rule.path_for(desired)) {
        match dotted(rule) {
            Some(prefix) => skipped.extend([prefix]),
            None => skipped.extend(rule.select(desired).iter().filter_map(dotted)),
        }
    }
    let is_skipped = |key: &str| {
        let mut prefixes = key.match_indices('.').filter_map(|(end, _)| key.get(..end));
        skipped.contains(key) || prefixes.any(|prefix| skipped.contains(prefix))
    };
    let live = flatten(live);
    let keys = flatten(desired).into_keys().filter(|key| !is_skipped(key));
    let fields: Vec<_> = keys.filter_map(|key| Some(format!("{key}={}", live.get(&key)?.trim()))).collect();
    fields.join(",")
}

/// The provider's spelling of a path that has no wildcards or selectors.
fn dotted(path: &Path) -> Option<String> {
    let steps = path.segments().iter().map(|step| match step {
        Segment::Key(key) => Some(key.clone()),
        Segment::Index(index) => Some(index.to_string()),
        _ => None,
    });
    Some(steps.collect::<Option<Vec<_>>>()?.join("."))
}

fn flatten(object: &Value) -> BTreeMap<String, String> {
    let fields = object.entries();
    let fields = fields.filter(|(key, value)| !key.is_empty() && !value.is_null());
    let mut pending: Vec<_> = fields.map(|(key, value)| (key.clone(), value)).collect();
    let mut flat = BTreeMap::new();
    while let Some((prefix, value)) = pending.pop() {
        let (key, text) = match value {
            Value::Object(fields) => {
                pending.extend(fields.iter().map(|(key, field)| (format!("{prefix}.{key}"), field)));
                continue;
            }
            Value::Array(items) => {
                pending.extend(
                    items.iter().enumerate().map(|(index, item)| (format!("{prefix}.{index}"), item)),
                );
                (prefix + ".#", items.len().to_string())
            }
            Value::Null => (prefix, "<invalid reflect.Value>".to_owned()),
            Value::Bool(flag) => (prefix, flag.to_string()),
            Value::Number(number) => (prefix, go_number(number)),
            Value::String(text) => (prefix, text.clone()),
        };
        // Where a dotted key collides with a nested one the provider picks at random; we pick the greater.
        let kept: &mut String = flat.entry(key).or_default();
        if text > *kept {
            *kept = text;
        }
    }
    flat
}

/// Go's `%v`. A whole float has become an integer on its way through JSON.
fn go_number(number: &Number) -> String {
    if let Some(integer) = integer(number) {
        return integer.to_string();
    }
    let float = number.as_f64().unwrap_or_default();
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((digits, power)) if !(-4..6).contains(&power) => format!("{digits}e{power:+03}"),
        _ => float.to_string(),
    }
}
