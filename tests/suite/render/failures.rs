//! Renders that fail: their places, their limits, and what they do not show.

use std::sync::{Arc, Mutex};

use kmanifest::manifest::Input;
use kmanifest::render::protocol::{FunctionRequest, FunctionResponse};
use kmanifest::render::{RenderInputs, RenderOptions, Renderer, Runner};
use kmanifest::{Code, Diagnostic};
use serde_json::json;

use super::stage::{Stage, XR, composition, data, manifests};
use crate::support::load;

fn example(file: &str) -> String {
    std::fs::read_to_string(kmanifest_testkit::repository().join("examples/composition").join(file)).unwrap()
}

fn failure_of(text: &str) -> Diagnostic {
    let composition = load(Input::from(text).named("composition.yaml")).into_manifests().unwrap().remove(0);
    let inputs = RenderInputs::new(data(&example("xr.yaml")), composition);
    Renderer::default().render_now(&inputs, &RenderOptions::default()).unwrap_err().into()
}

#[test]
fn a_fault_names_its_step_and_its_line() {
    for (old, new, step) in [
        ("{{ upper . }}", "{{ uper . }}", "workload"),
        ("{{ upper . }}", r#"{{ fail "no" }}"#, "workload"),
        ("| default 1 }}", "| default 1 ) }}", "workload"),
        ("toFieldPath: spec.selector.app", "toFieldPath: 'spec..app'", "network"),
        ("        base:", "        bass:", "network"),
        ("function-auto-ready", "function-unheard-of", ""),
        ("mode: Pipeline", "mode: Resources", ""),
        ("kind: WebApp", "kind: Other", ""),
        ("step: network", "step: workload", ""),
    ] {
        let text = example("composition.yaml");
        let line = text.lines().position(|line| line.contains(old)).unwrap() + 1;
        for text in [text.replace(old, new), text.replace(old, new).replace('\n', "\r\n")] {
            let failure = failure_of(&text);
            assert_eq!(
                (failure.file.as_deref(), failure.line),
                (Some("composition.yaml"), Some(line)),
                "{failure}"
            );
            assert!(failure.message.contains(step), "{failure}");
        }
    }
}

#[test]
fn no_credential_reaches_a_trace_or_an_error() {
    let secret = r#"{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: one}, data: {file: eyJrZXkiOiAiaHVudGVyMiJ9}}"#;
    let composed = |value: &str| json!({"resources": {"a": {"resource": {"apiVersion": "v1", "kind": "ConfigMap", "data": {"key": value}}}}});
    let mut stage = Stage::new(XR)
        .step(move |_| json!({"desired": composed("plain")}))
        .step_with("credentials: [{name: db, source: Secret, secretRef: {namespace: one, name: db}}]", move |_| {
            json!({"desired": composed("2retnuh"), "context": {"hunter2": 1}, "results": [{"message": "has eyJrZXkiOiAiaHVudGVyMiJ9"}]})
        })
        .answering("results: [{severity: SEVERITY_FATAL, message: refused hunter2}]");
    let trace = Arc::new(Mutex::new(String::new()));
    let shown = Arc::clone(&trace);
    stage.renderer = stage
        .renderer
        .observed_by(move |step| *shown.lock().unwrap() += &format!("{step}\n{}\n", json!(step)));
    (stage.inputs.credentials, stage.options.trace) = (manifests(secret), true);

    let failure = stage.failure();
    assert_eq!(
        failure.diagnostic().message,
        r#"pipeline step "step3" returned a fatal result: refused *******"#
    );
    let trace = trace.lock().unwrap();
    assert!(
        trace.contains("+  key: plain")
            && trace.contains("changed resource a: data.key")
            && trace.contains("step step3"),
        "{trace}"
    );
    assert!(!["hunter2", "2retnuh", "eyJrZXk"].iter().any(|it| trace.contains(it)), "{trace}");
}

#[test]
fn a_trace_masks_the_secrets_that_a_function_composes() {
    let mut stage = Stage::new(XR).answering(
        "desired: {resources: {a: {resource: {apiVersion: v1, kind: Object, spec: {manifest: {apiVersion: v1, kind: Secret, stringData: {key: hunter2}}}}}}}",
    );
    stage.options.trace = true;
    let rendered = stage.render();
    let trace = rendered.trace[0].to_string();
    assert!(trace.contains("key: \"*******\"") || trace.contains("key: '*******'"), "{trace}");
    assert!(rendered.to_yaml().contains("hunter2") && !format!("{rendered:?}").contains("hunter2"));
}

#[test]
fn a_function_is_known_by_its_package_and_dialled_only_if_allowed() {
    let function = |package: &str| {
        manifests(&format!(
            "{{apiVersion: pkg.crossplane.io/v1, kind: Function, spec: {{package: '{package}'}},
            metadata: {{name: any, annotations: {{render.crossplane.io/runtime: Development}}}}}}"
        ))
    };
    let mut inputs =
        RenderInputs::new(data(XR), composition("App", data("[{step: only, functionRef: {name: any}}]")));
    let mut options = RenderOptions::default();
    options.trace = true;
    let runner = |renderer: &Renderer, inputs: &RenderInputs| {
        renderer.render_now(inputs, &options).map(|it| it.trace[0].runner).map_err(|it| it.code())
    };
    let idle = |request: &FunctionRequest| FunctionResponse::to(request);
    let plain = Renderer::default();
    let dialling = plain.clone().with_development(move |address| {
        assert_eq!(address, "localhost:9443");
        Ok(Arc::new(idle))
    });

    assert_eq!(runner(&dialling, &inputs), Err(Code::UnknownFunction));
    inputs.functions = function("registry.example.com:5000/contrib/function-auto-ready:v0.7.0@sha256:00");
    assert_eq!(runner(&plain, &inputs), Ok(Runner::BuiltIn));
    assert_eq!(runner(&dialling, &inputs), Ok(Runner::Development));
    assert_eq!(
        runner(&dialling.clone().with_function("function-auto-ready", idle), &inputs),
        Ok(Runner::Supplied)
    );
    inputs.functions = function("registry.example.com/function-kcl:v1");
    assert_eq!(runner(&plain, &inputs), Err(Code::UnknownFunction));
}

