//! What a schema asks of a value beyond its field names and types.

use std::any::Any;
use std::sync::OnceLock;

use serde_json::Value;

use super::keyword::Keyword;
use super::node::{ListType, Node};
use super::openapi::Reader;
use crate::object::Read;

#[derive(Default)]
pub(crate) struct Checks {
    pub(crate) keywords: Vec<Keyword>,
    /// `x-kubernetes-validations`.
    validations: Vec<Value>,
    compiled: OnceLock<Box<dyn Any + Send + Sync>>,
    pub(crate) scalar_type: ScalarType,
    /// At the root of a plain JSON Schema, it takes the place of the keywords of every node.
    #[cfg(feature = "json-schema")]
    pub(crate) full: Option<std::sync::Arc<super::FullSchema>>,

    /// These four hold for this schema or for any inside it.
    pub(crate) has_rules: bool,
    pub(crate) has_unique_lists: bool,
    pub(crate) has_embedded: bool,
    /// Whether the type of a value is known only when it is there.
    pub(crate) has_open_types: bool,
}

/// What a scalar is to a CEL expression.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ScalarType {
    #[default]
    AsIs,
    Double,
    Bytes,
    Date,
    Duration,
    Time,
}

impl Checks {
    /// `node` is what has been read of `schema` so far.
    pub(super) fn read<'s>(reader: &mut Reader<'s>, schema: &'s Value, node: &Node) -> Self {
        let given = schema.entries().filter(|(_, value)| !value.is_null());
        let mut keywords: Vec<_> =
            given.filter_map(|(name, value)| reader.keyword(name, value, schema)).collect();
        keywords.extend((*schema == false).then(|| Keyword::Not(Box::default())));
        keywords.sort_by_key(Keyword::rank);
        let has_inside = |test: fn(&Self) -> bool| {
            let values = node.values.as_deref().filter(|_| !node.takes_any_key);
            let mut inside = node.properties().map(|(_, it)| it).chain(values).chain(node.items.as_deref());
            inside.any(|it| test(&it.checks))
        };
        let validations = schema.key("x-kubernetes-validations").items().to_vec();
        Self {
            keywords,
            compiled: OnceLock::new(),
            #[cfg(feature = "json-schema")]
            full: None,
            scalar_type: match (schema.key("type").text(), schema.key("format").text()) {
                ("number", _) => ScalarType::Double,
                ("string", "byte") => ScalarType::Bytes,
                ("string", "date") => ScalarType::Date,
                ("string", "date-time") => ScalarType::Time,
                ("string", "duration") => ScalarType::Duration,
                _ => ScalarType::AsIs,
            },
            has_rules: !validations.is_empty() || has_inside(|it| it.has_rules),
            has_unique_lists: node.list_type != ListType::Atomic || has_inside(|it| it.has_unique_lists),
            has_embedded: node.is_embedded || has_inside(|it| it.has_embedded),
            has_open_types: !schema.key("type").is_string()
                || node.is_nullable
                || has_inside(|it| it.has_open_types),
            validations,
        }
    }

    /// What `compile` makes of the CEL rules. It is kept with the schema, which knows no CEL.
    pub(crate) fn rules<T: Any + Send + Sync>(&self, compile: fn(&Value) -> Option<T>) -> &[T] {
        let all = || Box::new(self.validations.iter().filter_map(compile).collect::<Vec<_>>()) as _;
        self.compiled.get_or_init(all).downcast_ref::<Vec<T>>().map_or(&[], Vec::as_slice)
    }

    /// The CEL rules as they are written.
    pub(crate) fn validations(&self) -> &[Value] {
        &self.validations
    }

    /// Whether `enum` has a value.
    pub(crate) fn lists(&self, value: &Value) -> bool {
        self.keywords.iter().any(|keyword| matches!(keyword, Keyword::Allowed(all) if all.contains(value)))
    }
}
