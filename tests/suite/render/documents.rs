//! The XR, the composed resources and the other documents, in both profiles.

use kmanifest::Code;
use serde_json::{Value, json};

use super::stage::{Stage, XR, data, manifests};

const WEB_APP: &str =
    "{apiVersion: example.com/v1, kind: App, metadata: {name: shop, namespace: team, uid: u1}}";
const LEGACY: &str = "{apiVersion: apiextensions.crossplane.io/v1, kind: CompositeResourceDefinition, metadata: {name: apps},
    spec: {group: example.com, names: {kind: App, plural: apps}, versions: [{name: v1, served: true, schema: {openAPIV3Schema:
    {type: object, properties: {spec: {type: object, properties: {size: {type: integer, maximum: 1}, tier: {type: string, default: gold}}}}}}}]}}";

fn composing(xr: &str, metadata: &str) -> Stage {
    Stage::new(xr).answering(&format!("desired: {{resources: {{a: {{resource: {{apiVersion: v1, kind: ConfigMap, metadata: {metadata}}}}}}}}}"))
}

fn conditions(xr: &Value) -> Vec<String> {
    let spelt = |it: &Value| {
        ["type", "status", "reason", "message"].map(|field| it[field].as_str().unwrap_or("-")).join(" ")
    };
    xr["status"]["conditions"].as_array().unwrap().iter().map(spelt).collect()
}

#[test]
fn a_composed_resource_is_named_labelled_and_owned() {
    let other = "{apiVersion: v1, kind: Secret, name: other, uid: u2}";
    let stage = composing(WEB_APP, &format!("{{namespace: elsewhere, ownerReferences: [{other}]}}"));
    let rendered = stage.render();
    let owner = "{apiVersion: example.com/v1, kind: App, name: shop, uid: u1, controller: true, blockOwnerDeletion: true}";
    let mut expected = data(&format!(
        "{{generateName: shop-, namespace: team, ownerReferences: [{other}, {owner}],
        labels: {{crossplane.io/composite: shop}}, annotations: {{crossplane.io/composition-resource-name: a}}}}"
    ));
    assert_eq!(stage.classic().render().resources[0].object["metadata"], expected);
    let hash = ring::digest::digest(&ring::digest::SHA256, b"u1a");
    expected["name"] =
        hash.as_ref()[..6].iter().fold("shop-".to_owned(), |name, byte| format!("{name}{byte:02x}")).into();
    assert_eq!(rendered.resources[0].object["metadata"], expected);
    assert_eq!(
        rendered.composite["spec"]["crossplane"]["resourceRefs"],
        json!([{"apiVersion": "v1", "kind": "ConfigMap", "name": expected["name"]}])
    );
    assert_eq!(rendered.warnings.len(), 1);
}

#[test]
fn a_long_prefix_is_cut_and_an_observed_name_wins() {
    let name =
        |stage: Stage| stage.render().resources[0].object["metadata"]["name"].as_str().unwrap().to_owned();
    let cut = name(composing(XR, &format!("{{generateName: {}}}", "x".repeat(80))));
    assert!(cut.len() == 63 && cut.starts_with(&format!("{}-", "x".repeat(50))), "{cut}");

    let mut stage = composing(XR, "{name: wanted}");
    stage.inputs.observed = manifests(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: there, annotations: {crossplane.io/composition-resource-name: a}}}",
    );
    assert_eq!(name(stage), "there");
}

#[test]
fn what_crossplane_would_not_compose_is_refused() {
    for metadata in
        ["{name: Not_A_Name}", "{name: 'a:b'}", "{ownerReferences: [{uid: u2, controller: true}]}"]
    {
        assert_eq!(composing(WEB_APP, metadata).failure().code(), Code::InvalidComposed, "{metadata}");
    }
    let untyped = Stage::new(XR).answering("desired: {resources: {a: {resource: {metadata: 3}}}}");
    assert_eq!(untyped.failure().code(), Code::InvalidComposed);
}

#[test]
fn conditions_come_in_the_order_of_each_profile() {
    let xr = "{apiVersion: example.com/v1, kind: App, metadata: {name: shop}, status: {conditions: [{type: Old, status: 'True', reason: R}]}}";
    let stage = Stage::new(xr)
        .answering("{conditions: [{type: Db, status: STATUS_CONDITION_FALSE, reason: One}, {type: Synced, status: STATUS_CONDITION_FALSE}]}")
        .answering("{conditions: [{type: Db, reason: Two, message: m}], desired: {composite: {resource: {spec: {x: 1}, status: {conditions: [{type: Own, status: 'True'}]}}}}}");
    let current = stage.render().composite;
    let expected = [
        "Own True  -",
        "Old True R -",
        "Responsive True WatchCircuitClosed -",
        "Db Unknown Two m",
        "Synced True ReconcileSuccess -",
        "Ready True Available -",
    ];
    assert_eq!(
        (conditions(&current), &current["spec"]),
        (expected.map(str::to_owned).into(), &json!({"crossplane": {"resourceRefs": []}}))
    );
    let classic = stage.classic().render().composite;
    assert_eq!(conditions(&classic), ["Own True  -", "Ready True Available -", "Db Unknown Two m"]);
    assert_eq!(classic["spec"], json!({"x": 1}));
}

