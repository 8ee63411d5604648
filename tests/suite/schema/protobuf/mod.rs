//! The field numbers by which `kmanifest serve` reads protobuf, and its decoder.

mod damage;
mod proxy;
mod real_server;

use kmanifest::schema::Schemas;
use kmanifest_host::serve::protobuf::to_json;
use serde_json::json;

fn varint(mut rest: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
    bytes
}

fn number(field: u64, value: i64) -> Vec<u8> {
    [varint(field << 3), varint(value.cast_unsigned())].concat()
}

/// A string, bytes or a message.
fn part(field: u64, content: &[u8]) -> Vec<u8> {
    [&varint(field << 3 | 2), &varint(content.len() as u64), content].concat()
}

fn body(api_version: &str, kind: &str, message: &[u8]) -> Vec<u8> {
    let type_meta = [part(1, api_version.as_bytes()), part(2, kind.as_bytes())].concat();
    [b"k8s\0".to_vec(), part(1, &type_meta), part(2, message)].concat()
}

/// A CRD with this at `spec.versions[0].schema.openAPIV3Schema`.
fn schema(properties: &[u8]) -> Vec<u8> {
    let message = part(2, &part(7, &part(4, &part(1, properties))));
    body("apiextensions.k8s.io/v1", "CustomResourceDefinition", &message)
}

#[test]
fn every_bundled_kind_has_numbers() {
    for version in Schemas::bundled_versions() {
        for resource in Schemas::for_version(version).unwrap().resources() {
            let object = to_json(&body(&resource.api_version, &resource.kind, &part(1, &part(1, b"a"))));
            assert_eq!(object.map(|it| it["metadata"].clone()), Ok(json!({"name": "a"})), "{resource:?}");
        }
    }
}

#[test]
fn a_node_can_say_that_it_runs_in_a_user_namespace() {
    let node = to_json(&body("v1", "Node", &part(3, &part(7, &number(12, 1))))).unwrap();
    assert_eq!(node["status"]["nodeInfo"], json!({"runningInUserNamespace": true}));
}

#[test]
fn delete_options_are_read_in_any_group_and_in_an_eviction() {
    let options = [number(1, 0), part(2, &part(1, b"id")), part(4, b"Orphan"), part(5, b"All")].concat();
    let mut expected = json!({
        "gracePeriodSeconds": 0, "preconditions": {"uid": "id"}, "propagationPolicy": "Orphan", "dryRun": ["All"],
    });
    assert_eq!(
        to_json(&body("policy/v1", "Eviction", &part(2, &options))).unwrap()["deleteOptions"],
        expected
    );
    expected["kind"] = json!("DeleteOptions");
    for api_version in ["v1", "apps/v1", "meta.k8s.io/v1"] {
        expected["apiVersion"] = json!(api_version);
        assert_eq!(to_json(&body(api_version, "DeleteOptions", &options)).unwrap(), expected);
    }
}

#[test]
fn unknown_numbers_are_skipped_and_other_encoders_are_understood() {
    let unknown = [number(900, 1), part(901, b"later"), vec![15 << 3 | 5, 0, 0, 0, 0]].concat();
    let packed_groups = part(14, &[part(4, &[1, 2]), number(4, 3)].concat());
    let parts = [
        part(1, &part(1, b"old")),
        unknown,
        part(2, &packed_groups),
        part(1, &part(3, b"b")),
        part(1, &part(1, b"a")),
    ];
    let pod = to_json(&body("v1", "Pod", &parts.concat())).unwrap();
    assert_eq!(pod["metadata"], json!({"name": "a", "namespace": "b"}));
    assert_eq!(
        pod["spec"],
        json!({"containers": null, "securityContext": {"supplementalGroups": [1, 2, 3]}})
    );
}

/// A server refuses these in a CRD, so it cannot show them.
#[test]
fn items_and_dependencies_can_be_lists() {
    let dependency = |name: &[u8], form: &[u8]| part(32, &[part(1, name), part(2, form)].concat());
    let text = part(5, b"string");
    let fields =
        [part(24, &part(2, &text)), dependency(b"a", &part(2, b"b")), dependency(b"b", &part(1, &text))];
    assert_eq!(
        to_json(&schema(&fields.concat())).unwrap()["spec"]["versions"][0]["schema"]["openAPIV3Schema"],
        json!({"items": [{"type": "string"}], "dependencies": {"a": ["b"], "b": {"type": "string"}}})
    );
}
