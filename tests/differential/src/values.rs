//! Values to put into fields: borrowed from other objects, or made up near the usual limits.

use std::collections::HashMap;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::openapi::Schema;

const WORDS: &str = r#"["", "", "a", "web", "Web", "WEB", "a b", " a", "-a", "a-", "a.b", "a..b", "a_b", "a--b", "1a", "0",
    "80", "-1", "*", "*.example.com", ".", "..", "/", "/a", "a/b", "a/b/c", "../a", "/a/../b", "//", "a:b", "a=b", "%",
    "50%", "0%", "150%", "é", "example.com", "example.com.", "example.com/a", "kubernetes.io/a", "10.1.2.3", "010.1.2.3",
    "127.0.0.1", "0.0.0.0", "2001:db8::1", "10.0.0.0/8", "10.1.2.3/8", "2001:db8::/64", "https://example.com/a", "1s",
    "500m", "1.5", "-1Gi", "1Gi", "None", "true", "2030-01-31T12:00:00Z"]"#;
const NUMBERS: [i64; 26] = [
    -2147483648,
    -1,
    -1,
    0,
    0,
    0,
    1,
    1,
    2,
    10,
    30,
    31,
    80,
    100,
    101,
    256,
    511,
    512,
    600,
    3601,
    30080,
    65535,
    65536,
    100001,
    1000000001,
    2147483647,
];
const LENGTHS: [usize; 9] = [15, 16, 52, 53, 63, 64, 253, 254, 1025];
/// Made-up values get no deeper than this.
const DEEPEST: usize = 4;

pub(crate) struct Values {
    words: Vec<String>,
    /// What has been seen under each key; the items of a list count under its key too.
    by_key: HashMap<String, Vec<Value>>,
}

impl Values {
    pub(crate) fn new() -> Self {
        Self { words: serde_json::from_str(WORDS).expect("the words are JSON"), by_key: HashMap::new() }
    }

    pub(crate) fn learn(&mut self, key: &str, value: &Value) {
        let known = self.by_key.entry(key.to_owned()).or_default();
        if !known.contains(value) && value.to_string().len() < 2000 {
            known.push(value.clone());
        }
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.learn(key, item)),
            Value::Object(entries) => entries.iter().for_each(|(key, value)| self.learn(key, value)),
            _ => {}
        }
    }

    pub(crate) fn pick(&self, key: &str, schema: Schema, rng: &mut Rng) -> Value {
        self.pick_within(DEEPEST, key, schema, rng)
    }

    pub(crate) fn word(&self, rng: &mut Rng) -> String {
        match rng.u8(..8) {
            0 => "a".repeat(LENGTHS[rng.usize(..LENGTHS.len())]),
            _ => self.words[rng.usize(..self.words.len())].clone(),
        }
    }

    fn pick_within(&self, depth: usize, key: &str, schema: Schema, rng: &mut Rng) -> Value {
        let seen: Vec<_> =
            self.by_key.get(key).into_iter().flatten().filter(|value| fits(value, schema)).collect();
        let listed = schema.node["enum"].as_array().and_then(|values| rng.choice(values));
        match (listed, rng.choice(seen), rng.u8(..10)) {
            (Some(value), _, 0..7) | (_, Some(value), 0..6) => value.clone(),
            _ => self.make_up(depth, key, schema, rng),
        }
    }

    fn make_up(&self, depth: usize, key: &str, schema: Schema, rng: &mut Rng) -> Value {
        let inner = |key: &str, schema, rng: &mut Rng| self.pick_within(depth - 1, key, schema, rng);
        let number = |rng: &mut Rng| {
            let bounds = ["minimum", "maximum"].iter().filter_map(|bound| schema.node[bound].as_i64());
            let near = rng.choice(bounds.collect::<Vec<_>>()).filter(|_| rng.bool());
            near.map_or(NUMBERS[rng.usize(..NUMBERS.len())], |bound| bound.saturating_add(rng.i64(-1..=1)))
        };
        match schema.type_name() {
            "object" | "array" if depth == 0 => Value::Null,
            "object" if schema.properties().is_empty() => {
                let keys: Vec<_> = (0..rng.u8(..3)).map(|_| self.word(rng)).collect();
                keys.into_iter().map(|key| (key.clone(), inner(&key, schema.field(&key), rng))).collect()
            }
            "object" => {
                let (properties, mut entries) = (schema.properties(), Map::new());
                for name in &properties {
                    let is_required =
                        schema.node["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
                    if if is_required { rng.u8(..10) > 0 } else { rng.usize(..=properties.len()) < 2 } {
                        entries.insert((*name).to_owned(), inner(name, schema.field(name), rng));
                    }
                }
                entries.into()
            }
            "array" => (0..rng.u8(..3)).map(|_| inner(key, schema.item(), rng)).collect(),
            "boolean" => rng.bool().into(),
            "integer" => number(rng).into(),
            "number" => json!(number(rng) as f64 + f64::from(rng.u8(..2)) / 2.0),
            "" if rng.u8(..3) == 0 => number(rng).into(),
            _ => self.word(rng).into(),
        }
    }
}

/// Whether a value is likely to get past decoding, where most changes would be wasted.
fn fits(value: &Value, schema: Schema) -> bool {
    match (value, schema.type_name()) {
        (Value::Object(entries), "object" | "") => {
            let known = schema.properties();
            entries.keys().all(|key| known.is_empty() || known.contains(&key.as_str()))
                && schema.node.get("oneOf").is_none()
        }
        (Value::Array(items), "array") => items.iter().all(|item| fits(item, schema.item())),
        (Value::String(_), "string" | "") | (Value::Number(_), "integer" | "number" | "") => true,
        (Value::Bool(_), "boolean") => true,
        _ => false,
    }
}