#[test]
fn the_unready_are_listed_unless_a_function_decides() {
    let ready = |keys: &'static str, stated: &'static str| {
        let resources: Value = keys
            .chars()
            .map(|key| (key.to_string(), data("resource: {apiVersion: v1, kind: ConfigMap}")))
            .collect();
        let stage = Stage::new(XR)
            .step(move |_| json!({"desired": {"resources": resources, "composite": {"ready": stated}}}));
        conditions(&stage.render().composite).pop().unwrap()
    };
    for (keys, listed) in
        [("a", "a"), ("ba", "a, b"), ("cba", "a, b, and c"), ("edcba", "a, b, c, and 2 more")]
    {
        assert_eq!(
            ready(keys, "READY_UNSPECIFIED"),
            format!("Ready False Creating Unready resources: {listed}")
        );
    }
    assert_eq!(ready("a", "READY_TRUE"), "Ready True Available -");
    assert_eq!(ready("", "READY_FALSE"), "Ready False Creating -");
}

#[test]
fn further_documents_are_added_on_request() {
    let mut stage = Stage::new(XR).answering(
        "{results: [{message: hm}], context: {k: 1.0}, desired: {composite: {connectionDetails: {user: cm9vdA==}},
        resources: {a: {resource: {apiVersion: v1, kind: ConfigMap}}}}}",
    );
    assert_eq!(stage.render().documents.len(), 2);
    (stage.options.include_context, stage.options.include_function_results) = (true, true);
    (stage.options.include_connection_xr, stage.options.include_full_xr) = (true, true);
    let documents = stage.render().documents;
    assert_eq!(
        (&documents[0]["spec"]["size"], &documents[1]["values"]),
        (&json!(2), &json!({"user": "root"}))
    );
    let said: Vec<_> = documents[3..6]
        .iter()
        .map(|it| format!("{} {}", it["severity"], it["message"]).replace(['"', '\\'], ""))
        .collect();
    assert_eq!(
        said,
        [
            "Normal Successfully selected composition: app",
            "Warning Pipeline step step1: hm",
            "Normal Composed resource a is not yet ready"
        ]
    );
    assert_eq!(documents[6]["fields"], json!({"k": 1}));
    let result = data(
        "{apiVersion: render.crossplane.io/v1beta1, kind: Result, step: step1, severity: SEVERITY_UNSPECIFIED, message: hm}",
    );
    assert_eq!(stage.classic().render().documents[3], result);
}

#[test]
fn an_xrd_gives_defaults_the_layout_and_a_schema() {
    let mut stage = composing(XR, "{labels: {'bad key': x}}").spying("{}");
    (stage.inputs.xrds, stage.options.validate) = (manifests(LEGACY), true);
    let rendered = stage.render();
    let seen = &rendered.context["seen"]["observed"]["composite"]["resource"];
    assert_eq!(seen["spec"], data("{size: 2, tier: gold, compositionRef: {name: app}}"));
    assert!(rendered.composite["spec"]["resourceRefs"].is_array());
    for report in [rendered.validation.unwrap(), stage.classic().render().validation.unwrap()] {
        let paths: Vec<_> = report.diagnostics().map(|it| it.path.as_ref().unwrap().to_string()).collect();
        assert_eq!(paths, ["spec.size", r#"metadata.labels["bad key"]"#]);
    }
}

#[test]
fn a_paused_or_deleted_xr_runs_no_step() {
    for (metadata, last) in [
        ("annotations: {crossplane.io/paused: 'true'}", "Synced False ReconcilePaused"),
        ("deletionTimestamp: '2024-01-01T00:00:00Z'", "Synced True"),
    ] {
        let stage = composing(&XR.replace("name: shop", &format!("name: shop, {metadata}")), "{}");
        let rendered = stage.render();
        assert!(
            rendered.resources.is_empty()
                && !rendered.ready
                && conditions(&rendered.composite).pop().unwrap().starts_with(last)
        );
        assert_eq!(stage.classic().render().resources.len(), 1);
    }
}

#[test]
fn one_label_or_annotation_that_is_no_string_loses_the_rest() {
    let rendered = composing(XR, "{labels: {a: x, port: 80}, annotations: {a: x, b: null}}").render();
    let metadata = &rendered.resources[0].object["metadata"];
    assert_eq!(metadata["labels"], data("{crossplane.io/composite: shop}"));
    assert_eq!(metadata["annotations"], data("{a: x, b: '', crossplane.io/composition-resource-name: a}"));
    assert!(matches!(&rendered.warnings[..], [only] if only.message.contains("labels, as `port`")));
}

#[test]
fn many_conditions_keep_their_order() {
    let stated: Value = (0..30_000).map(|at| json!({"type": format!("T{}", at % 20_000)})).collect();
    let all = conditions(&Stage::new(XR).step(move |_| json!({"conditions": stated})).render().composite);
    assert_eq!((all.len(), all[20_000].as_str()), (20_003, "T19999 Unknown  -"));
}

#[test]
fn only_the_classic_profile_prints_a_resource_with_no_kind() {
    let stage = || Stage::new(XR).answering("desired: {resources: {a: {resource: {seen: 1}}}}");
    assert_eq!(stage().failure().code(), kmanifest::Code::InvalidComposed);
    let rendered = stage().classic().render();
    assert_eq!((&rendered.documents[1]["seen"], rendered.warnings.len()), (&json!(1), 1));
}
