use kmanifest::Code;
use kmanifest::editor::{Explanation, explain};
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::{OVEN_CRD, with_oven};

#[track_caller]
fn of(name: &str) -> Explanation {
    explain(name, None, &with_oven(Schemas::default().keeping_descriptions())).unwrap()
}

#[test]
fn a_builtin_field_has_its_type_values_and_fields() {
    let strategy = of("Deployment.spec.strategy");
    assert_eq!((&*strategy.type_name, strategy.required), ("DeploymentStrategy", false));
    assert_eq!(Vec::from_iter(strategy.fields.iter().map(|it| &it.name)), ["rollingUpdate", "type"]);
    assert_eq!(of("Deployment.spec.strategy.type").allowed, ["Recreate", "RollingUpdate"]);
    assert!(of("Deployment.spec.selector").required && of("Pod.spec.containers[0].name").required);
    assert_eq!(of("Pod.spec.containers.resources.limits").type_name, "map[string]Quantity");
    assert_eq!(of("Pod.spec.containers").type_name, "[]Container");
}

#[test]
fn defaults_are_the_servers_and_never_the_zeros_of_go() {
    for (name, default, varies) in [
        ("Deployment.spec.replicas", json!(1), false),
        ("Deployment.spec.strategy.rollingUpdate.maxSurge", json!("25%"), false),
        ("CronJob.spec.suspend", json!(false), false),
        ("Service.spec.ports.protocol", json!("TCP"), false),
        ("Pod.spec.containers.imagePullPolicy", Value::Null, true),
        ("Service.spec.ports.targetPort", Value::Null, true),
        ("DaemonSet.spec.updateStrategy.rollingUpdate.maxSurge", json!(0), false),
        ("Service.spec", Value::Null, false),
        ("Namespace.metadata.labels", Value::Null, true),
        ("Pod.spec.containers.name", Value::Null, false),
        ("Pod.spec.containers.ports.containerPort", Value::Null, false),
        ("Deployment.spec", Value::Null, false),
        ("Oven.spec.mode", json!("fan"), false),
    ] {
        assert_eq!((of(name).default, of(name).default_varies), (default, varies), "{name}");
    }
}

#[test]
fn each_release_has_its_own_fields_and_demands() {
    let since = |name| (of(name).since, of(name).since_or_earlier);
    assert_eq!(since("Pod.spec.resources"), (Some("1.32".into()), false));
    assert_eq!(since("Pod.spec.containers"), (Some("1.30".into()), true));
    assert_eq!(since("Oven.metadata.name"), (None, false));
    let required = |version| {
        explain("sts.spec.serviceName", None, &Schemas::for_version(version).unwrap()).unwrap().required
    };
    assert_eq!((required("1.32"), required("1.33")), (true, false));
}

#[test]
fn a_kind_has_many_names() {
    for (name, api_version, meant) in [
        ("DEPLOYMENTS.spec", None, "apps/v1"),
        ("deploy.apps.spec", None, "apps/v1"),
        ("hpa", None, "autoscaling/v2"),
        ("hpa.v1.autoscaling.spec", None, "autoscaling/v1"),
        ("hpa", Some("autoscaling/v1"), "autoscaling/v1"),
        ("event", None, "v1"),
        ("event", Some("events.k8s.io"), "events.k8s.io/v1"),
        ("events.events.k8s.io.note", None, "events.k8s.io/v1"),
        ("ov.example.org.spec.heat", None, "example.org/v1"),
        ("composition.spec.pipeline", None, "apiextensions.crossplane.io/v1"),
    ] {
        assert_eq!(
            explain(name, api_version, &with_oven(Schemas::default())).unwrap().api_version,
            meant,
            "{name}"
        );
    }
}

#[test]
fn a_wrong_name_gets_advice() {
    let mut schemas = with_oven(Schemas::for_version("1.30").unwrap());
    schemas.add(&kmanifest::yaml::read(&OVEN_CRD.replace("example.org", "example.net")).unwrap()[0]).unwrap();
    for (name, api_version, code, help) in [
        ("Deploymnet", None, Code::UnknownKind, "did you mean `Deployment`?"),
        ("", None, Code::UnknownKind, "pass its CRD"),
        ("Deployment", Some("v1"), Code::UnknownKind, "it is in `apps/v1`"),
        ("ResourceClaim", Some("resource.k8s.io/v1"), Code::UnknownKind, "it is in Kubernetes 1.34 to"),
        ("Pod.spec.containers.imgae", None, Code::UnknownField, "did you mean `image`?"),
        ("Pod.spec.resources", None, Code::UnknownField, "it is in Kubernetes 1.32 to"),
        ("Pod.spec.hostname.a", None, Code::UnknownField, "its type is `string`"),
        ("oven.spec", None, Code::InvalidArgument, "`oven.example.net` or `oven.example.org`"),
    ] {
        let error = explain(name, api_version, &schemas).unwrap_err();
        assert_eq!(error.code(), code, "{name}");
        assert!(error.diagnostic().help.as_ref().unwrap().contains(help), "{name}: {error:?}");
    }
}

#[test]
fn a_definition_gives_descriptions_only_on_request() {
    let heat = of("Oven.spec.heat");
    assert_eq!(heat.description.as_deref(), Some("Degrees Celsius. It is kept."));
    assert_eq!((heat.required, heat.constraints.join(", ")), (true, "at least 50, at most 300".into()));
    assert_eq!(of("Oven.spec.trays").constraints, ["the rule `size(self) < 9`", "needs a tray"]);
    assert!(!of("Oven.spec.mode").required, "its default stands in");
    assert_eq!(of("Oven.spec.trays").fields[0].description.as_deref(), Some("From the top."));
    assert_eq!(of("Oven.spec.description").description.as_deref(), Some("A field with a keyword's name."));
    assert!(of("Oven.spec").to_string().contains("integer, required\n      Degrees Celsius.\n"));
    assert_eq!(explain("Oven.spec.heat", None, &with_oven(Schemas::default())).unwrap().description, None);
}

#[test]
fn an_xrd_describes_its_composite_and_its_claim() {
    let xrd = OVEN_CRD
        .replace("k8s.io", "crossplane.io")
        .replace("CustomResource", "CompositeResource")
        .replace("  versions:", "  claimNames: {kind: Stove, plural: stoves}\n  versions:");
    let mut schemas = Schemas::default().keeping_descriptions();
    schemas.add(&kmanifest::yaml::read(&xrd).unwrap()[0]).unwrap();
    for name in ["Oven.spec.heat", "stoves.spec.heat"] {
        assert_eq!(explain(name, None, &schemas).unwrap().description, of("Oven.spec.heat").description);
    }
}

#[test]
fn an_openapi_document_describes_builtin_kinds_and_all_metadata() {
    let mut schemas = with_oven(Schemas::default().keeping_descriptions());
    let document = json!({"swagger": "2.0", "definitions": {
        "Pod": {
            "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Pod"}],
            "properties": {"metadata": {"$ref": "#/definitions/Meta"}, "spec": {"$ref": "#/definitions/Loop"}},
        },
        "Meta": {"properties": {"name": {"description": "Unique."}, "ownerReferences": {}}},
        "Loop": {"$ref": "#/definitions/Loop"},
    }});
    schemas.add(&document).unwrap();
    let description = |name| explain(name, None, &schemas).unwrap().description;
    assert_eq!(description("Pod.metadata.name").as_deref(), Some("Unique."));
    assert_eq!(description("Oven.metadata.name").as_deref(), Some("Unique."));
    assert_eq!(description("Pod.spec.hostname"), None);
}
