//! A request about objects, taken apart.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde_json::Value;

use super::refusal::{Outcome, Refusal};
use super::store::Key;
use crate::cluster::Request;
use crate::diagnostic::quote;
use crate::object::Edit;
use crate::schema::{Resource, Schemas};
use crate::server::Pipeline;
use crate::validate::MOST_BODY_BYTES;

pub(super) struct Call<'a> {
    pub(super) request: &'a Request,
    pub(super) resource: Resource,
    /// Its namespace and name are empty where the path has none.
    pub(super) key: Key,
    pub(super) subresource: &'a str,
    pub(super) query: BTreeMap<String, String>,
}

impl Call<'_> {
    pub(super) fn parameter(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        // As `Convert_Slice_string_To_bool`. The official Python client sends `True`.
        self.query.get(name).is_some_and(|word| word != "0" && !word.eq_ignore_ascii_case("false"))
    }

    pub(super) fn number<T: FromStr>(&self, name: &str) -> Outcome<Option<T>> {
        let given = Some(self.parameter(name)).filter(|text| !text.is_empty());
        let refusal = |_| Refusal::new(400, format!("expected a whole number in {}", quote(name)));
        given.map(str::parse).transpose().map_err(refusal)
    }

    pub(super) fn is_dry_run(&self) -> bool {
        !self.parameter("dryRun").is_empty()
    }

    pub(super) fn content_type(&self) -> &str {
        let header = self.request.header("content-type").unwrap_or_default();
        header.split(';').next().unwrap_or_default().trim()
    }

    pub(super) fn is_apply(&self) -> bool {
        self.request.method == "PATCH" && self.content_type() == "application/apply-patch+yaml"
    }

    pub(super) fn manager(&self) -> &str {
        let agent = self.request.header("user-agent").and_then(|agent| agent.split('/').next());
        Some(self.parameter("fieldManager")).filter(|name| !name.is_empty()).or(agent).unwrap_or("unknown")
    }

    pub(super) fn pipeline<'a>(&self, schemas: &'a Schemas, old: Option<&'a Value>) -> Outcome<Pipeline<'a>> {
        let known = Pipeline::new(&self.resource.api_version, &self.resource.kind, schemas);
        let mut pipeline = known.ok_or_else(|| Refusal::not_found(&self.key))?;
        (pipeline.old, pipeline.writes_status) = (old, self.subresource == "status");
        Ok(pipeline)
    }

    /// Null if there is none.
    pub(super) fn body(&self) -> Outcome<Value> {
        let bytes = &self.request.body;
        if bytes.len() > MOST_BODY_BYTES {
            return Err(Refusal::new(413, format!("the body is larger than {MOST_BODY_BYTES} bytes")));
        }
        let as_yaml = || {
            let text = std::str::from_utf8(bytes).ok().filter(|_| self.content_type().ends_with("yaml"))?;
            crate::yaml::read(text).ok()?.into_iter().next()
        };
        let body = serde_json::from_slice(bytes).ok().or_else(as_yaml);
        let body = body.or(bytes.is_empty().then_some(Value::Null));
        body.ok_or_else(|| Refusal::new(400, "the body cannot be read as its content type"))
    }
}

/// A stored object as it is served in one version.
pub(super) fn in_version(object: &Value, api_version: &str) -> Value {
    let mut copy = object.clone();
    copy.set("apiVersion", api_version);
    copy
}
