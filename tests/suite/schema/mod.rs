//! The bundled schemas, and CRDs added to them.

mod protobuf;

use kmanifest::diagnostic::Code;
use kmanifest::schema::Schemas;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools;
use serde_json::{Value, json};

fn crd(scope: &str, versions: &[&str]) -> Value {
    let version = |name| {
        let schema = json!({"openAPIV3Schema": {"type": "object"}});
        json!({"name": name, "served": true, "subresources": {"status": {}}, "schema": schema})
    };
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "services.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": "Service", "plural": "services", "shortNames": ["es"]},
            "scope": scope,
            "versions": versions.iter().map(version).collect::<Vec<_>>(),
        },
    })
}

#[test]
fn versions_are_found_however_they_are_written() {
    for written in ["1.31", "v1.31", "1.31.0", "v1.31.4-eks-2d5f260"] {
        assert_eq!(Schemas::for_version(written).unwrap().version(), "1.31");
    }
    assert_eq!(Some(Schemas::default().version()), Schemas::bundled_versions().last());
}

#[test]
fn another_version_is_refused_with_the_bundled_ones() {
    for written in ["1.29", "1.3", "1", "", "1.34.", "1.34.x", "latest", "é.é.é"] {
        let error = Schemas::for_version(written).unwrap_err();
        assert_eq!(error.code(), Code::UnknownVersion);
        assert!(error.to_string().ends_with("1.30, 1.31, 1.32, 1.33, 1.34, 1.35, 1.36, 1.37"), "{error}");
    }
}

#[test]
fn kinds_come_and_go_with_versions() {
    let served = |version, api_version, kind| {
        Schemas::for_version(version).unwrap().resource(api_version, kind).map(|resource| resource.served)
    };
    assert_eq!(served("1.31", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema"), Some(true));
    assert_eq!(served("1.32", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema"), None);
    assert_eq!(served("1.33", "resource.k8s.io/v1", "DeviceClass"), None);
    let policy = |version| served(version, "admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy");
    assert_eq!([policy("1.35"), policy("1.36")], [None, Some(true)]);
    assert_eq!(served("1.37", "scheduling.k8s.io/v1beta1", "PodGroup"), Some(false));
    assert_eq!(served("1.34", "resource.k8s.io/v1", "DeviceClass"), Some(true));
    assert_eq!(served("1.34", "resource.k8s.io/v1beta1", "DeviceClass"), Some(false));
}

#[test]
fn scope_holds_for_every_version_of_a_group() {
    let schemas = Schemas::default();
    assert_eq!(schemas.is_cluster_scoped("apps/v1", "Deployment"), Some(false));
    assert_eq!(schemas.is_cluster_scoped("rbac.authorization.k8s.io/v1beta1", "ClusterRole"), Some(true));
    assert_eq!(schemas.is_cluster_scoped("example.com/v1", "ClusterRole"), None);
}

#[test]
fn a_crd_adds_its_kind_beside_a_builtin_one_of_that_name() {
    let before = Schemas::default();
    let mut schemas = before.clone();
    assert_eq!(schemas.add(&crd("Cluster", &["v1"])), Ok(true));
    let added = schemas.resource("example.com/v1", "Service").unwrap();
    assert_eq!((added.plural.as_str(), added.namespaced), ("services", false));
    assert_eq!(added.short_names, ["es"]);
    assert_eq!(added.subresources, ["status"]);
    assert_eq!(schemas.is_cluster_scoped("v1", "Service"), Some(false));
    assert_eq!(schemas.resources().count(), before.resources().count() + 1);
}

#[test]
fn a_later_crd_replaces_every_version_of_an_earlier_one() {
    let mut schemas = Schemas::default();
    schemas.add(&crd("Cluster", &["v1", "v2"])).unwrap();
    schemas.add(&crd("Namespaced", &["v2"])).unwrap();
    assert!(schemas.resource("example.com/v1", "Service").is_none());
    assert_eq!(schemas.is_cluster_scoped("example.com/v2", "Service"), Some(false));
}

#[test]
fn other_documents_are_no_schemas() {
    let lookalike = json!({"apiVersion": "example.com/v1", "kind": "CustomResourceDefinition"});
    for document in [json!(null), json!([1]), json!({"apiVersion": "v1", "kind": "Pod"}), lookalike] {
        assert_eq!(Schemas::default().add(&document), Ok(false));
    }
}

#[test]
fn a_broken_crd_is_refused_with_its_name_and_fault() {
    let deep = (0..200).fold(json!({}), |inner, _| json!({"items": inner}));
    for (pointer, value, fault) in [
        ("/spec/group", json!(3), "has no `spec.group`"),
        ("/spec/names", json!([]), "has no `spec.names.kind`"),
        ("/spec/scope", json!("cluster"), "has the scope `cluster`"),
        ("/spec/versions", json!([]), "has no `spec.versions`"),
        ("/spec/versions/0/schema/openAPIV3Schema", json!("object"), "is not a map"),
        ("/spec/versions/0/schema/openAPIV3Schema", deep, "more than 100 levels"),
    ] {
        let mut document = crd("Cluster", &["v1"]);
        *document.pointer_mut(pointer).unwrap() = value;
        let error = Schemas::default().add(&document).unwrap_err();
        assert_eq!(error.code(), Code::InvalidSchema);
        assert!(error.to_string().contains("`services.example.com`"), "{error}");
        assert!(error.to_string().contains(fault), "{error}");
    }
}

#[test]
fn a_real_server_agrees_on_which_bundled_kinds_it_serves() {
    let Some(server) = tools::or_skip(ControlPlane::start()) else { return };
    let version = server.get("/version").unwrap();
    let schemas = Schemas::for_version(version["gitVersion"].as_str().unwrap()).unwrap();
    for resource in schemas.resources() {
        let root = if resource.group().is_empty() { "api" } else { "apis" };
        let discovery = server.get(&format!("/{root}/{}", resource.api_version)).unwrap_or_default();
        let mut entries = discovery["resources"].as_array().into_iter().flatten();
        let entry = entries.find(|entry| entry["name"] == resource.plural);
        let expected = resource.served.then(|| json!([resource.kind, resource.namespaced]));
        assert_eq!(entry.map(|entry| json!([entry["kind"], entry["namespaced"]])), expected, "{resource:?}");
    }
}
