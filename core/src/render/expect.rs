//! Compares the documents of a render with those that were expected.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value};

use super::Rendered;
use super::objects::through_doubles;
use super::output::API_VERSION;
use super::secrets::{masked, secrets};
use crate::drift::hunks;
use crate::manifest::ObjectId;
use crate::object::Read;
use crate::path::{PathRule, Segment};
use crate::redact::{MASK, Redactor, scrubber};
use crate::yaml;

const CONTEXT_LINES: u32 = 3;
const SIDES: [&str; 2] = ["expected", "rendered"];

/// One of the two may be absent.
type Pair = [Option<Value>; 2];

impl Rendered {
    /// A unified diff from the expected documents to the rendered ones, or `None` if they are the same.
    ///
    /// The order of documents and of keys does not count. Sensitive values are masked unless the render was
    /// told to show them, and a difference in one is still seen. Once a function has seen a secret, all values are.
    pub fn differences(&self, expected: &[Value]) -> Option<String> {
        let expected =
            expected.iter().flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let mut groups: BTreeMap<String, [Vec<Value>; 2]> = BTreeMap::new();
        let sides = expected.map(|it| (0, it)).chain(self.documents.iter().map(|it| (1, it)));
        for (side, document) in sides {
            let document = normal(document, &self.ignored);
            groups.entry(label(&document)).or_default()[side].push(document);
        }
        let pairs: Vec<_> = groups
            .into_iter()
            .flat_map(|(label, sides)| unequal_pairs(sides).map(move |pair| (label.clone(), pair)))
            .collect();
        if pairs.is_empty() {
            return None;
        }
        let hider = self.secrets.known().map(|(redactor, known)| {
            let documents = pairs.iter().flat_map(|(_, pair)| pair).flatten();
            let own = documents.flat_map(|document| sensitive_values(redactor, document));
            let scrub = scrubber(known.chain(own).collect::<Vec<_>>().into_iter());
            Hider { redactor, scrub, hides_all: self.secrets.is_handed_out() }
        });
        let section = |(label, pair): (String, Pair)| match &hider {
            Some(hider) => section(&(hider.scrub)(&label), hider.hide(&pair)),
            None => section(&label, pair),
        };
        Some(pairs.into_iter().map(section).collect())
    }
}

/// Documents with one label are each other's counterparts.
fn label(document: &Value) -> String {
    match document["metadata"]["annotations"]["crossplane.io/composition-resource-name"].as_str() {
        Some(key) => format!("resource {key}"),
        None if document["apiVersion"] == API_VERSION => document.kind().to_owned(),
        None => ObjectId::of(document).to_string(),
    }
}

fn normal(document: &Value, ignored: &[PathRule]) -> Value {
    let mut places: Vec<_> = ignored
        .iter()
        .filter_map(|rule| rule.path_for(document))
        .flat_map(|it| it.select(document))
        .collect();
    // From the end, so that the positions of the other items hold.
    places.sort();
    places.dedup();
    let mut document = document.clone();
    for mut place in places.into_iter().rev() {
        match (place.pop(), place.get_exact_mut(&mut document)) {
            (Some(Segment::Key(key)), Some(Value::Object(fields))) => _ = fields.shift_remove(&key),
            (Some(Segment::Index(index)), Some(Value::Array(items))) => _ = items.remove(index),
            _ => {}
        }
    }
    through_doubles(&mut document);
    document.sort_all_objects();
    document
}

/// Results share a label, and so may the resources of nested XRs.
fn unequal_pairs(sides: [Vec<Value>; 2]) -> impl Iterator<Item = Pair> {
    let mut surplus: HashMap<String, [Vec<Value>; 2]> = HashMap::new();
    for (side, documents) in sides.into_iter().enumerate() {
        for document in documents {
            let equal = surplus.entry(document.to_string()).or_default();
            if equal[1 - side].pop().is_none() {
                equal[side].push(document);
            }
        }
    }
    let [mut expected, mut rendered] = [0, 1].map(|side| {
        let mut left: Vec<_> = surplus.values_mut().flat_map(|it| std::mem::take(&mut it[side])).collect();
        left.sort_by_cached_key(|it| [it.kind(), it.namespace(), it.name(), &it.to_string()].join(" "));
        left.into_iter()
    });
    std::iter::from_fn(move || Some([expected.next(), rendered.next()]).filter(|pair| pair != &[None, None]))
}

