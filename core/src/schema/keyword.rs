//! What one keyword of a schema asks of a value.

use std::sync::Arc;

use serde_json::Value;

use super::node::Node;
use super::openapi::{DEEPEST, Reader};
use crate::format::Format;
use crate::format::openapi::format_named;
use crate::gostd::regexp::Pattern;
use crate::object::{Read, with_integers};

const TYPES: [&str; 8] = ["", "array", "boolean", "integer", "null", "number", "object", "string"];

pub(crate) enum Keyword {
    Type {
        names: Vec<String>,
        has_format: bool,
    },
    Allowed(Vec<Value>),
    Bound {
        limit: f64,
        is_upper: bool,
        is_exclusive: bool,
    },
    MultipleOf(f64),
    Size {
        unit: Unit,
        limit: u64,
        is_upper: bool,
    },
    Pattern(Arc<Pattern>),
    /// Where the schema has no type, a format also asks for a string.
    Format {
        format: Format,
        needs_text: bool,
    },
    Required(Vec<String>),
    AllOf(Vec<Node>),
    AnyOf(Vec<Node>),
    OneOf(Vec<Node>),
    Not(Box<Node>),

    // No CRD has these, but a plain JSON Schema may.
    /// `if`, `then` and `else`.
    Condition(Box<[Node; 3]>),
    /// `patternProperties`, and `additionalProperties` for the keys that nothing names.
    ByKey(Vec<(Arc<Pattern>, Node)>, Option<Box<Node>>),
    KeyNames(Box<Node>),
    UniqueItems,
    /// Completes "a schema with".
    Unsupported(&'static str),
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Characters,
    Items,
    Entries,
}

impl<'s> Reader<'s> {
    pub(super) fn keyword(&mut self, keyword: &str, value: &'s Value, schema: &'s Value) -> Option<Keyword> {
        let size = |unit| {
            Some(Keyword::Size { unit, limit: value.as_f64()? as u64, is_upper: keyword.starts_with("max") })
        };
        let bound =
            |is_upper, is_exclusive| Some(Keyword::Bound { limit: value.as_f64()?, is_upper, is_exclusive });
        let takes_number =
            keyword == "multipleOf" || keyword.starts_with("min") || keyword.starts_with("max");
        Some(match keyword {
            _ if takes_number && !value.is_number() && !value.is_null() => {
                Keyword::Unsupported("a limit that is no number")
            }
            "type" if schema.key("x-kubernetes-int-or-string") != true => {
                let names: Vec<_> =
                    value.as_str().into_iter().chain(value.strings()).map(str::to_owned).collect();
                if !names.iter().all(|name| TYPES.contains(&name.as_str())) {
                    return Some(Keyword::Unsupported("a type that does not exist"));
                }
                let has_format = schema.key("format").as_str().and_then(format_named).is_some();
                names.iter().any(|name| !name.is_empty()).then_some(Keyword::Type { names, has_format })?
            }
            "x-kubernetes-int-or-string" if *value == true => {
                Keyword::Type { names: vec!["integer".to_owned(), "string".to_owned()], has_format: false }
            }
            "enum" => Keyword::Allowed(
                value.as_array().filter(|all| !all.is_empty())?.iter().cloned().map(with_integers).collect(),
            ),
            "const" => Keyword::Allowed(vec![with_integers(value.clone())]),
            "minimum" => bound(false, schema.key("exclusiveMinimum") == true)?,
            "maximum" => bound(true, schema.key("exclusiveMaximum") == true)?,
            "exclusiveMinimum" => bound(false, true)?,
            "exclusiveMaximum" => bound(true, true)?,
            "multipleOf" => Keyword::MultipleOf(value.as_f64()?),
            "minLength" | "maxLength" => size(Unit::Characters)?,
            "minItems" | "maxItems" => size(Unit::Items)?,
            "minProperties" | "maxProperties" => size(Unit::Entries)?,
            "pattern" => Keyword::Pattern(self.pattern(value.as_str()?)),
            "format" => Keyword::Format {
                format: format_named(value.as_str()?)?,
                needs_text: schema.key("type").is_null() && schema.key("x-kubernetes-int-or-string") != true,
            },
            "required" => Keyword::Required(value.strings().map(str::to_owned).collect()),
            "allOf" => Keyword::AllOf(self.branches(value)?),
            "anyOf" => Keyword::AnyOf(self.branches(value)?),
            "oneOf" => Keyword::OneOf(self.branches(value)?),
            "not" => Keyword::Not(Box::new(self.branch(value))),
            _ => self.keyword_beyond_crds(keyword, value, schema)?,
        })
    }

