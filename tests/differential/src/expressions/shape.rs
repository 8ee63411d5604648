//! Random schemas with random bounds, and values that fit them.

use fastrand::Rng;
use serde_json::{Map, Value, json};

/// By their names in the grammar.
pub(super) const SCALARS: [&str; 11] =
    ["string", "string", "string", "int", "int", "bool", "double", "time", "duration", "bytes", "dyn"];

pub(super) const TEXTS: [&str; 16] = [
    "",
    "a",
    "b",
    "ab",
    "a,b,c",
    "A b ",
    "é",
    "10",
    "1.5",
    "500Mi",
    "10.0.0.1",
    "10.0.0.0/8",
    "1.2.3",
    "90m",
    "https://a.io/b?c=d",
    "a-rather-long-name-of-31-letters",
];

/// As a schema has them, and as an expression does.
const NAMES: [(&str, &str); 8] = [
    ("a", "a"),
    ("b", "b"),
    ("c", "c"),
    ("d", "d"),
    ("e", "e"),
    ("f-g", "f__dash__g"),
    ("namespace", "namespace"),
    ("if", "__if__"),
];

#[derive(Clone)]
pub(super) enum Shape {
    Scalar(&'static str),
    List(Box<Shape>),
    Map(Box<Shape>),
    Object(Vec<((&'static str, &'static str), Shape)>),
}

pub(super) fn pick<T: Copy>(rng: &mut Rng, all: &[T]) -> T {
    all[rng.usize(..all.len())]
}

impl Shape {
    pub(super) fn object(rng: &mut Rng, depth: u32) -> Self {
        let mut names = NAMES;
        rng.shuffle(&mut names);
        let count = rng.usize(2..=3 + 2 * depth as usize).min(names.len());
        Self::Object(names[..count].iter().map(|name| (*name, Self::random(rng, depth))).collect())
    }

    fn random(rng: &mut Rng, depth: u32) -> Self {
        match if depth == 0 { 9 } else { rng.u32(..10) } {
            0 | 1 => Self::List(Box::new(Self::random(rng, depth - 1))),
            2 => Self::List(Box::new(Self::object(rng, depth - 1))),
            3 => Self::Map(Box::new(Self::random(rng, depth - 1))),
            4 => Self::object(rng, depth - 1),
            _ => Self::Scalar(pick(rng, &SCALARS)),
        }
    }

    /// Such as `list int`.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Scalar(name) => (*name).to_owned(),
            Self::List(item) => format!("list {}", item.name()),
            Self::Map(value) => format!("map {}", value.name()),
            Self::Object(_) => "object".to_owned(),
        }
    }

    /// No bound is so low that [`Self::value`] would break it.
    pub(super) fn schema(&self, rng: &mut Rng) -> Value {
        let text = |format: &str| json!({"type": "string", "format": format});
        let (mut schema, bound) = match self {
            Self::Scalar("string") if rng.u32(..8) == 0 => (json!({"type": "string", "enum": TEXTS}), None),
            Self::Scalar("string") => (json!({"type": "string"}), Some("maxLength")),
            Self::Scalar("int") => (json!({"type": "integer"}), None),
            Self::Scalar("bool") => (json!({"type": "boolean"}), None),
            Self::Scalar("double") => (json!({"type": "number"}), None),
            Self::Scalar("time") => (text("date-time"), None),
            Self::Scalar("duration") => (text("duration"), None),
            Self::Scalar("bytes") => (text("byte"), Some("maxLength")),
            Self::Scalar(_) => (json!({"x-kubernetes-int-or-string": true}), Some("maxLength")),
            Self::List(item) => (json!({"type": "array", "items": item.schema(rng)}), Some("maxItems")),
            Self::Map(value) => {
                (json!({"type": "object", "additionalProperties": value.schema(rng)}), Some("maxProperties"))
            }
            Self::Object(fields) => {
                let properties: Map<_, _> =
                    fields.iter().map(|(name, it)| (name.0.to_owned(), it.schema(rng))).collect();
                let required: Vec<_> =
                    fields.first().map(|(name, _)| name.0).filter(|_| rng.bool()).into_iter().collect();
                (json!({"type": "object", "properties": properties, "required": required}), None)
            }
        };
        if let Some(keyword) = bound.filter(|_| rng.u32(..6) > 0) {
            let least = if keyword == "maxLength" { 32 } else { 3 };
            let spread = pick(rng, &[5, 50, 1000]);
            schema[keyword] = (least + rng.u32(..spread)).into();
        }
        schema
    }

    pub(super) fn value(&self, rng: &mut Rng) -> Value {
        match self {
            Self::Scalar("string") => pick(rng, &TEXTS).into(),
            Self::Scalar("int") => rng.i64(-1..5).into(),
            Self::Scalar("bool") => rng.bool().into(),
            Self::Scalar("double") => pick(rng, &[0.0, 1.0, -2.5, 1234.5678]).into(),
            Self::Scalar("time") => {
                pick(rng, &["2024-02-29T23:30:00Z", "1999-07-01T01:02:03.5+02:00"]).into()
            }
            Self::Scalar("duration") => pick(rng, &["0s", "90m", "1.5s"]).into(),
            Self::Scalar("bytes") => pick(rng, &["YQ==", "YWJj"]).into(),
            Self::Scalar(_) => Self::Scalar(pick(rng, &["int", "string"])).value(rng),
            Self::List(item) => (0..rng.usize(..4)).map(|_| item.value(rng)).collect(),
            // The server goes through a map in a random order, so only one entry gives a repeatable result.
            Self::Map(value) => (0..rng.usize(..2)).map(|_| ("a", value.value(rng))).collect(),
            Self::Object(fields) => {
                let mut entries = Map::new();
                for (position, (name, field)) in fields.iter().enumerate() {
                    if position == 0 || rng.u32(..12) > 0 {
                        entries.insert(name.0.to_owned(), field.value(rng));
                    }
                }
                entries.into()
            }
        }
    }
}