/// Each App composes `width` Apps of a smaller size.
fn tree(size: u64, width: usize) -> Stage {
    let mut stage = Stage::new(&XR.replace("size: 2", &format!("size: {size}"))).step(move |request| {
        let smaller = request["observed"]["composite"]["resource"]["spec"]["size"].as_u64().unwrap().checked_sub(1);
        let child = |size| json!({"resource": {"apiVersion": "example.com/v1", "kind": "App", "spec": {"size": size}}});
        let children: serde_json::Value = (0..width).filter_map(|key| Some((format!("k{key}"), child(smaller?)))).collect();
        json!({"desired": {"resources": children}})
    });
    stage
        .inputs
        .compositions
        .push(composition("App", data("[{step: again, functionRef: {name: step1}}]")).into());
    stage
}

#[test]
fn nested_xrs_are_rendered_within_limits() {
    for stage in [tree(2, 2), tree(2, 2).classic()] {
        let resources = stage.render().resources;
        let parents: Vec<_> = resources.iter().map(|it| it.parent).collect();
        assert_eq!(parents, [None, None, Some(0), Some(0), Some(1), Some(1)]);
        let owner = |position: usize| &resources[position].object["metadata"]["ownerReferences"][0]["name"];
        assert_ne!(owner(2), owner(4));
        assert!(
            resources.iter().all(|it| it.object["metadata"]["labels"]["crossplane.io/composite"] == "shop")
        );
    }
    let mut flat = tree(2, 2);
    flat.inputs.compositions.clear();
    assert_eq!(flat.render().resources.len(), 2);

    assert_eq!(tree(10, 1).render().resources.len(), 10);
    assert!(tree(11, 1).failure().to_string().contains("`max_depth`"));
    let mut wide = tree(9, 9);
    wide.options.max_resources = 100;
    assert!(wide.failure().to_string().contains("`max_resources`"));
}

#[test]
fn an_observed_resource_goes_to_the_nested_xr_that_controls_it() {
    let mut stage = tree(2, 1);
    let observed = |name: &str, owner: &str| {
        format!(
            "{{apiVersion: example.com/v1, kind: App, metadata: {{name: {name}, uid: {name}, annotations: {{crossplane.io/composition-resource-name: k0}}, ownerReferences: [{owner}]}}}}"
        )
    };
    let owner = "{apiVersion: example.com/v1, kind: App, name: child, uid: child, controller: true}";
    stage.inputs.observed =
        manifests(&[observed("child", ""), observed("grandchild", owner)].join("\n---\n"));
    let names: Vec<_> =
        stage.render().resources.iter().map(|it| it.object["metadata"]["name"].clone()).collect();
    assert_eq!(names, ["child", "grandchild"]);
}
