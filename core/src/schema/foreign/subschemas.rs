//! Visits the schemas inside a JSON Schema.

use serde_json::{Map, Value};

use crate::schema::openapi::DEEPEST;

const HOLDS_NAMED: [&str; 6] =
    ["$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"];
/// Each holds one schema, or a list of them.
const HOLDS: [&str; 15] = [
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// Whether a schema describes a field, or is a branch of `oneOf` and the like, which only adds demands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Field,
    Branch,
}

type Visit<'a> = &'a mut dyn FnMut(&mut Map<String, Value>, Role);

/// Gives `visit` a schema and then each one inside it. It fails if there are too many levels.
pub(super) fn each(schema: &mut Value, visit: Visit) -> Result<(), String> {
    walk(schema, Role::Field, DEEPEST, visit)
        .ok_or_else(|| format!("the schema exceeds the limit of {DEEPEST} levels"))
}

fn walk(schema: &mut Value, role: Role, levels: usize, visit: Visit) -> Option<()> {
    let Value::Object(keywords) = schema else { return Some(()) };
    let levels = levels.checked_sub(1)?;
    visit(keywords, role);
    for (keyword, value) in keywords {
        let keyword = keyword.as_str();
        let is_field = HOLDS_NAMED.contains(&keyword) || matches!(keyword, "items" | "additionalProperties");
        let mut inner =
            |schema: &mut Value| walk(schema, if is_field { role } else { Role::Branch }, levels, visit);
        match value {
            Value::Object(named) if HOLDS_NAMED.contains(&keyword) => {
                named.values_mut().try_for_each(inner)?
            }
            Value::Array(list) if HOLDS.contains(&keyword) => list.iter_mut().try_for_each(inner)?,
            one if HOLDS.contains(&keyword) => inner(one)?,
            _ => {}
        }
    }
    Some(())
}