fn section(label: &str, pair: Pair) -> String {
    let label = label.replace(char::is_control, " ");
    let [old, new] = pair.map(|side| side.as_ref().map(yaml::write).unwrap_or_default());
    let body = match hunks(&old, &new, CONTEXT_LINES) {
        none if none.is_empty() => "@@ they differ in what is masked @@\n".to_owned(),
        some => some,
    };
    format!("--- {}: {label}\n+++ {}: {label}\n{body}", SIDES[0], SIDES[1])
}

fn is_connection(document: &Value) -> bool {
    document["apiVersion"] == API_VERSION && document["kind"] == "Connection"
}

fn sensitive_values(redactor: &Redactor, document: &Value) -> Vec<Vec<u8>> {
    let details = document["values"].as_object().filter(|_| is_connection(document));
    let mut values: Vec<_> = details.into_iter().flat_map(Map::values).map(|it| it.text().into()).collect();
    values.extend(secrets(redactor, document.clone()));
    values
}

struct Hider<'a, Scrub> {
    redactor: &'a Redactor,
    scrub: Scrub,
    /// A function has seen a secret, and may have put it anywhere, in any form.
    hides_all: bool,
}

impl<Scrub: Fn(&str) -> String> Hider<'_, Scrub> {
    fn hide(&self, pair: &Pair) -> Pair {
        let mut shown = pair.each_ref().map(|side| side.as_ref().map(|document| self.masked(document)));
        if let ([Some(old), Some(new)], [Some(shown_old), Some(shown_new)]) = (pair, &mut shown) {
            mark([old, new], [shown_old, shown_new]);
        }
        shown.iter_mut().flatten().for_each(|document| self.scrub_keys(document));
        shown
    }

    fn masked(&self, document: &Value) -> Value {
        let mut shown = masked(self.redactor, &self.redactor.redact(document));
        for (key, field) in shown.as_object_mut().into_iter().flatten() {
            let is_type = key == "apiVersion" || key == "kind";
            if (self.hides_all && !is_type) || (key == "values" && is_connection(document)) {
                each_scalar(field, &|value| *value = MASK.into());
            }
        }
        each_scalar(&mut shown, &|value| {
            let plain = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let scrubbed = (self.scrub)(&plain);
            if scrubbed != plain {
                *value = scrubbed.into();
            }
        });
        shown
    }

    fn scrub_keys(&self, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub_keys(item)),
            Value::Object(map) => {
                for (key, mut member) in std::mem::take(map) {
                    self.scrub_keys(&mut member);
                    map.insert((self.scrub)(&key), member);
                }
            }
            _ => {}
        }
    }
}

/// Where one side holds a secret and the two differ, the other may hold its earlier value: neither is shown.
fn mark(plain: [&Value; 2], shown: [&mut Value; 2]) {
    match shown {
        _ if plain[0] == plain[1] => {}
        [Value::Object(old), Value::Object(new)] => {
            for (key, old) in old {
                new.get_mut(key).into_iter().for_each(|new| mark(plain.map(|it| &it[key]), [old, new]));
            }
        }
        [Value::Array(old), Value::Array(new)] => {
            for (position, (old, new)) in old.iter_mut().zip(new).enumerate() {
                mark(plain.map(|it| &it[position]), [old, new]);
            }
        }
        [old, new] if old != plain[0] || new != plain[1] => {
            [*old, *new] = SIDES.map(|side| format!("{MASK} ({side})").into());
        }
        _ => {}
    }
}

fn each_scalar(value: &mut Value, act: &impl Fn(&mut Value)) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter_mut().for_each(|item| each_scalar(item, act)),
        Value::Object(map) => map.values_mut().for_each(|member| each_scalar(member, act)),
        scalar => act(scalar),
    }
}
