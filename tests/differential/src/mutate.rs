//! Draws one random change of an object.

use fastrand::Rng;
use serde_json::Value;

use crate::change::{Change, Step};
use crate::openapi::Schema;
use crate::values::Values;

/// The server sets or ignores these, or takes them from the URL.
const LEFT_ALONE: [&str; 3] = ["apiVersion", "kind", "status"];
const METADATA: [&str; 6] =
    ["name", "generateName", "labels", "annotations", "finalizers", "ownerReferences"];

/// A field that the object has, or could have.
struct Site<'a> {
    path: Vec<Step>,
    key: &'a str,
    value: Option<&'a Value>,
    schema: Schema<'a>,
}

pub(crate) fn change(object: &Value, schema: Schema, values: &Values, rng: &mut Rng) -> Option<Change> {
    let mut sites = Vec::new();
    collect(Site { path: Vec::new(), key: "", value: Some(object), schema }, &mut sites);
    let is_metadata = |site: &Site| site.path[0] == Step::Key("metadata".to_owned());
    let (adds, shuns_metadata) = (rng.u8(..3) == 0, rng.u8(..4) > 0);
    let fitting =
        sites.iter().filter(|site| site.value.is_none() == adds && !(shuns_metadata && is_metadata(site)));
    let Site { path, key, value, schema } =
        rng.choice(fitting.collect::<Vec<_>>()).or_else(|| rng.choice(&sites))?;
    let mut path = path.clone();
    let value = match (value, rng.u8(..20)) {
        (Some(_), 0..3) => None,
        (Some(_), 3) => Some(Value::Null),
        (Some(Value::Array(items)), 4..16) => {
            path.push(Step::Index(items.len()));
            let copy = rng.choice(items).filter(|_| rng.bool()).cloned();
            Some(copy.unwrap_or_else(|| values.pick(key, schema.item(), rng)))
        }
        (Some(Value::Object(entries)), 4..16) if schema.properties().is_empty() => {
            let (known, copy) = rng.choice(entries).map(|(key, value)| (key.clone(), value.clone())).unzip();
            let new_key =
                known.filter(|_| rng.bool()).map(|key| garble(&key, rng)).unwrap_or_else(|| values.word(rng));
            path.push(Step::Key(new_key));
            Some(copy.unwrap_or_else(|| values.pick(key, schema.field(""), rng)))
        }
        (Some(Value::String(text)), 4..8) => Some(garble(text, rng).into()),
        // Another text of the same object makes a clash or a reference.
        (Some(Value::String(_)), 8..10) => {
            let texts = sites.iter().filter(|site| site.key == *key).filter_map(|site| site.value?.as_str());
            rng.choice(texts.collect::<Vec<_>>()).map(Value::from)
        }
        (Some(Value::Number(number)), 4..8) => {
            number.as_i64().map(|it| it.saturating_add(rng.i64(-1..=1)).into())
        }
        _ => Some(values.pick(key, *schema, rng)),
    };
    Some(Change { path, value })
}

fn collect<'a>(site: Site<'a>, sites: &mut Vec<Site<'a>>) {
    let child = |step, key, value, schema| Site {
        path: [site.path.as_slice(), &[step]].concat(),
        key,
        value,
        schema,
    };
    match site.value {
        Some(Value::Array(items)) => {
            for (index, item) in items.iter().enumerate() {
                collect(child(Step::Index(index), site.key, Some(item), site.schema.item()), sites);
            }
        }
        Some(Value::Object(entries)) => {
            let absent = site.schema.properties().into_iter().filter(|key| !entries.contains_key(*key));
            let is_open = |key: &&str| match site.key {
                "" if site.path.is_empty() => !LEFT_ALONE.contains(key),
                "metadata" => METADATA.contains(key),
                _ => true,
            };
            for key in entries.keys().map(String::as_str).chain(absent).filter(is_open) {
                collect(
                    child(Step::Key(key.to_owned()), key, entries.get(key), site.schema.field(key)),
                    sites,
                );
            }
        }
        _ => {}
    }
    if !site.path.is_empty() {
        sites.push(site);
    }
}

fn garble(text: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let at = rng.usize(..=letters.len());
    match rng.u8(..5) {
        0 => return text.to_uppercase(),
        1 => letters.truncate(at),
        2 if at < letters.len() => drop(letters.remove(at)),
        _ => letters.insert(at, rng.choice("a09-._/:*, A".chars().collect::<Vec<_>>()).unwrap_or('a')),
    }
    letters.into_iter().collect()
}
