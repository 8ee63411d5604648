//! What a real server says in protobuf, once decoded, is what it says in JSON.

use std::collections::BTreeSet;
use std::fs;

use kmanifest::schema::{Resource, Schemas};
use kmanifest_host::serve::protobuf::to_json;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::{repository, tools};
use serde_json::{Value, json};

use super::damage::survives_damage;
use super::proxy::Proxy;

/// Stored, these would make the server call other addresses or refuse the other objects.
const ONLY_DRY_RUN: [&str; 5] = [
    "APIService",
    "CustomResourceDefinition",
    "MutatingWebhookConfiguration",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
];

struct Comparison {
    server: ControlPlane,
    proxy: Proxy,
    kinds: BTreeSet<String>,
    bodies: Vec<Vec<u8>>,
    differences: Vec<String>,
}

#[test]
fn decoding_gives_the_json_of_a_real_server() {
    let Some(kubectl) = tools::or_skip(tools::kubernetes("kubectl")) else { return };
    let Some(server) = tools::or_skip(ControlPlane::start()) else { return };
    let schemas =
        Schemas::for_version(server.get("/version").unwrap()["gitVersion"].as_str().unwrap()).unwrap();
    let proxy = Proxy::start(&kubectl, &server);
    let mut all = Comparison { server, proxy, kinds: BTreeSet::new(), bodies: vec![], differences: vec![] };

    let mut files = vec![repository().join("tests/suite/schema/protobuf/objects.yaml")];
    files.extend(fs::read_dir(repository().join("tests/validation")).unwrap().map(|it| it.unwrap().path()));
    files[1..].sort();
    for file in files.iter().filter(|file| file.extension().is_some_and(|it| it == "yaml")) {
        let namespace = file.file_stem().unwrap().to_str().unwrap();
        all.server.post("/api/v1/namespaces", &json!({"metadata": {"name": namespace}})).unwrap();
        for object in kmanifest::yaml::read(&fs::read_to_string(file).unwrap()).unwrap() {
            let text = |name: &str| object[name].as_str().unwrap_or_default();
            let Some(resource) = schemas.resource(text("apiVersion"), text("kind")) else { continue };
            let is_taken = all.create(resource, namespace, &object);
            // The others share names, and some need a later release.
            assert!(is_taken || namespace != "objects", "the server refused {object}");
        }
    }
    // This adds the server's own objects, and those above in each other version that serves them.
    for resource in schemas.resources().filter(|it| it.served && it.verbs.iter().any(|verb| verb == "watch"))
    {
        let list = all.server.get(&collection(resource, "")).unwrap();
        for metadata in list["items"].as_array().unwrap().iter().map(|it| &it["metadata"]) {
            let text = |name: &str| metadata[name].as_str().unwrap_or_default();
            all.read(&format!("{}/{}", collection(resource, text("namespace")), text("name")));
        }
    }
    all.requests_that_store_nothing();

    eprintln!("compared {} objects of {} kinds", all.bodies.len(), all.kinds.len());
    assert!(all.differences.is_empty(), "{}", all.differences.join("\n"));
    assert!(all.bodies.len() >= 300 && all.kinds.len() >= 55, "only {:?}", all.kinds);
    for (seed, body) in (0..).zip(&all.bodies) {
        survives_damage(body, seed, 10);
    }
}

impl Comparison {
    fn create(&mut self, resource: &Resource, namespace: &str, object: &Value) -> bool {
        let path = collection(resource, namespace);
        match ONLY_DRY_RUN.contains(&resource.kind.as_str()) {
            true => self.post(&format!("{path}?dryRun=All"), object, &["/metadata"]) == 201,
            false => self.server.post(&path, object).unwrap().0 == 201,
        }
    }

    fn read(&mut self, path: &str) {
        loop {
            let expected = self.server.get(path).unwrap();
            let body = self.proxy.protobuf("GET", path, "");
            // The server's own controllers may write in between.
            if self.server.get(path).unwrap() == expected {
                return self.compare(path, body, &expected, &[]);
            }
        }
    }