    fn keyword_beyond_crds(&mut self, keyword: &str, value: &'s Value, schema: &'s Value) -> Option<Keyword> {
        Some(match (keyword, value) {
            ("if", _) => {
                Keyword::Condition(Box::new(["if", "then", "else"].map(|it| self.branch(schema.key(it)))))
            }
            ("patternProperties", Value::Object(patterns)) => {
                let patterns =
                    patterns.iter().map(|(key, it)| (self.pattern(key), self.branch(it))).collect();
                let others = schema.key("additionalProperties");
                Keyword::ByKey(patterns, (*others != false).then(|| Box::new(self.branch(others))))
            }
            ("additionalProperties", Value::Bool(false))
                if schema.get("properties").is_some() && schema.get("patternProperties").is_none() =>
            {
                Keyword::ByKey(Vec::new(), None)
            }
            ("propertyNames", _) => Keyword::KeyNames(Box::new(self.branch(value))),
            ("uniqueItems", Value::Bool(true)) => Keyword::UniqueItems,
            ("items" | "prefixItems", Value::Array(_)) => Keyword::Unsupported("a schema for each position"),
            ("contains", _) => Keyword::Unsupported("`contains`"),
            ("dependencies" | "dependentRequired" | "dependentSchemas", _) => {
                Keyword::Unsupported("dependencies")
            }
            ("unevaluatedItems" | "unevaluatedProperties", _) => Keyword::Unsupported("unevaluated parts"),
            ("$ref" | "$dynamicRef" | "$recursiveRef", _) => Keyword::Unsupported("a reference"),
            _ => return None,
        })
    }

    fn branch(&mut self, schema: &'s Value) -> Node {
        if self.depth < DEEPEST {
            return self.read(schema, false, false);
        }
        let mut node = Node::default();
        node.checks.keywords.push(Keyword::Unsupported("so many levels"));
        node
    }

    fn pattern(&mut self, source: &'s str) -> Arc<Pattern> {
        Arc::clone(self.patterns.entry(source).or_insert_with(|| Arc::new(Pattern::new(source))))
    }

    fn branches(&mut self, list: &'s Value) -> Option<Vec<Node>> {
        Some(
            list.as_array().filter(|all| !all.is_empty())?.iter().map(|branch| self.branch(branch)).collect(),
        )
    }
}

impl Keyword {
    /// Of a scalar's violations, only the first in this order is reported.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Type { .. } => 0,
            Self::Allowed(_) => 1,
            Self::Size { .. } | Self::Bound { .. } => 2,
            Self::Format { .. } => 3,
            _ => 4,
        }
    }

    /// For the keywords that need no look inside the value; the others pass.
    pub(crate) fn is_met_by(&self, value: &Value) -> bool {
        match (self, value) {
            // The server's type check overlooks a list where a string with a format belongs.
            (Self::Type { has_format: true, names }, Value::Array(_)) if names == &["string"] => true,
            (Self::Type { names, .. }, _) => names.iter().any(|name| is_of_type(value, name)),
            (Self::Allowed(allowed), _) => allowed.iter().any(|it| passes_for(value, it)),
            (&Self::Bound { limit, is_upper, is_exclusive }, Value::Number(number)) => {
                // For an integer, the server cuts off the limit's decimals.
                let exact = number.as_i64().map(|integer| integer.cmp(&(limit as i64)));
                let order = exact.or_else(|| number.as_f64()?.partial_cmp(&limit));
                order
                    .is_none_or(|order| if order.is_eq() { !is_exclusive } else { order.is_lt() == is_upper })
            }
            (&Self::MultipleOf(factor), Value::Number(number)) => match number.as_i64() {
                Some(integer) => factor >= 1.0 && integer % factor as i64 == 0,
                None => factor > 0.0 && number.as_f64().is_some_and(|number| is_multiple(number, factor)),
            },
            (&Self::Size { unit, limit, is_upper }, _) => {
                unit.count(value).is_none_or(|size| if is_upper { size <= limit } else { size >= limit })
            }
            (Self::Format { format, .. }, Value::String(text)) => (format.accepts)(text),
            (Self::Format { needs_text, .. }, _) => !needs_text || value.is_array(),
            _ => true,
        }
    }
}

impl Unit {
    pub(crate) fn count(self, value: &Value) -> Option<u64> {
        Some(match (self, value) {
            (Self::Characters, Value::String(text)) => text.chars().count(),
            (Self::Items, Value::Array(items)) => items.len(),
            (Self::Entries, Value::Object(entries)) => entries.len(),
            _ => return None,
        } as u64)
    }
}

fn is_of_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && number.is_i64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

/// The server converts a value to the type of the allowed one: `1.5` passes for `1`, and `65` for `A`.
fn passes_for(value: &Value, allowed: &Value) -> bool {
    match (value, allowed) {
        (Value::Number(number), Value::Number(allowed)) if allowed.is_i64() && !number.is_i64() => {
            number.as_f64().map(f64::trunc) == allowed.as_f64()
        }
        (Value::Number(number), Value::String(allowed)) => {
            let character = number.as_u64().and_then(|code| char::from_u32(code.try_into().ok()?));
            character.is_some_and(|character| allowed.chars().eq([character]))
        }
        _ => !value.is_null() && value == allowed,
    }
}

fn is_multiple(number: f64, factor: f64) -> bool {
    let times = if factor < 1.0 { 1.0 / factor * number } else { number / factor };
    let (whole, is_exact) = (times.trunc(), times.abs() < 2_f64.powi(53));
    is_exact && (times == whole || (whole > 0.0 && (times - whole) / (times + whole) < 1e-9))
}
