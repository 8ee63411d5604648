//! `/openapi/v3`: the schemas of CRDs, and for every kind the paths by which kubectl learns that the server validates.

use serde_json::{Map, Value, json};

use super::discovery::{defined_version, version_of};
use super::store::Store;
use crate::object::{Edit, Read};

pub(super) fn index(store: &Store) -> Value {
    let entry = |path: String| (path.clone(), json!({"serverRelativeURL": format!("/openapi/v3/{path}")}));
    json!({"paths": store.served().map(|it| entry(root_of(&it.api_version))).collect::<Value>()})
}

pub(super) fn document(store: &Store, api_version: &str) -> Option<Value> {
    let (mut schemas, mut paths) = (Map::new(), Map::new());
    for resource in store.served().filter(|resource| resource.api_version == api_version) {
        let kind = json!({"group": resource.group(), "kind": resource.kind, "version": version_of(resource)});
        if let Some(version) = defined_version(store, resource) {
            let mut schema = version.at("schema.openAPIV3Schema").clone();
            schema.set("x-kubernetes-group-version-kind", json!([kind]));
            let domain: Vec<_> = resource.group().rsplit('.').collect();
            schemas
                .insert(format!("{}.{}.{}", domain.join("."), version_of(resource), resource.kind), schema);
        }
        let scope = if resource.namespaced { "/namespaces/{namespace}" } else { "" };
        let collection = format!("/{}{scope}/{}", root_of(api_version), resource.plural);
        let read = |action| json!({"x-kubernetes-action": action, "x-kubernetes-group-version-kind": kind});
        let write = |action| {
            let mut operation = read(action);
            let parameter = |name| json!({"name": name, "in": "query", "schema": {"type": "string"}});
            operation["parameters"] = ["dryRun", "fieldManager", "fieldValidation"].map(parameter).into();
            operation
        };
        let of_object = json!({"get": read("get"), "put": write("put"), "patch": write("patch")});
        for name in &resource.subresources {
            paths.insert(format!("{collection}/{{name}}/{name}"), of_object.clone());
        }
        paths.insert(format!("{collection}/{{name}}"), of_object);
        paths.insert(collection, json!({"get": read("list"), "post": write("post")}));
    }
    (!paths.is_empty())
        .then(|| json!({"openapi": "3.0.0", "paths": paths, "components": {"schemas": schemas}}))
}

fn root_of(api_version: &str) -> String {
    format!("{}/{api_version}", if api_version.contains('/') { "apis" } else { "api" })
}
