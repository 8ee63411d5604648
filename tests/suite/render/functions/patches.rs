//! The patches, readiness checks and connection details of patch-and-transform.

use serde_json::{Value, json};

use super::{ENVIRONMENT, assert_outcome, messages, outcome, patched, rows, yaml};

/// With an XR, an environment, and an observed resource named `old`.
fn run(input: Value) -> Result<Value, String> {
    let composite =
        yaml("{kind: X, metadata: {name: x, namespace: ns}, spec: {v: xr, size: 3, crossplane: {}}}");
    let old = yaml("{metadata: {name: old-1}, spec: {v: old, size: 2, up: true}}");
    let resources = json!({"old": {"resource": old, "connectionDetails": {"key": "YWJj"}}});
    let observed = json!({"composite": {"resource": composite}, "resources": resources});
    let context = json!({ENVIRONMENT: {"spec": {"v": "env"}}});
    outcome("patch-and-transform", json!({"input": input, "observed": observed, "context": context}))
}

fn with_resource(name: &str, key: &str, value: Value) -> Value {
    json!({"resources": [{"name": name, "base": {"kind": "A"}, key: value}]})
}

#[test]
fn each_type_of_patch_has_its_source_and_target() {
    let table = "resource | FromCompositeFieldPath CombineFromComposite | [xr, null, null]
        resource | ToCompositeFieldPath CombineToComposite | [null, old, null]
        resource | FromEnvironmentFieldPath CombineFromEnvironment | [env, null, null]
        resource | ToEnvironmentFieldPath CombineToEnvironment | [null, null, old]
        environment | FromCompositeFieldPath CombineFromComposite ToEnvironmentFieldPath | [null, null, xr]
        environment | ToCompositeFieldPath CombineToComposite FromEnvironmentFieldPath | [null, env, null]
        environment | CombineFromEnvironment CombineToEnvironment PatchSet | fails: expected one of";
    let combine = yaml("{strategy: string, string: {fmt: '%s'}, variables: [{fromFieldPath: spec.v}]}");
    for [owner, kinds, expected] in rows(table) {
        for kind in kinds.split(' ') {
            let patches =
                json!([{"type": kind, "fromFieldPath": "spec.v", "combine": combine, "toFieldPath": "out"}]);
            let input = match owner {
                "resource" => with_resource("old", "patches", patches),
                _ => json!({"environment": {"patches": patches}}),
            };
            let written = run(input).map(|it| {
                let (resource, composite) = (&it["desired"]["resources"]["old"], &it["desired"]["composite"]);
                json!([
                    resource["resource"]["out"],
                    composite["resource"]["out"],
                    it["context"][ENVIRONMENT]["out"]
                ])
            });
            assert_outcome(written, expected, kind);
        }
    }
}

#[test]
fn field_paths_are_written() {
    let table = r#"{} | spec.a[1].b | {a: [null, {b: 7}]}
        {} | spec[a.b/c]d | {a.b/c: {d: 7}}
        {} | spec["3"].4 | {'3': {'4': 7}}
        [null] | spec[0].a | [{a: 7}]
        [{a: 1}, {b: 1}] | spec[*].a | [{a: 7}, {b: 1}]
        {a: null} | spec.a[*] | {a: null}
        [{b: 1}] | spec[*].a | fails: matches no field
        {a: 1} | spec.a[*] | fails: a list or a map
        {a: null} | spec.a.b | fails: finds null
        [] | spec[1025] | fails: limit of 1024
        {} | spec..a | fails: not a field path
        {} | spec.[a] | fails: not a field path
        {} | spec[a | fails: not a field path
        {} | spec] | fails: not a field path"#;
    for [target, to, expected] in rows(table) {
        let patch = json!({"fromFieldPath": "spec", "toFieldPath": to});
        assert_outcome(patched(json!(7), yaml(target), patch), expected, to);
    }
}

#[test]
fn policies_merge() {
    let table = "Replace | {a: 1} | {b: 2} | {b: 2}
        MergeObjects | {a: 1, b: '', l: [1]} | {a: 2, b: 2, l: [2]} | {a: 1, b: 2, l: [1]}
        MergeObjectsAppendArrays | {a: 1, l: [1]} | {a: 2, l: [1]} | {a: 1, l: [1, 1]}
        ForceMergeObjects | {m: {a: 1, b: 1}, l: [1]} | {m: {a: 2}, l: [2]} | {m: {a: 2, b: 1}, l: [2]}
        ForceMergeObjectsAppendArrays | [{a: 1, b: 2}] | [{b: 2, a: 1}, 3] | [{a: 1, b: 2}, 3]
        AppendArray | {a: 1} | [1] | fails: cannot be appended
        MergeObject | {a: 1} | null | null";
    for [policy, target, source, expected] in rows(table) {
        let patch = json!({"fromFieldPath": "spec", "policy": {"toFieldPath": policy}});
        assert_outcome(patched(yaml(source), yaml(target), patch), expected, policy);
    }
}

