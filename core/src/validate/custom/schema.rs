//! A schema in the form that the checks use.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use serde_json::Value;

use super::keyword::Keyword;
use super::prepare::as_sent;
use super::rules::Rule;
use crate::cel::{self, ScalarType};
use crate::gostd::regexp::Pattern;
use crate::schema::ListType;

/// Bounds the recursion of every walk through a schema.
const DEEPEST: usize = 100;

#[derive(Default)]
pub(super) struct Schema {
    /// Sorted by name.
    pub(super) properties: Vec<(String, Schema)>,
    /// The positions of the properties that have a default.
    pub(super) defaulted: Vec<usize>,
    /// `additionalProperties`.
    pub(super) values: Option<Box<Schema>>,
    pub(super) item: Option<Box<Schema>>,
    pub(super) default: Option<Value>,
    /// About what the default adds to an object.
    pub(super) default_bytes: usize,
    pub(super) keywords: Vec<Keyword>,
    pub(super) rules: Vec<Rule>,
    pub(super) is_nullable: bool,
    pub(super) is_atomic_map: bool,
    pub(super) is_embedded: bool,
    pub(super) list_type: ListType,
    pub(super) list_keys: Vec<String>,
    pub(super) scalar_type: ScalarType,

    /// These four hold for this schema or for any inside it.
    pub(super) has_rules: bool,
    pub(super) has_unique_lists: bool,
    pub(super) has_embedded: bool,
    /// Whether the type of a value is known only when it is there.
    pub(super) has_open_types: bool,
}

impl Schema {
    pub(super) fn compile(schema: &Value) -> Self {
        Compiler::default().schema(schema)
    }

    /// It asks for nothing.
    pub(super) fn any() -> &'static Self {
        static ANY: LazyLock<Schema> = LazyLock::new(Schema::default);
        &ANY
    }

    pub(super) fn property(&self, name: &str) -> Option<&Self> {
        let position = self.properties.binary_search_by(|(known, _)| known.as_str().cmp(name)).ok()?;
        self.properties.get(position).map(|(_, schema)| schema)
    }

    /// The schema of a struct's field or a map's value.
    pub(super) fn member(&self, name: &str) -> Option<&Self> {
        self.property(name).or(self.values.as_deref())
    }

    pub(super) fn member_or_any(&self, name: &str) -> &Self {
        self.member(name).unwrap_or_else(|| Self::any())
    }

    pub(super) fn item_or_any(&self) -> &Self {
        self.item.as_deref().unwrap_or_else(|| Self::any())
    }

    fn has_inside(&self, test: fn(&Self) -> bool) -> bool {
        let elements = [&self.values, &self.item].into_iter().filter_map(Option::as_deref);
        self.properties.iter().map(|(_, schema)| schema).chain(elements).any(test)
    }
}

impl cel::Schema for Schema {
    fn scalar_type(&self) -> ScalarType {
        self.scalar_type
    }

    fn is_struct(&self) -> bool {
        !self.properties.is_empty()
    }

    fn list_type(&self) -> (ListType, &[String]) {
        (self.list_type, &self.list_keys)
    }

    fn of_member(&self, name: &str) -> &dyn cel::Schema {
        self.member_or_any(name)
    }

    fn of_item(&self) -> &dyn cel::Schema {
        self.item_or_any()
    }
}

#[derive(Default)]
pub(super) struct Compiler<'s> {
    depth: usize,
    /// A CRD has the same pattern in many places.
    patterns: HashMap<&'s str, Arc<Pattern>>,
}

impl<'s> Compiler<'s> {
    pub(super) fn schema(&mut self, given: &'s Value) -> Schema {
        if self.depth == DEEPEST {
            return Schema { keywords: vec![Keyword::Unsupported("so many levels")], ..Schema::default() };
        }
        self.depth += 1;
        let mut schema = self.read_keywords(given);
        self.depth -= 1;
        schema.properties.sort_by(|a, b| a.0.cmp(&b.0));
        let positions = schema.properties.iter().enumerate();
        schema.defaulted =
            positions.filter(|(_, it)| it.1.default.is_some()).map(|(position, _)| position).collect();
        schema.has_rules = !schema.rules.is_empty() || schema.has_inside(|it| it.has_rules);
        schema.has_unique_lists =
            schema.list_type != ListType::Atomic || schema.has_inside(|it| it.has_unique_lists);
        schema.has_embedded = schema.is_embedded || schema.has_inside(|it| it.has_embedded);
        schema.has_open_types |= schema.is_nullable || schema.has_inside(|it| it.has_open_types);
        schema
    }

    pub(super) fn pattern(&mut self, source: &'s str) -> Arc<Pattern> {
        Arc::clone(self.patterns.entry(source).or_insert_with(|| Arc::new(Pattern::new(source))))
    }

    fn read_keywords(&mut self, given: &'s Value) -> Schema {
        let mut schema = Schema { has_open_types: true, ..Schema::default() };
        if *given == false {
            schema.keywords.push(Keyword::Not(Box::default()));
        }
        for (keyword, value) in given.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
        {
            match (keyword.as_str(), value) {
                ("properties", Value::Object(properties)) => {
                    schema.properties =
                        properties.iter().map(|(name, it)| (name.clone(), self.schema(it))).collect();
                }
                ("additionalProperties", Value::Object(_)) if given.get("patternProperties").is_none() => {
                    schema.values = Some(Box::new(self.schema(value)));
                }
                ("items", Value::Object(_)) => schema.item = Some(Box::new(self.schema(value))),
                ("default", _) => {
                    schema.default = Some(as_sent(value));
                    schema.default_bytes = value.to_string().len() + "\"key\":,".len();
                }
                ("nullable", &Value::Bool(flag)) => schema.is_nullable |= flag,
                ("x-kubernetes-embedded-resource", &Value::Bool(flag)) => schema.is_embedded = flag,
                ("x-kubernetes-map-type", _) => schema.is_atomic_map = *value == "atomic",
                ("x-kubernetes-list-type", Value::String(name)) => schema.list_type = ListType::parse(name),
                ("x-kubernetes-list-map-keys", _) => schema.list_keys = strings(value),
                ("x-kubernetes-validations", Value::Array(rules)) => {
                    schema.rules = rules.iter().filter_map(Rule::read).collect();
                }
                ("type", Value::Array(names)) => {
                    schema.is_nullable |= names.iter().any(|name| *name == "null");
                    schema.keywords.extend(self.keyword(keyword, value, given));
                }
                ("type", Value::String(name)) => {
                    (schema.has_open_types, schema.scalar_type) =
                        (false, scalar_type(name, &given["format"]));
                    schema.keywords.extend(self.keyword(keyword, value, given));
                }
                _ => schema.keywords.extend(self.keyword(keyword, value, given)),
            }
        }
        schema.keywords.sort_by_key(Keyword::rank);
        schema
    }
}

fn scalar_type(type_name: &str, format: &Value) -> ScalarType {
    match (type_name, format.as_str()) {
        ("number", _) => ScalarType::Double,
        ("string", Some("byte")) => ScalarType::Bytes,
        ("string", Some("date")) => ScalarType::Date,
        ("string", Some("date-time")) => ScalarType::Time,
        ("string", Some("duration")) => ScalarType::Duration,
        _ => ScalarType::AsIs,
    }
}

pub(super) fn strings(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}
