//! Compiles a plain JSON Schema for the crate `jsonschema`, which knows every keyword.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use jsonschema::{Draft, Keyword, ValidationError, Validator};
use serde_json::{Map, Value, json};

use super::subschemas;
use crate::format::openapi::format_named;
use crate::gostd::regexp::{Pattern, is_go_regex};

/// Takes the place of `pattern` where Go has one, so that it means what it does to a server, and runs in linear time.
pub(crate) const GO_PATTERN: &str = "x-go-pattern";
/// For a schema that names no draft, the first in which it is valid counts.
const DRAFTS: [Draft; 3] = [Draft::Draft202012, Draft::Draft201909, Draft::Draft4];

pub(crate) struct FullSchema {
    schema: Value,
    formats: BTreeSet<String>,
    compiled: OnceLock<Option<Validator>>,
}

impl FullSchema {
    pub(super) fn new(mut schema: Value) -> Result<Self, String> {
        let mut formats = BTreeSet::new();
        // Every kind has the same `metadata`, and catalogues keep it in another file.
        if let Some(metadata) = schema.pointer_mut("/properties/metadata")
            && metadata["$ref"].as_str().is_some_and(|reference| !reference.starts_with('#'))
        {
            *metadata = json!({});
        }
        subschemas::each(&mut schema, &mut |keywords, _| {
            translate(keywords);
            formats.extend(keywords.get("format").and_then(Value::as_str).map(str::to_owned));
        })?;
        Ok(Self { schema, formats, compiled: OnceLock::new() })
    }

    /// `None` if the schema is valid in no draft, or refers to another document.
    pub(crate) fn validator(&self) -> Option<&Validator> {
        let compile = || {
            let named = Draft::Draft202012.detect(&self.schema);
            let named =
                Some(named).filter(|named| self.schema.get("$schema").is_some() && *named != Draft::Unknown);
            let mut schema = self.schema.clone();
            schema.as_object_mut()?.shift_remove("$schema");
            named.into_iter().chain(DRAFTS).find_map(|draft| self.compile(&schema, draft))
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    fn compile(&self, schema: &Value, draft: Draft) -> Option<Validator> {
        let mut options = jsonschema::options().offline().with_draft(draft).should_validate_formats(true);
        // A `duration`, for one, is not that of JSON Schema.
        for (name, format) in self.formats.iter().filter_map(|name| Some((name, format_named(name)?))) {
            options = options.with_format(name.clone(), format.accepts);
        }
        let options = options.with_keyword(GO_PATTERN, |_, source, _| {
            Ok(Box::new(GoPattern(Pattern::new(source.as_str().unwrap_or_default()))))
        });
        options.build(schema).ok()
    }
}

/// Says in JSON Schema's keywords what those of OpenAPI and Kubernetes mean.
fn translate(keywords: &mut Map<String, Value>) {
    let is_true = |keywords: &Map<_, _>, name| keywords.get(name) == Some(&Value::Bool(true));
    if is_true(keywords, "x-kubernetes-int-or-string")
        || keywords.get("format").is_some_and(|it| it == "int-or-string")
    {
        keywords.insert("type".to_owned(), json!(["integer", "string"]));
    }
    if is_true(keywords, "nullable") {
        match keywords.get_mut("type") {
            Some(Value::Array(names)) if !names.contains(&json!("null")) => names.push(json!("null")),
            Some(name @ Value::String(_)) if name != "null" => *name = json!([name, "null"]),
            _ => {}
        }
    }
    if keywords.get("pattern").and_then(Value::as_str).is_some_and(is_go_regex)
        && let Some(pattern) = keywords.shift_remove("pattern")
    {
        keywords.insert(GO_PATTERN.to_owned(), pattern);
    }
}

struct GoPattern(Pattern);

impl<'i> Keyword<'i> for GoPattern {
    /// The error's message is the pattern, or is empty if the pattern cannot be run.
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        match instance.as_str().map_or(Some(true), |text| self.0.is_in(text)) {
            Some(true) => Ok(()),
            Some(false) => Err(ValidationError::custom(&self.0.source)),
            None => Err(ValidationError::custom("")),
        }
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        instance.as_str().is_none_or(|text| self.0.is_in(text) == Some(true))
    }
}
