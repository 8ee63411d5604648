//! What functions are given, and how often they are called.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use kmanifest::Code;
use serde_json::{Value, json};

use super::stage::{Stage, XR, data, manifests};

const POOL: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: one, labels: {tier: gold}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: two, labels: {tier: gold}}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: two}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: db, namespace: one}, data: {password: aHVudGVyMg==}, stringData: {user: ann}}";

fn found(stage: Stage, selector: &str) -> String {
    let selector = data(&format!("{{apiVersion: v1, kind: ConfigMap, {selector}}}"));
    let mut stage = stage.step(
        move |request| json!({"requirements": {"resources": {"it": selector}}, "context": {"seen": request}}),
    );
    stage.inputs.required = manifests(POOL);
    let answer = &stage.seen()["requiredResources"]["it"];
    assert!(answer.is_object(), "a requirement that nothing matches is still answered");
    answer["items"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| it["resource"]["metadata"]["name"].as_str().unwrap())
        .collect()
}

#[test]
fn selectors_match_as_each_profile_has_it() {
    for (selector, current, classic) in [
        ("matchName: a, namespace: two", "a", "a"),
        ("matchName: a", "", "a"),
        ("matchName: z", "", ""),
        ("matchLabels: {labels: {tier: gold}}", "ba", "ab"),
        ("matchLabels: {labels: {tier: gold}}, namespace: one", "b", "ab"),
        ("namespace: two", "ac", "abc"),
    ] {
        assert_eq!(
            (found(Stage::new(XR), selector), found(Stage::new(XR).classic(), selector)),
            (current.into(), classic.into()),
            "{selector}"
        );
    }
}

#[test]
fn the_xr_is_seen_as_the_controller_leaves_it() {
    let xr = "{apiVersion: example.com/v1, kind: App, metadata: {name: shop}, spec: {big: 9007199254740993}}";
    let observed = "{apiVersion: v1, kind: Db, metadata: {name: there, annotations: {crossplane.io/composition-resource-name: db}},
        spec: {writeConnectionSecretToRef: {name: db, namespace: one}}}";
    let mut stage = Stage::new(xr).spying("{}");
    (stage.inputs.observed, stage.inputs.required) = (manifests(observed), manifests(POOL));
    let seen = stage.seen()["observed"].take();
    let xr = &seen["composite"]["resource"];
    // As Python's `uuid.uuid5` gives it.
    assert_eq!(xr["metadata"]["uid"], "6af771ef-1339-54e4-9643-30a2334735c3");
    assert_eq!(
        xr["spec"],
        data(
            "{big: 9007199254740992, crossplane: {compositionRef: {name: app}, resourceRefs: [{apiVersion: v1, kind: Db, name: there}]}}"
        )
    );
    assert_eq!(
        seen["resources"]["db"]["connectionDetails"],
        json!({"password": "aHVudGVyMg==", "user": "YW5u"})
    );

    let seen = stage.classic().seen()["observed"].take();
    assert_eq!(seen["composite"]["resource"]["metadata"], json!({"name": "shop"}));
    assert!(seen["resources"]["db"]["connectionDetails"].is_null());

    let mut pythonic =
        Stage::new(XR).classic().spying("{input: {apiVersion: pythonic.fn.crossplane.io/v1alpha1}}");
    (pythonic.inputs.observed, pythonic.inputs.required) = (manifests(observed), manifests(POOL));
    assert_eq!(
        pythonic.seen()["observed"]["resources"]["db"]["connectionDetails"]["password"],
        "aHVudGVyMg=="
    );
}

#[test]
fn an_observed_resource_that_is_not_the_xrs_is_refused_at_its_place() {
    let key = "annotations: {crossplane.io/composition-resource-name: a}";
    for (metadata, path) in [
        ("namespace: team".to_owned(), "metadata.annotations"),
        (format!("namespace: other, {key}"), "metadata.namespace"),
        (
            format!("namespace: team, {key}, ownerReferences: [{{uid: other, controller: true}}]"),
            "metadata.ownerReferences",
        ),
    ] {
        let mut stage = Stage::new(&XR.replace("shop", "shop, namespace: team")).spying("{}");
        stage.inputs.observed =
            manifests(&format!("\n{{apiVersion: v1, kind: Db, metadata: {{name: db, {metadata}}}}}"));
        let failure = stage.failure().diagnostic().clone();
        assert_eq!((failure.path.unwrap().to_string(), failure.line), (path.to_owned(), Some(2)));
        assert!(stage.classic().try_render().is_ok());
    }
}

#[test]
fn a_copy_from_a_cluster_counts_as_the_xrs_unless_that_has_a_uid() {
    let observed = "{apiVersion: v1, kind: Db, metadata: {name: db, annotations: {crossplane.io/composition-resource-name: a},
        ownerReferences: [{kind: App, name: shop, uid: live, controller: true}]}}";
    let [mut bare, mut other] =
        [XR, &XR.replace("shop", "shop, uid: other")].map(|xr| Stage::new(xr).spying("{}"));
    (bare.inputs.observed, other.inputs.observed) = (manifests(observed), manifests(observed));
    assert!(bare.seen()["observed"]["resources"]["a"].is_object() && bare.render().warnings.len() == 1);
    assert_eq!(other.failure().code(), Code::InvalidComposition);
}

