//! Schemas from XRDs, OpenAPI documents and plain JSON Schemas.

use std::fs;

use kmanifest::Code;
use kmanifest::schema::Schemas;
use kmanifest::validate::ValidateOptions;
use kmanifest_host::{ReadOptions, Source};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use super::{check_with, codes};

fn found(schemas: &Schemas, api_version: &str, kind: &str, spec: Value) -> Vec<&'static str> {
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
    codes(&check_with(object, schemas, &ValidateOptions::default()))
}

fn with(document: &Value) -> Schemas {
    let mut schemas = Schemas::default();
    assert!(schemas.add(document).unwrap());
    schemas
}

fn spec_schema() -> Value {
    json!({"type": "object", "required": ["size"], "properties": {"size": {"type": "integer", "maximum": 9}}})
}

/// What every source of the schema above must find.
fn assert_checks_sizes(schemas: &Schemas, api_version: &str, kind: &str) {
    assert_eq!(found(schemas, api_version, kind, json!({"size": 9})), [""; 0]);
    assert_eq!(found(schemas, api_version, kind, json!({"size": 10})), ["out-of-range"]);
    assert_eq!(found(schemas, api_version, kind, json!({})), ["required"]);
    assert_eq!(found(schemas, api_version, kind, json!({"size": 1, "colour": 1})), ["unknown-field"]);
}

fn definition(api_version: &str, kind: &str) -> Value {
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec_schema()}}});
    json!({
        "apiVersion": api_version,
        "kind": kind,
        "metadata": {"name": "disks.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Disk", "plural": "disks"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    })
}

#[test]
fn an_xrd_defines_a_composite_and_a_claim_with_crossplanes_own_fields() {
    let mut xrd = definition("apiextensions.crossplane.io/v1", "CompositeResourceDefinition");
    xrd["spec"]["claimNames"] = json!({"kind": "DiskClaim", "plural": "diskclaims"});
    let legacy = with(&xrd);
    let modern = with(&definition("apiextensions.crossplane.io/v2", "CompositeResourceDefinition"));
    let flat = json!({"size": 1, "compositionRef": {"name": "a"}});
    let nested = json!({"size": 1, "crossplane": {"compositionRef": {"name": "a"}}});
    for (schemas, kind, is_cluster_scoped, right, wrong) in [
        (&legacy, "Disk", true, &flat, &nested),
        (&legacy, "DiskClaim", false, &flat, &nested),
        (&modern, "Disk", false, &nested, &flat),
    ] {
        assert_checks_sizes(schemas, "example.com/v1", kind);
        assert_eq!(schemas.is_cluster_scoped("example.com/v1", kind), Some(is_cluster_scoped));
        assert_eq!(found(schemas, "example.com/v1", kind, right.clone()), [""; 0]);
        assert_eq!(found(schemas, "example.com/v1", kind, wrong.clone()), ["unknown-field"]);
    }
}

