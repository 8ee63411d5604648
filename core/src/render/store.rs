//! Finds the objects and schemas that a render needs: among its inputs, or else in the cluster.

use std::collections::HashSet;

use serde_json::Value;

use super::objects::{is_type, on_wire, stored_on_wire};
use super::protocol::{Resource, ResourceSelector, Resources, Schema, SchemaSelector};
use super::{Profile, RenderInputs, schema};
use crate::cluster::{Client, ObjectRef, Query};
use crate::diagnostic::{Code, Error};
use crate::manifest::Manifest;
use crate::object::selector::Selector;
use crate::object::{Read, group};

pub(super) struct Store<'a> {
    pub(super) inputs: &'a RenderInputs,
    pub(super) client: Option<&'a Client>,
    pub(super) profile: Profile,
    /// While steps run that no Composition has written, whose functions need not be among the Functions.
    pub(super) has_implied_steps: bool,
}

impl Store<'_> {
    pub(super) fn has_cluster(&self) -> bool {
        self.client.is_some()
    }

    /// One object of the cluster. With no namespace, only a cluster-scoped one is found.
    pub(super) async fn fetch(
        &self,
        api_version: &str,
        kind: &str,
        namespace: &str,
        name: &str,
    ) -> Result<Option<Value>, Error> {
        let Some(client) = self.client.filter(|_| !name.is_empty()) else { return Ok(None) };
        match unless_unknown(client.resource(api_version, kind).await)? {
            Some(served) if !(served.namespaced && namespace.is_empty()) => {
                client.get(&ObjectRef::new(api_version, kind, name).in_namespace(namespace)).await
            }
            _ => Ok(None),
        }
    }

    /// Of two with one identity, the one that counts comes first. The current profile stores one over the other.
    fn supplied(&self) -> Vec<&Value> {
        let RenderInputs { credentials, required, observed, .. } = self.inputs;
        match self.profile {
            Profile::Current => {
                observed.iter().chain(required).chain(credentials).rev().map(Manifest::object).collect()
            }
            Profile::Classic => {
                credentials.iter().chain(required).chain(observed).map(Manifest::object).collect()
            }
        }
    }

    pub(super) async fn secret(&self, in_namespace: &str, named: &str) -> Result<Option<Value>, Error> {
        let is_meant =
            |it: &&Value| is_type(it, "v1", "Secret") && it.namespace() == in_namespace && it.name() == named;
        match self.supplied().into_iter().find(is_meant) {
            Some(given) => Ok(Some(given.clone())),
            None => self.fetch("v1", "Secret", in_namespace, named).await,
        }
    }

    pub(super) async fn select(&self, selector: &ResourceSelector, xr: &Value) -> Result<Resources, Error> {
        let mut given = match self.profile {
            Profile::Current => [self.supplied(), vec![xr]].concat(),
            Profile::Classic => self.inputs.required.iter().map(Manifest::object).collect(),
        };
        let mut known = HashSet::new();
        given.retain(|object| {
            is_of_kind(selector, object)
                && (known.insert(identity(object)) || self.profile == Profile::Classic)
        });
        let mut found: Vec<_> =
            given.iter().copied().filter(|object| self.matches(selector, object)).collect();

        let is_settled = selector.match_name.is_some() && !found.is_empty();
        let live = if is_settled { Vec::new() } else { self.select_live(selector).await? };
        found.extend(live.iter().filter(|object| !known.contains(&identity(object))));
        match self.profile {
            Profile::Current => {
                found.sort_by_cached_key(|object| format!("{}/{}", object.namespace(), object.name()))
            }
            Profile::Classic => found.sort_by_key(|object| object.name()),
        }
        found.dedup_by_key(|object| identity(object));
        found.truncate(if selector.match_name.is_some() { 1 } else { found.len() });
        let item = |object| Resource { resource: Some(stored_on_wire(object)), ..Resource::default() };
        Ok(Resources { items: found.into_iter().map(item).collect() })
    }

    fn matches(&self, selector: &ResourceSelector, object: &Value) -> bool {
        let wanted = selector.namespace.as_deref().unwrap_or_default();
        let is_there = self.profile == Profile::Classic || wanted == object.namespace();
        match &selector.match_name {
            Some(named) => is_there && named == object.name(),
            None => {
                let labels = selector.match_labels.iter().flat_map(|it| &it.labels);
                (is_there || wanted.is_empty())
                    && Selector::of_labels(labels).matches(&object["metadata"]["labels"])
            }
        }
    }

    async fn select_live(&self, selector: &ResourceSelector) -> Result<Vec<Value>, Error> {
        let ResourceSelector { api_version, kind, match_name, match_labels, namespace } = selector;
        let (Some(client), namespace) = (self.client, namespace.clone().filter(|it| !it.is_empty())) else {
            return Ok(Vec::new());
        };
        if let Some(name) = match_name {
            return Ok(Vec::from_iter(
                self.fetch(api_version, kind, &namespace.unwrap_or_default(), name).await?,
            ));
        }
        let terms: Vec<_> = match_labels
            .iter()
            .flat_map(|it| &it.labels)
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        let label_selector = (!terms.is_empty()).then(|| terms.join(","));
        let query = Query {
            all_namespaces: namespace.is_none(),
            namespace,
            label_selector,
            ..Query::new(api_version, kind)
        };
        Ok(unless_unknown(client.list(&query).await)?.map(|list| list.items).unwrap_or_default())
    }

    pub(super) async fn schema(&self, selector: &SchemaSelector) -> Result<Schema, Error> {
        let given =
            self.inputs.required_schemas.iter().find_map(|document| schema::of_kind(document, selector));
        let found = match given {
            Some(found) => Some(found),
            None => {
                self.openapi(&selector.api_version).await?.and_then(|live| schema::of_kind(&live, selector))
            }
        };
        Ok(Schema { openapi_v3: found.transpose()?.as_ref().map(on_wire) })
    }

    /// The cluster's OpenAPI document of one API version.
    pub(super) async fn openapi(&self, api_version: &str) -> Result<Option<Value>, Error> {
        let Some(client) = self.client else { return Ok(None) };
        unless_unknown(client.openapi(api_version).await)
    }
}

/// Crossplane serves EnvironmentConfigs in several versions with the same fields.
fn is_of_kind(selector: &ResourceSelector, object: &Value) -> bool {
    let is_environment = selector.kind == "EnvironmentConfig"
        && [&selector.api_version, object.api_version()]
            .iter()
            .all(|it| group(it) == "apiextensions.crossplane.io");
    object["kind"] == selector.kind && (is_environment || object["apiVersion"] == selector.api_version)
}

fn identity(object: &Value) -> (&str, &str) {
    (object.namespace(), object.name())
}

fn unless_unknown<T>(answer: Result<T, Error>) -> Result<Option<T>, Error> {
    match answer {
        Err(error) if matches!(error.code(), Code::UnknownKind | Code::NotFound) => Ok(None),
        answer => answer.map(Some),
    }
}
