use serde_json::{Value, json};

use crate::shell::Shell;

const TEMPLATE: &str = r#"
apiVersion: v1
kind: ConfigMap
metadata:
  annotations: {gotemplating.fn.crossplane.io/composition-resource-name: report}
data:
  named: {{ (index .requiredResources.named.items 0).resource.data.colour }}
  labelled: "{{ range .requiredResources.labelled.items }}{{ .resource.data.colour }} {{ end }}"
  observed: {{ .observed.resources.store.resource.spec.size }}
  password: {{ .observed.resources.store.connectionDetails.password | b64dec }}
  schema: {{ .requiredSchemas.map.openapiV3.properties.metadata.properties.name.type }}
"#;

fn definition(group: &str, kind: &str, scope: &str) -> Value {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let versions = json!([{"name": "v1", "served": true, "storage": true, "schema": schema}]);
    let spec = json!({"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": versions});
    object(
        "apiextensions.k8s.io/v1",
        "CustomResourceDefinition",
        &format!("{plural}.{group}"),
        json!({"spec": spec}),
    )
}

fn object(api_version: &str, kind: &str, name: &str, mut fields: Value) -> Value {
    (fields["apiVersion"], fields["kind"]) = (api_version.into(), kind.into());
    fields["metadata"]["name"] = name.into();
    fields
}

fn environment(name: &str, team: &str, colour: &str) -> Value {
    let fields = json!({"metadata": {"labels": {"team": team}}, "data": {"colour": colour}});
    object("apiextensions.crossplane.io/v1", "EnvironmentConfig", name, fields)
}

fn revision(kind: &str, namespace: &str) -> Value {
    let requirements = json!({
        "requiredResources": [
            {"requirementName": "named", "apiVersion": "v1", "kind": "ConfigMap", "namespace": namespace, "name": "palette"},
            {"requirementName": "labelled", "apiVersion": "apiextensions.crossplane.io/v1", "kind": "EnvironmentConfig", "matchLabels": {"team": "shop"}},
        ],
        "requiredSchemas": [{"requirementName": "map", "apiVersion": "v1", "kind": "ConfigMap"}],
    });
    let input = json!({"source": "Inline", "inline": {"template": TEMPLATE}});
    let step = json!({"step": "report", "functionRef": {"name": "function-go-templating"}, "input": input, "requirements": requirements});
    let spec = json!({"compositeTypeRef": {"apiVersion": "render.example.com/v1", "kind": kind}, "pipeline": [step]});
    object(
        "apiextensions.crossplane.io/v1",
        "CompositionRevision",
        &kind.to_lowercase(),
        json!({"spec": spec}),
    )
}

fn store(size: &str, namespace: &str) -> Value {
    let metadata =
        json!({"namespace": namespace, "annotations": {"crossplane.io/composition-resource-name": "store"}});
    let spec = json!({"size": size, "writeConnectionSecretToRef": {"name": "store"}});
    object("render.example.com/v1", "Store", "store", json!({"metadata": metadata, "spec": spec}))
}

fn stream(objects: &[Value]) -> String {
    kmanifest::yaml::write_all(objects)
}

pub(crate) fn the_cluster_fills_what_files_lack(shell: &Shell) {
    let namespace = shell.namespace.as_str();
    let reference = json!({"apiVersion": "render.example.com/v1", "kind": "Store", "name": "store"});
    let modern =
        json!({"crossplane": {"compositionRevisionRef": {"name": "app"}, "resourceRefs": [reference]}});
    let mut legacy = json!({"compositionRevisionRef": {"name": "oldapp"}, "resourceRefs": [reference]});
    legacy["resourceRefs"][0]["namespace"] = namespace.into();
    let objects = [
        definition("apiextensions.crossplane.io", "CompositionRevision", "Cluster"),
        definition("apiextensions.crossplane.io", "EnvironmentConfig", "Cluster"),
        definition("render.example.com", "App", "Namespaced"),
        definition("render.example.com", "OldApp", "Cluster"),
        definition("render.example.com", "Store", "Namespaced"),
        revision("App", namespace),
        revision("OldApp", namespace),
        environment("a", "shop", "green"),
        environment("b", "shop", "blue"),
        environment("c", "bank", "grey"),
        store("large", namespace),
        object("v1", "ConfigMap", "palette", json!({"data": {"colour": "red"}})),
        object("v1", "Secret", "store", json!({"stringData": {"password": "tr0ub4dor"}})),
        object("render.example.com/v1", "App", "shop", json!({"spec": modern})),
        object("render.example.com/v1", "OldApp", "shop", json!({"spec": legacy})),
    ];
    let applied = shell.run("apply -", &stream(&objects));
    assert_eq!(applied.status, Some(0), "{applied:?}");

    let cluster = format!("--kubeconfig {}", shell.plane.kubeconfig().display());
    let render = |words: &str, input: &str| {
        let run = shell.render(&format!("{words} {cluster}"), input);
        assert_eq!(run.status, Some(0), "{}", run.err);
        assert!(!run.err.contains("tr0ub4dor"), "{}", run.err);
        kmanifest::yaml::read(&run.out).unwrap()
    };
    let app = format!("App:render.example.com/v1:{namespace}:shop");
    let mut expected = json!({"named": "red", "labelled": "green blue ", "observed": "large", "password": "tr0ub4dor", "schema": "string"});
    for (xr, references) in [
        (&*app, "/spec/crossplane/resourceRefs"),
        ("OldApp:render.example.com/v1:shop", "/spec/resourceRefs"),
    ] {
        let documents = render(&format!("{xr} --trace"), "");
        assert_eq!(documents[1]["data"], expected);
        assert!(documents[0].pointer(references).is_some(), "{}", documents[0]);
    }

    let bound = json!({"apiVersion": "render.example.com/v1", "kind": "OldApp", "name": "shop"});
    let claim = json!({"metadata": {"namespace": namespace}, "spec": {"resourceRef": bound}});
    let claim = object("render.example.com/v1", "OldClaim", "mine", claim);
    assert_eq!(render("-", &claim.to_string())[1]["data"], expected);

    let palette = object(
        "v1",
        "ConfigMap",
        "palette",
        json!({"metadata": {"namespace": namespace}, "data": {"colour": "pink"}}),
    );
    let with_required = render(&format!("{app} -e -"), &stream(&[palette, environment("b", "shop", "teal")]));
    assert_eq!(
        (&with_required[1]["data"]["named"], &with_required[1]["data"]["labelled"]),
        (&json!("pink"), &json!("green teal "))
    );
    expected["observed"] = "small".into();
    assert_eq!(render(&format!("{app} -o -"), &stream(&[store("small", namespace)]))[1]["data"], expected);

    assert_eq!(shell.render(&format!("{app}s {cluster}"), "").says("shops").status, Some(1));
    assert_eq!(shell.render(&format!("{app} -k absent"), "").says("absent").status, Some(2));
    // KUBECONFIG alone is not enough.
    assert_eq!(
        shell
            .render("-", &shell.live("render.example.com/v1/apps/shop").to_string())
            .says("no Composition")
            .status,
        Some(1)
    );
}
