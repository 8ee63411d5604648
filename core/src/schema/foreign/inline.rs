//! Replaces references by their targets, and says in a CRD's keywords which fields are open.

use serde_json::{Map, Value, json};

use super::subschemas::Role;
use crate::diagnostic::quote;
use crate::schema::openapi::DEEPEST;

/// References can double a schema at each level. This many parts may come through them in one document.
const MOST_PARTS: usize = 200_000;
pub(super) const PRESERVES_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const LEFT_OUT: [&str; 9] =
    ["$defs", "$id", "$ref", "$schema", "definitions", "description", "example", "id", "title"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// A map that lists fields has no others.
    OpenApi,
    /// A map has any fields unless `additionalProperties` says otherwise.
    JsonSchema,
    /// A map has only the fields that it lists.
    Crd,
}

pub(super) struct Inliner<'a> {
    document: &'a Value,
    dialect: Dialect,
    /// The references that are being followed.
    following: Vec<&'a str>,
    /// In a JSON Schema, the first reference that is no pointer into the document.
    unresolved: Option<&'a str>,
    depth: usize,
    parts: usize,
}

pub(super) fn dangling(reference: &str) -> String {
    // What is left out of another document's address may be a credential.
    let shown = match reference.split_once("://") {
        Some((_, rest)) => {
            rest.split('?').next().and_then(|rest| rest.rsplit('@').next()).unwrap_or_default()
        }
        None => reference,
    };
    format!("the schema refers to {}, which it does not hold", quote(shown))
}

impl<'a> Inliner<'a> {
    pub(super) fn new(document: &'a Value, dialect: Dialect) -> Self {
        Self { document, dialect, following: Vec::new(), unresolved: None, depth: 0, parts: 0 }
    }

    pub(super) fn root(&mut self, schema: &'a Value) -> Result<Value, String> {
        self.schema(schema, Role::Field)
    }

    pub(super) fn unresolved(&self) -> Option<&'a str> {
        self.unresolved
    }

    fn schema(&mut self, schema: &'a Value, role: Role) -> Result<Value, String> {
        let Value::Object(keywords) = schema else { return Ok(schema.clone()) };
        (self.depth, self.parts) = (self.depth + 1, self.parts + usize::from(!self.following.is_empty()));
        if self.depth > DEEPEST || self.parts > MOST_PARTS {
            return Err(format!("the schema exceeds the limit of {DEEPEST} levels or {MOST_PARTS} parts"));
        }
        // OpenAPI v3 wraps a reference in `allOf` to put other keywords beside it.
        let wrapped =
            schema["allOf"].as_array().filter(|all| all.len() == 1).and_then(|all| all[0]["$ref"].as_str());
        let reference = schema["$ref"].as_str().or(wrapped);
        let mut inlined =
            reference.map(|reference| self.follow(reference, role)).transpose()?.unwrap_or_default();
        for (keyword, value) in keywords {
            // Go's zero values, which no server validates, are published as defaults.
            let is_of_go =
                self.dialect == Dialect::OpenApi && (reference.is_some() || !self.following.is_empty());
            let is_skipped = (keyword == "allOf" && wrapped.is_some())
                || (keyword == "default" && is_of_go)
                || (keyword == "items" && keywords.contains_key("prefixItems"));
            if !is_skipped && !LEFT_OUT.contains(&keyword.as_str()) {
                match (inlined.get_mut(keyword), self.keyword(keyword, value, role)?) {
                    (Some(Value::Object(known)), Value::Object(more)) if keyword == "properties" => {
                        known.extend(more)
                    }
                    (_, value) => drop(inlined.insert(keyword.clone(), value)),
                }
            }
        }
        if role == Role::Field && reference.is_none() {
            self.make_structural(&mut inlined);
        }
        self.depth -= 1;
        Ok(inlined.into())
    }

    fn keyword(&mut self, keyword: &str, value: &'a Value, role: Role) -> Result<Value, String> {
        match (keyword, value) {
            ("properties" | "patternProperties", Value::Object(properties)) => {
                let is_root = self.depth == 1;
                let mut inline = |(name, schema): (&String, &'a Value)| {
                    // Every kind has the same `metadata`, and catalogues keep it in another file.
                    let is_shared = is_root && name == "metadata" && schema.get("properties").is_none();
                    Ok((
                        name.clone(),
                        if is_shared { json!({"type": "object"}) } else { self.schema(schema, role)? },
                    ))
                };
                properties.iter().map(&mut inline).collect()
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => {
                branches.iter().map(|branch| self.schema(branch, Role::Branch)).collect()
            }
            ("items" | "additionalProperties", _) => self.schema(value, role),
            ("not" | "if" | "then" | "else" | "contains" | "propertyNames", _) => {
                self.schema(value, Role::Branch)
            }
            _ => Ok(value.clone()),
        }
    }

    fn follow(&mut self, reference: &'a str, role: Role) -> Result<Map<String, Value>, String> {
        let takes_numbers = reference.ends_with(".Quantity") || reference.ends_with(".IntOrString");
        let is_loop = self.following.contains(&reference);
        let mut anything = Map::from_iter([(PRESERVES_UNKNOWN.to_owned(), true.into())]);
        if takes_numbers || (is_loop && self.dialect == Dialect::OpenApi) {
            return Ok(anything);
        }
        let target = reference.strip_prefix('#').and_then(|pointer| self.document.pointer(pointer));
        let Some(target) = target.filter(|_| !is_loop) else {
            if self.dialect == Dialect::OpenApi {
                return Err(dangling(reference));
            }
            self.unresolved = self.unresolved.or(Some(reference).filter(|_| !is_loop));
            // The structural checks report a reference as not checked.
            anything.insert("$ref".to_owned(), reference.into());
            return Ok(anything);
        };
        self.following.push(reference);
        let inlined = self.schema(target, role)?;
        self.following.pop();
        Ok(if let Value::Object(keywords) = inlined { keywords } else { Map::new() })
    }

    fn make_structural(&self, schema: &mut Map<String, Value>) {
        if let Some([one, other]) = schema.get("type").and_then(Value::as_array).map(Vec::as_slice)
            && (one == "null" || other == "null")
        {
            schema.insert("type".to_owned(), if one == "null" { other } else { one }.clone());
            schema.insert("nullable".to_owned(), true.into());
        }
        if schema.get("format").is_some_and(|format| format == "int-or-string") {
            schema.shift_remove("type");
            schema.insert("x-kubernetes-int-or-string".to_owned(), true.into());
        }
        let has_patterns = schema.contains_key("patternProperties");
        let is_open = match schema.get("additionalProperties") {
            Some(Value::Bool(is_open)) => *is_open || has_patterns,
            Some(_) => schema.contains_key("properties"),
            // The script's int-or-string has no type.
            None if self.dialect == Dialect::Crd => {
                !schema.contains_key("type") && !schema.contains_key("properties")
            }
            None => self.dialect == Dialect::JsonSchema || !schema.contains_key("properties"),
        };
        if schema.get("additionalProperties").is_some_and(Value::is_boolean) && !has_patterns {
            schema.shift_remove("additionalProperties");
        }
        if is_open && schema.get("type").is_none_or(|name| name == "object") {
            schema.insert(PRESERVES_UNKNOWN.to_owned(), true.into());
        }
    }
}