#[test]
fn a_real_servers_openapi_documents_give_its_custom_kinds() {
    let Some(mut server) = tools::or_skip(ControlPlane::start()) else { return };
    let mut crd = definition("apiextensions.k8s.io/v1", "CustomResourceDefinition");
    crd["spec"]["scope"] = json!("Cluster");
    assert_eq!(server.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &crd).unwrap().0, 201);
    server.wait_for("/openapi/v3/apis/example.com/v1").unwrap();
    for path in ["/openapi/v3/apis/example.com/v1", "/openapi/v2"] {
        let mut documents = (0..100).map(|_| server.get(path).unwrap());
        let schemas = with(&documents.find(|document| document.to_string().contains("v1.Disk")).unwrap());
        assert_checks_sizes(&schemas, "example.com/v1", "Disk");
        assert_eq!(schemas.is_cluster_scoped("example.com/v1", "Disk"), Some(true));
    }

    // Under another group, a Deployment stands for the kinds of an aggregated API, whose schemas come from Go.
    let apps = server.get("/openapi/v3/apis/apps/v1").unwrap().to_string();
    let schemas =
        with(&serde_json::from_str(&apps.replace(r#""group":"apps""#, r#""group":"example.com""#)).unwrap());
    let spec = |port| {
        let container =
            json!({"name": "a", "ports": [{"containerPort": port}], "resources": {"limits": {"cpu": 0.5}}});
        json!({"selector": {}, "strategy": {"rollingUpdate": {"maxSurge": 1}}, "template": {"spec": {"containers": [container]}}})
    };
    assert_eq!(found(&schemas, "example.com/v1", "Deployment", spec(json!(80))), [""; 0]);
    assert_eq!(found(&schemas, "example.com/v1", "Deployment", spec(json!("80"))), ["wrong-type"]);
}

fn catalogue(file: &str, schema: &Value) -> Result<Schemas, kmanifest::Error> {
    let (folder, mut schemas) = (tempfile::tempdir().unwrap(), Schemas::default());
    let path = folder.path().join("schemas").join(file);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, schema.to_string()).unwrap();
    kmanifest_host::add_schemas(
        &mut schemas,
        &[Source::Path(folder.path().into())],
        &ReadOptions::default(),
    )?;
    Ok(schemas)
}

#[test]
fn a_json_schema_is_for_the_kind_in_its_file_name() {
    let mut spec = spec_schema();
    (spec["additionalProperties"], spec["type"]) = (json!(false), json!(["object", "null"]));
    let schema = json!({"properties": {"spec": {"$ref": "#/$defs/spec"}}, "$defs": {"spec": spec}});
    for (file, is_for_any_group) in [
        ("example.com/harddisk_v1.json", false),
        ("harddisk-example-v1.json", false),
        ("harddisk_v1.json", true),
    ] {
        let schemas = catalogue(file, &schema).unwrap();
        assert_checks_sizes(&schemas, "example.com/v1", "HardDisk");
        assert_eq!(found(&schemas, "example.com/v2", "HardDisk", json!({})), ["unknown-kind"]);
        assert_eq!(
            found(&schemas, "other.org/v1", "HardDisk", json!({"size": 1})).is_empty(),
            is_for_any_group
        );
    }
    let open = catalogue("disk_v1.json", &json!({"properties": {"spec": spec_schema()}})).unwrap();
    assert_eq!(found(&open, "example.com/v1", "Disk", json!({"size": 1, "colour": 1})), [""; 0]);
    assert_eq!(catalogue("disk.json", &schema).unwrap_err().diagnostic().code, Code::InvalidSchema);
}

#[test]
fn a_limit_that_is_no_number_is_not_passed_over_in_silence() {
    let schemas =
        catalogue("disk_v1.json", &json!({"properties": {"spec": {"type": "integer", "maximum": "9"}}}))
            .unwrap();
    assert_eq!(found(&schemas, "example.com/v1", "Disk", json!(10)), ["not-checked"]);
}

#[test]
fn a_type_that_does_not_exist_is_not_held_against_the_object() {
    let schemas = catalogue("disk_v1.json", &json!({"properties": {"spec": {"type": "int"}}})).unwrap();
    assert_eq!(found(&schemas, "example.com/v1", "Disk", json!(10)), ["not-checked"]);
}

#[test]
fn references_that_loop_are_open_and_those_that_dangle_or_explode_are_refused() {
    let reference = |name: &str| json!({"$ref": format!("#/$defs/{name}")});
    let node =
        json!({"type": "object", "properties": {"size": {"type": "integer"}, "next": reference("node")}});
    let looped = json!({"properties": {"spec": reference("node")}, "$defs": {"node": node}});
    let schemas = catalogue("disk_v1.json", &looped).unwrap();
    assert_eq!(
        found(&schemas, "example.com/v1", "Disk", json!({"size": "a", "next": {"next": {}}})),
        ["wrong-type"]
    );

    let refusal = |schema| catalogue("disk_v1.json", &schema).unwrap_err().to_string();
    assert!(refusal(json!({"properties": {"spec": {"$ref": "other.json"}}})).contains("`other.json`"));
    let level = |n: usize| {
        let next = if n < 40 { reference(&format!("n{}", n + 1)) } else { json!({}) };
        (format!("n{n}"), json!({"properties": {"a": next, "b": next}}))
    };
    let bomb =
        json!({"properties": {"spec": reference("n0")}, "$defs": (0..=40).map(level).collect::<Value>()});
    assert!(refusal(bomb).contains("limit"));
}