    /// Sends an object twice. `changing` points to what the server makes anew each time.
    fn post(&mut self, path: &str, object: &Value, changing: &[&str]) -> u16 {
        let (status, expected) = self.server.post(path, object).unwrap();
        let body = self.proxy.protobuf("POST", path, &object.to_string());
        self.compare(path, body, &expected, changing);
        status
    }

    fn requests_that_store_nothing(&mut self) {
        self.read("/apis/apps/v1/namespaces/objects/deployments/zeros/scale");
        let access = json!({
            "user": "ada", "extra": {"scopes": ["a", "b"]}, "resourceAttributes": {"verb": "get", "resource": "pods"},
        });
        let accounts = "/api/v1/namespaces/objects/serviceaccounts";
        self.server.post(accounts, &json!({"metadata": {"name": "robot"}})).unwrap();
        for (path, spec) in [
            ("/apis/authorization.k8s.io/v1/subjectaccessreviews", access),
            ("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", json!({"nonResourceAttributes": {}})),
            ("/apis/authentication.k8s.io/v1/tokenreviews", json!({"token": "made-up"})),
            ("/apis/authentication.k8s.io/v1/selfsubjectreviews", Value::Null),
            (&format!("{accounts}/robot/token"), json!({"audiences": ["a"], "expirationSeconds": 600})),
        ] {
            let changing = ["/metadata", "/status/token", "/status/expirationTimestamp"];
            assert_eq!(self.post(path, &json!({"spec": spec}), &changing), 201, "{path}");
        }
    }

    fn compare(&mut self, path: &str, body: Vec<u8>, expected: &Value, changing: &[&str]) {
        let decoded = to_json(&body).unwrap_or_else(|problem| panic!("{path}: {problem}"));
        let mut found = Vec::new();
        differences("", Some(&decoded), Some(expected), &mut found);
        found.retain(|it| !changing.iter().any(|pointer| it.starts_with(pointer)) && !is_not_in_protobuf(it));
        self.differences.extend(found.iter().map(|it| format!("{path}: {it}")));
        self.kinds.insert(format!("{} {}", expected["apiVersion"], expected["kind"]));
        self.bodies.push(body);
    }
}

/// Only the envelope has a type, so an object within another has none.
fn is_not_in_protobuf(difference: &str) -> bool {
    let is_type = [r#"/apiVersion: absent, not "v1""#, r#"/kind: absent, not "PersistentVolumeClaim""#];
    difference.starts_with("/spec/volumeClaimTemplates/") && is_type.iter().any(|it| difference.ends_with(it))
}

fn differences(pointer: &str, ours: Option<&Value>, theirs: Option<&Value>, found: &mut Vec<String>) {
    match (ours, theirs) {
        (Some(Value::Object(ours)), Some(Value::Object(theirs))) => {
            for key in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
                differences(&format!("{pointer}/{key}"), ours.get(key), theirs.get(key), found);
            }
        }
        (Some(Value::Array(ours)), Some(Value::Array(theirs))) => {
            for index in 0..ours.len().max(theirs.len()) {
                differences(&format!("{pointer}/{index}"), ours.get(index), theirs.get(index), found);
            }
        }
        _ if ours == theirs => {}
        _ => {
            let [ours, theirs] = [ours, theirs].map(|it| it.map_or("absent".to_owned(), Value::to_string));
            found.push(format!("{pointer}: {ours}, not {theirs}"));
        }
    }
}

fn collection(resource: &Resource, namespace: &str) -> String {
    let root = if resource.group().is_empty() { "api" } else { "apis" };
    let is_scoped = resource.namespaced && !namespace.is_empty();
    let scope = if is_scoped { format!("/namespaces/{namespace}") } else { String::new() };
    format!("/{root}/{}{scope}/{}", resource.api_version, resource.plural)
}
