//! The schema of a kind as a function gets it: one tree, with no references.

use serde_json::{Map, Value, json};

use super::protocol::SchemaSelector;
use crate::diagnostic::{Code, Error, quote};
use crate::object::Read;

/// References can double a schema at each level.
const MOST_PARTS: usize = 1_000_000;
const DEEPEST: usize = 100;

/// `None` if this OpenAPI v3 document does not have the kind.
pub(super) fn of_kind(document: &Value, selector: &SchemaSelector) -> Option<Result<Value, Error>> {
    let (group, version) = selector.api_version.rsplit_once('/').unwrap_or(("", &selector.api_version));
    // Options such as `DeleteOptions` list many kinds.
    let is_meant = |schema: &Value| match schema["x-kubernetes-group-version-kind"].items() {
        [only] => {
            only["group"].text() == group && only["version"] == version && only["kind"] == selector.kind
        }
        _ => false,
    };
    let schemas = document["components"]["schemas"].as_object()?;
    let (name, root) = schemas.iter().find(|(_, schema)| is_meant(schema))?;
    let inlined = Inliner { schemas, following: vec![name], parts: 0 }.inline(root, 0);
    Some(inlined.ok_or_else(|| {
        let kind = quote(&selector.kind);
        Error::new(
            Code::LimitExceeded,
            format!("the schema of {kind} is beyond the limit of {MOST_PARTS} parts or {DEEPEST} levels"),
        )
    }))
}

struct Inliner<'a> {
    schemas: &'a Map<String, Value>,
    following: Vec<&'a str>,
    parts: usize,
}

impl<'a> Inliner<'a> {
    fn inline(&mut self, part: &'a Value, depth: usize) -> Option<Value> {
        self.parts += 1;
        if self.parts > MOST_PARTS || depth > DEEPEST {
            return None;
        }
        let keywords = match part {
            Value::Object(keywords) => keywords,
            Value::Array(list) => return list.iter().map(|item| self.inline(item, depth + 1)).collect(),
            _ => return Some(part.clone()),
        };
        let (mut whole, used) = match (part["$ref"].as_str(), part["allOf"].items()) {
            (Some(reference), _) => (self.follow(reference, depth)?, Some("$ref")),
            (_, [only]) if only.is_object() => (self.inline(only, depth + 1)?, Some("allOf")),
            _ => (json!({}), None),
        };
        for (keyword, value) in keywords.iter().filter(|(keyword, _)| Some(keyword.as_str()) != used) {
            whole[keyword] = self.inline(value, depth + 1)?;
        }
        Some(whole)
    }

    /// A cycle, and what is not there, become any object.
    fn follow(&mut self, reference: &'a str, depth: usize) -> Option<Value> {
        let name = reference.strip_prefix("#/components/schemas/").unwrap_or(reference);
        let Some(target) =
            self.schemas.get(name).filter(|it| it.is_object() && !self.following.contains(&name))
        else {
            return Some(json!({"type": "object"}));
        };
        self.following.push(name);
        let inlined = self.inline(target, depth + 1);
        self.following.pop();
        inlined
    }
}