#[test]
fn a_step_brings_its_credentials_and_requirements() {
    let settings = "{credentials: [{name: db, source: Secret, secretRef: {namespace: one, name: db}}, {name: other, source: None}],
        requirements: {requiredResources: [{requirementName: gold, apiVersion: v1, kind: ConfigMap, matchLabels: {tier: gold}}],
        requiredSchemas: [{requirementName: tree, apiVersion: example.com/v1, kind: Tree}, {requirementName: none, apiVersion: v1, kind: Nope}]}}";
    let mut stage = Stage::new(XR).spying(settings);
    assert_eq!(
        stage.failure().diagnostic().path.as_ref().unwrap().to_string(),
        "spec.pipeline[0].credentials[0].secretRef"
    );

    stage.inputs.required = manifests(POOL);
    stage.inputs.required_schemas = vec![data(
        "components: {schemas: {Name: {type: string, description: any}, Tree: {x-kubernetes-group-version-kind: [{group: example.com, version: v1, kind: Tree}],
        properties: {name: {allOf: [{$ref: '#/components/schemas/Name'}], description: own}, left: {$ref: '#/components/schemas/Tree'}}}}}",
    )];
    let seen = stage.seen();
    assert_eq!(
        seen["credentials"],
        data("{db: {credentialData: {data: {password: aHVudGVyMg==, user: YW5u}}}}")
    );
    assert_eq!(seen["requiredResources"]["gold"]["items"].as_array().unwrap().len(), 2);
    assert_eq!(
        seen["requiredSchemas"]["tree"]["openapiV3"]["properties"],
        data("{name: {type: string, description: own}, left: {type: object}}")
    );
    assert_eq!(seen["requiredSchemas"]["none"], json!({}));
}

/// A function that asks for something new in each of its first `changes` calls.
fn restless(changes: usize) -> (Stage, Arc<AtomicUsize>) {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let stage = Stage::new(XR).step(move |request| {
        let call = counter.fetch_add(1, Ordering::Relaxed) + 1;
        assert!(request["desired"].is_null(), "each call starts from the step's own desired state");
        assert_eq!(request["context"]["call"].as_u64().unwrap_or(0) as usize, call - 1);
        let asked: Value = (0..call.min(changes)).map(|it| (it.to_string(), data("{apiVersion: v1, kind: Pod}"))).collect();
        json!({"requirements": {"resources": asked}, "context": {"call": call}, "results": [{"message": "once"}], "desired": {"composite": {"ready": "READY_TRUE"}}})
    });
    (stage, calls)
}

#[test]
fn a_function_is_called_until_its_requirements_settle() {
    for changes in 0..6 {
        let (stage, calls) = restless(changes);
        assert_eq!((stage.render().warnings.len(), calls.load(Ordering::Relaxed)), (1, changes + 1));
    }
    let (stage, calls) = restless(6);
    assert_eq!((stage.failure().code(), calls.load(Ordering::Relaxed)), (Code::UnsettledRequirements, 6));
}

#[test]
fn a_response_replaces_what_came_before() {
    let mut stage = Stage::new(XR)
        .answering("{desired: {resources: {a: {}}}, context: {first: 1}}")
        .answering("{desired: {}, context: {second: 2}}")
        .spying("{}");
    stage.inputs.context.insert("given".into(), 0.into());
    let seen = stage.seen();
    assert_eq!((&seen["desired"], &seen["context"]), (&Value::Null, &json!({"second": 2})));
}

#[test]
fn of_two_objects_with_one_identity_the_later_counts() {
    let wanted = "{requirementName: it, apiVersion: v1, kind: ConfigMap, matchLabels: {tier: gold}}";
    let mut stage = Stage::new(XR).spying(&format!("requirements: {{requiredResources: [{wanted}]}}"));
    stage.inputs.required = manifests(&format!(
        "{POOL}\n---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: b, namespace: one}}}}"
    ));
    let items = stage.seen()["requiredResources"]["it"]["items"].as_array().unwrap().clone();
    assert!(matches!(&items[..], [only] if only["resource"]["metadata"]["name"] == "a"));
}

#[test]
fn the_answers_to_requirements_are_bounded() {
    let selector = json!({"apiVersion": "example.com/v1", "kind": "App"});
    let wanted: Value = (0..9999).map(|at| (at.to_string(), selector.clone())).collect();
    let stage = Stage::new(&XR.replace("size: 2", &format!("text: {}", "x".repeat(1 << 20))))
        .step(move |_| json!({"requirements": {"resources": wanted}}));
    let error = stage.failure();
    assert!(error.code() == Code::LimitExceeded && error.to_string().contains("128 MiB"), "{error}");
}

#[test]
fn a_secret_is_seen_as_the_server_stores_it() {
    let reference = "{name: db, namespace: one}";
    let mut stage = Stage::new(XR).spying(&format!(
        "{{credentials: [{{name: login, source: Secret, secretRef: {reference}}}], requirements: {{requiredResources: \
         [{{requirementName: it, apiVersion: v1, kind: Secret, name: db, namespace: one}}]}}}}"
    ));
    let secret =
        |rest: &str| manifests(&format!("{{apiVersion: v1, kind: Secret, metadata: {reference}, {rest}}}"));
    stage.inputs.credentials = secret("data: {user: b2xk, port: ODA=}, stringData: {user: ann}");
    let (seen, stored) = (stage.seen(), json!({"user": "YW5u", "port": "ODA="}));
    assert_eq!(seen["credentials"]["login"]["credentialData"]["data"], stored);
    let required = &seen["requiredResources"]["it"]["items"][0]["resource"];
    assert_eq!((&required["data"], required.get("stringData")), (&stored, None));

    for (fields, fault) in
        [("data: {user: hunter2!}", "is not base64"), ("stringData: {port: 80}", "is not a string")]
    {
        stage.inputs.credentials = secret(fields);
        let message = stage.failure().to_string();
        assert!(message.contains(fault) && !message.contains("hunter2"), "{message}");
    }
}
