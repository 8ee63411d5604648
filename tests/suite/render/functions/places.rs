//! Through the whole render: where a fault is laid, and what a package's version changes.

use kmanifest::render::{RenderInputs, RenderOptions, Rendered, Renderer};
use kmanifest::{Code, Error};
use serde_json::{Value, json};

use super::{rows, yaml};
use crate::support::load;

fn render(package: &str, mut input: Value) -> Result<Rendered, Error> {
    let manifest = |api_version: &str, kind: &str, spec: Value| {
        let object =
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
        load(object.to_string().as_str()).manifests().next().unwrap().clone()
    };
    (input["apiVersion"], input["kind"]) = (json!("example.org/v1"), json!("Input"));
    let step = json!({"step": "one", "functionRef": {"name": "a"}, "input": input});
    let kind = json!({"apiVersion": "example.org/v1", "kind": "X"});
    let spec = json!({"compositeTypeRef": kind, "mode": "Pipeline", "pipeline": [step]});
    let composition = manifest("apiextensions.crossplane.io/v1", "Composition", spec);
    let mut inputs = RenderInputs::new(manifest("example.org/v1", "X", json!({"v": "text"})), composition);
    let package = json!({"package": format!("example.org/functions/function-{package}")});
    inputs.functions = vec![manifest("pkg.crossplane.io/v1", "Function", package)];
    Renderer::default().render_now(&inputs, &RenderOptions::default())
}

/// `-` stands for no help.
#[track_caller]
fn assert_fault(package: &str, input: Value, place: &str, help: &str) {
    let error = render(package, input).map(drop).unwrap_err();
    let fault = error.diagnostic();
    assert_eq!(
        fault.path.as_ref().unwrap().to_string(),
        format!("spec.pipeline[0].input.{place}"),
        "{error}"
    );
    assert!(help == "-" || fault.help.as_ref().is_some_and(|it| it.contains(help)), "{place}: {fault:?}");
}

fn with_patch(patch: &str) -> Value {
    json!({"resources": [{"name": "a", "base": {"apiVersion": "v1", "kind": "A"}, "patches": [yaml(patch)]}]})
}

#[test]
fn a_fault_of_a_patch_is_at_its_field() {
    let table = "{fromFieldpath: a} | fromFieldpath | `fromFieldPath`
        {fromFieldPath: 1} | fromFieldPath | -
        {type: FromCompositFieldPath} | type | `FromCompositeFieldPath`
        {type: PatchSet, patchSetName: none} | patchSetName | -
        {fromFieldPath: 'spec.v[0]'} | fromFieldPath | -
        {fromFieldPath: spec.v, toFieldPath: kind.a} | toFieldPath | -
        {fromFieldPath: a, policy: {mergeOptions: {}}} | policy.mergeOptions | `policy.toFieldPath`
        {fromFieldPath: a, policy: {toFieldPath: Merge}} | policy.toFieldPath | -
        {type: CombineFromComposite, combine: {strategy: sum}} | combine.strategy | -
        {fromFieldPath: a, transforms: [{type: string, string: {fmt: a}}]} | transforms[0].string | `type: Format`
        {fromFieldPath: spec.v, transforms: [{type: map, map: {a: b}}]} | transforms[0].map | -";
    for [patch, place, help] in rows(table) {
        assert_fault(
            "patch-and-transform",
            with_patch(patch),
            &format!("resources[0].patches[0].{place}"),
            help,
        );
    }
}

#[test]
fn other_faults_are_at_their_fields() {
    let table = "patch-and-transform | {resources: [{name: a}]} | resources[0]
        patch-and-transform | {resources: [{name: a, base: {}}]} | resources[0].base
        patch-and-transform | {resources: [{name: a, readinessChecks: [{type: NonEmpty}]}]} | resources[0].readinessChecks[0]
        patch-and-transform | {patchSets: [{name: a, patches: [{patchSetName: a}]}]} | patchSets[0].patches[0].patchSetName
        auto-ready | {ttl: soon} | ttl
        environment-configs | {spec: {environmentConfigs: [{ref: {name: none}}]}} | spec.environmentConfigs[0].ref.name
        sequencer | {rules: [{sequence: [a, '(']}]} | rules[0].sequence[1]
        sequencer | {rules: [{condition: '1 +'}]} | rules[0].condition";
    for [package, input, place] in rows(table) {
        assert_fault(package, yaml(input), place, "-");
    }
}

#[test]
fn a_limit_has_its_own_code() {
    let path = "a.".repeat(99) + "a";
    let mut deep = with_patch("{fromFieldPath: spec.v}");
    let nested = format!("{}{}", "[".repeat(110), "]".repeat(110));
    let patch = &mut deep["resources"][0]["patches"][0];
    patch["transforms"] = json!([{"type": "map", "map": {"text": nested}}, yaml("{type: convert, convert: {toType: array, format: json}}")]);
    patch["toFieldPath"] = json!(path);
    let endless = format!("{}true{}", "[1, 2, 3, 4, 5, 6, 7, 8].all(a, ".repeat(8), ")".repeat(8));
    for (package, input) in
        [("patch-and-transform", deep), ("sequencer", json!({"rules": [{"condition": endless}]}))]
    {
        assert_eq!(
            render(package, input).map(drop).map_err(|it| it.code()),
            Err(Code::LimitExceeded),
            "{package}"
        );
    }
}

#[test]
fn early_releases_take_other_inputs() {
    let combine = "{strategy: string, string: {fmt: '%s'}, variables: [{fromFieldPath: spec.v}]}";
    let patches = format!(
        "{{environment: {{patches: [{{type: CombineToEnvironment, toFieldPath: a, combine: {combine}}}]}}}}"
    );
    for (function, input, early, late) in [
        ("patch-and-transform", &*patches, "v0.2.1", "v0.8.2"),
        ("auto-ready", "{any: 1}", "v0.5.2", "v0.6.0"),
    ] {
        let renders = |tag| render(&format!("{function}:{tag}"), yaml(input)).is_ok();
        assert!(renders(early) && !renders(late), "{function}");
    }
}
