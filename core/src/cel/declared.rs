//! What the compiler knows of a value from its OpenAPI schema: its type, and how large it can be.
//! As `SchemaDeclType`.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::functions::{BOUNDED_INT_OR_STRING, Library};
use super::syntax::{escaped, unescaped};
use super::types::Type;
use crate::object::Read;

/// Where a schema sets no bound, the size of a request does.
const MOST_REQUEST_BYTES: u64 = 3 << 20;

/// The fields that rules see in every resource.
static STANDARD: LazyLock<Value> = LazyLock::new(|| {
    let text = json!({"type": "string"});
    let metadata = json!({"type": "object", "properties": {"name": text, "generateName": text}});
    json!({"apiVersion": text, "kind": text, "metadata": metadata})
});

#[derive(Clone, Copy)]
pub(crate) struct Declared<'s> {
    schema: &'s Value,
    is_resource: bool,
}

impl PartialEq for Declared<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.schema, other.schema) || self.name().is_some_and(|name| Some(name) == other.name())
    }
}

impl<'s> Declared<'s> {
    pub(crate) fn new(schema: &'s Value, is_root: bool) -> Self {
        Self { schema, is_resource: is_root || schema["x-kubernetes-embedded-resource"] == true }
    }

    /// `None` for what rules cannot see: a value of no type, or a list or map of such values.
    pub(crate) fn value_type(self) -> Option<Type<'s>> {
        if self.schema["x-kubernetes-int-or-string"] == true {
            return Some(Type::Dyn);
        }
        Some(match (self.schema["type"].text(), self.schema["format"].text()) {
            ("array", _) => Type::list(self.element()?.value_type()?),
            ("object", _) => match self.element() {
                Some(values) => Type::map(Type::Text, values.value_type()?),
                None => Type::Struct(self),
            },
            ("string", "byte") => Type::Bytes,
            ("string", "duration") => Type::Duration,
            ("string", "date" | "date-time") => Type::Time,
            ("string", _) => Type::Text,
            ("boolean", _) => Type::Bool,
            ("integer", _) => Type::Int,
            ("number", _) => Type::Double,
            _ if self.schema["$type"] == "dyn" => Type::Dyn,
            _ if self.schema["$type"] == "Quantity" => Type::Opaque("Quantity"),
            _ => return None,
        })
    }

    /// The items of a list, or the values of a map.
    pub(super) fn element(self) -> Option<Self> {
        let inner = match self.schema["type"].text() {
            "array" => &self.schema["items"],
            "object" => &self.schema["additionalProperties"],
            _ => return None,
        };
        inner.is_object().then(|| Self::new(inner, false))
    }

    pub(crate) fn property(self, name: &str) -> Option<Self> {
        let standard = STANDARD.get(name).filter(|_| self.is_resource && !self.declares_standard_fields());
        standard.or_else(|| self.schema["properties"].get(name)).map(|inner| Self::new(inner, false))
    }

    /// That of a type which the server declares in code.
    pub(super) fn name(self) -> Option<&'s str> {
        self.schema["$id"].as_str()
    }

    /// The values of a map that have one size under any name, as a device's attributes do.
    pub(super) fn sized_element(self) -> Option<Self> {
        self.element().filter(|values| values.schema.get("$size").is_some())
    }

    /// In a CRD, keys count as empty.
    pub(super) fn longest_key(self) -> Option<u64> {
        matches!(self.value_type()?, Type::Map(_)).then(|| self.schema["$keySize"].as_u64().unwrap_or(0))
    }

    /// A property by the name that it has in an expression.
    pub(super) fn field(self, written: &str) -> Option<Self> {
        let name = unescaped(written);
        self.property(&name).filter(|_| escaped(&name) == written)
    }

    fn declares_standard_fields(self) -> bool {
        let (own, metadata) = (&self.schema["properties"], &self.schema["properties"]["metadata"]);
        let names = &metadata["properties"];
        let texts = [&own["apiVersion"], &own["kind"], &names["name"], &names["generateName"]];
        metadata["type"] == "object" && texts.iter().all(|it| it["type"] == "string")
    }

    /// The most bytes of a text, or elements of a list or map. Numbers and objects count as empty.
    pub(super) fn most_elements(self, library: Library) -> Option<u64> {
        if let Some(size) = self.schema["$size"].as_u64() {
            return Some(size);
        }
        let bound = |keyword: &str| self.schema[keyword].as_f64().map(|most| most as u64);
        let room = MOST_REQUEST_BYTES - 2;
        let fitting = |overhead: u64| room / (self.element().map_or(0, Self::least_bytes) + overhead);
        // A character takes up to four bytes.
        let of_characters = || bound("maxLength").map(|most| most.saturating_mul(4));
        let longest_allowed = || self.schema["enum"].items().iter().map(|it| it.text().len() as u64).max();
        Some(match self.value_type()? {
            Type::Dyn => of_characters().filter(|_| library.has(BOUNDED_INT_OR_STRING)).unwrap_or(room),
            Type::Text => of_characters().or_else(longest_allowed).unwrap_or(room),
            Type::Bytes => bound("maxLength").unwrap_or(room),
            Type::Time if self.schema["format"] == "date" => 12,
            Type::Time | Type::Duration => 32,
            Type::List(_) => bound("maxItems").unwrap_or_else(|| fitting(1)),
            Type::Map(_) => bound("maxProperties").unwrap_or_else(|| fitting(6)),
            _ => 0,
        })
    }

    /// How many such values fit in one request.
    pub(crate) fn most_in_request(self) -> u64 {
        MOST_REQUEST_BYTES / (self.least_bytes() + 1)
    }

    /// Of the shortest JSON.
    fn least_bytes(self) -> u64 {
        match self.value_type() {
            Some(Type::Dyn | Type::Int | Type::Double) => 1,
            Some(Type::Duration) => 3,
            Some(Type::Bool) => 4,
            Some(Type::Time) if self.schema["format"] == "date" => 12,
            Some(Type::Time) => 21,
            Some(Type::Struct(_)) => {
                let mut required: Vec<_> = self.schema["required"].items().iter().map(Read::text).collect();
                required.sort_unstable();
                required.dedup();
                let bytes = |name: &str| {
                    let field = self.property(name).filter(|it| it.schema["default"].is_null())?;
                    field.value_type().map(|_| name.len() as u64 + field.least_bytes() + 4)
                };
                2 + required.into_iter().filter_map(bytes).sum::<u64>()
            }
            _ => 2,
        }
    }
}