#[test]
fn a_required_patch_withholds_only_a_new_resource() {
    let patches = yaml("[{fromFieldPath: spec.none, policy: {fromFieldPath: Required}}]");
    let new = run(with_resource("new", "patches", patches.clone())).unwrap();
    assert_eq!(messages(&new), ["the resource `new` is not created yet: `spec.none` is not found"]);
    assert_eq!(new["desired"].get("resources"), None);
    assert_eq!(new["desired"]["composite"]["ready"], "READY_FALSE");
    let old = run(with_resource("old", "patches", patches.clone())).unwrap();
    assert_eq!(old["results"][0]["severity"], "SEVERITY_WARNING");
    assert_eq!(old["desired"]["resources"]["old"]["resource"], yaml("{kind: A, metadata: {name: old-1}}"));
    assert_outcome(run(json!({"environment": {"patches": patches}})), "fails: not found", "environment");
}

#[test]
fn a_patch_set_runs_in_place_and_the_patched_environment_has_integers() {
    let input = yaml(
        "{environment: {patches: [{fromFieldPath: spec.size}]}, patchSets: [{name: s, patches: [{type: \
         FromEnvironmentFieldPath, fromFieldPath: spec.size, transforms: [{type: string, string: {type: Format, \
         fmt: '%dGi'}}]}]}], resources: [{name: a, base: {kind: A}, patches: [{fromFieldPath: spec.size}, \
         {type: PatchSet, patchSetName: s}]}]}",
    );
    assert_eq!(run(input).unwrap()["desired"]["resources"]["a"]["resource"]["spec"]["size"], "3Gi");
}

#[test]
fn readiness_is_checked() {
    let table = "[] | [null, 0]
        [{type: None}, {type: NonEmpty, fieldPath: spec.v}, {type: MatchTrue, fieldPath: spec.up}] | [READY_TRUE, 0]
        [{type: MatchString, fieldPath: spec.v, matchString: old}] | [READY_TRUE, 0]
        [{type: MatchInteger, fieldPath: spec.size, matchInteger: 2}] | [READY_TRUE, 0]
        [{type: MatchCondition, matchCondition: {type: Synced, status: Unknown}}] | [READY_TRUE, 0]
        [{type: None}, {type: MatchFalse, fieldPath: spec.up}] | [null, 0]
        [{type: MatchTrue, fieldPath: spec.none}] | [null, 0]
        [{type: MatchTrue, fieldPath: spec.v}] | [null, 1]";
    for [checks, expected] in rows(table) {
        let response = run(with_resource("old", "readinessChecks", yaml(checks)));
        let found =
            response.map(|it| json!([it["desired"]["resources"]["old"]["ready"], messages(&it).len()]));
        assert_outcome(found, expected, checks);
    }
}

#[test]
fn connection_details_make_a_secret() {
    let details = yaml(
        "[{name: a, type: FromValue, value: abc}, {name: b, type: FromConnectionSecretKey, \
         fromConnectionSecretKey: key}, {name: c, type: FromFieldPath, fromFieldPath: spec.size}, \
         {name: d, type: FromFieldPath, fromFieldPath: spec.none}]",
    );
    let table = "null | {name: x-connection, namespace: ns}
        {name: given} | {name: given}
        {patches: [{fromFieldPath: spec.v, toFieldPath: name}]} | {name: xr, namespace: ns}
        {patches: [{fromFieldPath: a, toFieldPath: name, policy: {fromFieldPath: Required}}]} | fails: not found";
    for [reference, expected] in rows(table) {
        let mut input = with_resource("old", "connectionDetails", details.clone());
        input["writeConnectionSecretToRef"] = yaml(reference);
        let metadata = run(input).map(|response| {
            let secret = &response["desired"]["resources"]["x-connection-secret"]["resource"];
            assert_eq!(secret["data"], json!({"a": "YWJj", "b": "YWJj", "c": "Mg=="}));
            secret["metadata"].clone()
        });
        assert_outcome(metadata, expected, reference);
    }
}

#[test]
fn runaway_patches_meet_a_limit() {
    let write = |paths: Vec<String>| {
        let patches: Value =
            paths.iter().map(|to| json!({"fromFieldPath": "spec", "toFieldPath": to})).collect();
        run(json!({"environment": {"patches": patches}}))
    };
    let padded = (0..40).map(|key| format!("k{key}{}", "[1024]".repeat(90))).collect();
    assert_outcome(write(padded), "fails: limit of 64 MiB", "padding");
    assert_outcome(write(vec!["[a]".repeat(101)]), "fails: limit of 100 parts", "a long path");
}
