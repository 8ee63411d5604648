//! Where a render has to agree with a habit of upstream, and where it says more.

use serde_json::{Value, json};

use crate::folder::{Folder, step};

fn named(name: &str, rest: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  annotations:\n    {{{{ setResourceNameAnnotation \"{name}\" }}}}\n{rest}\n"
    )
}

fn templated(text: &str, more: Value) -> Value {
    let mut input = json!({"source": "Inline", "inline": {"template": text}});
    input.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    step("function-go-templating", input)
}

#[test]
fn of_two_resources_with_one_name_the_last_counts_and_a_warning_is_no_result() {
    let base = |data: &str| json!({"name": "a", "base": {"apiVersion": "v1", "kind": "ConfigMap", "data": {"b": data}}});
    for step in [
        templated(&(named("a", "data: {b: first}") + &named("a", "data: {b: last}")), json!({})),
        step("function-patch-and-transform", json!({"resources": [base("first"), base("last")]})),
    ] {
        let run = Folder::new().compose(step).render("-r").ends(0, "warning[duplicate-object]");
        let documents = run.documents();
        assert_eq!(documents[1]["data"]["b"], "last");
        assert!(documents.iter().all(|it| it["severity"] != "Warning"), "{}", run.out);
    }
}

#[test]
fn a_name_that_nothing_composes_is_warned_of() {
    let folder = Folder::new();
    let optional = format!("{{{{ if false }}}}\n{}{{{{ end }}}}\n", named("spare", ""));
    let reading = |read: &str| {
        let text =
            format!("{}{optional}# {{{{ if false }}}}{{{{ {read} }}}}{{{{ end }}}}\n", named("bucket", ""));
        folder.compose(templated(&text, json!({}))).render("").ends(0, "").err
    };
    for form in [
        "getComposedResource . \"NAME\"",
        "index $.observed.resources \"NAME\"",
        ".observed.resources.NAME.resource",
        "index (.observed.resources | default dict) \"NAME\"",
        "dig \"NAME\" \"resource\" \"\" (.observed.resources | default dict)",
    ] {
        assert!(reading(&form.replace("NAME", "buckt")).contains("did you mean `bucket`?"), "{form}");
        assert_eq!(
            reading(&form.replace("NAME", "bucket")) + &reading(&form.replace("NAME", "spare")),
            "",
            "{form}"
        );
    }
    let read = "{{ if false }}{{ index .observed.resources \"subnet-1\" }}";
    for text in [
        "{{/* .observed.resources.gone */}}".to_owned(),
        format!(
            "{read}gotemplating.fn.crossplane.io/composition-resource-name: subnet-{{{{ 1 }}}}{{{{ end }}}}"
        ),
        format!("{read}{{{{ setResourceNameAnnotation (printf \"subnet-%d\" 1) }}}}{{{{ end }}}}"),
    ] {
        let run = folder.compose(templated(&(named("bucket", "") + &text), json!({}))).render("");
        assert_eq!(run.ends(0, "").err, "", "{text}");
    }
}

#[test]
fn two_resources_that_are_one_object_are_warned_of() {
    let with = |second: &str| {
        let text = named("a", "  name: same") + &named("b", &format!("  name: {second}"));
        Folder::new().compose(templated(&text, json!({}))).render("").ends(0, "").err
    };
    assert!(with("same").contains("`a` and `b` are both"));
    assert_eq!(with("other"), "");
}

#[test]
fn an_old_release_ignores_an_unknown_field_and_a_later_one_does_not() {
    let folder = Folder::new();
    let resource = json!({"name": "a", "colour": "red", "patches": [{"fromFieldPath": "a", "policy": {"mergeOptions": {}}}], "base": {"apiVersion": "v1", "kind": "ConfigMap"}});
    for (name, step, last_lenient, first_strict) in [
        (
            "function-patch-and-transform",
            step("function-patch-and-transform", json!({"resources": [resource]})),
            "v0.3.0",
            "v0.4.0",
        ),
        ("function-go-templating", templated(&named("a", ""), json!({"colour": "red"})), "v0.4.1", "v0.5.0"),
    ] {
        let with = |tag: &str| {
            let package = format!("registry.example/{name}:{tag}");
            let function = json!({"apiVersion": "pkg.crossplane.io/v1", "kind": "Function", "metadata": {"name": name}, "spec": {"package": package}});
            folder.compose(step.clone()).write("functions.yaml", function).render("functions.yaml")
        };
        assert_eq!(with(last_lenient).ends(0, "warning[unknown-field]").documents().len(), 2);
        with(first_strict).ends(1, "unknown field `colour`");
    }
}

#[test]
fn a_ttl_that_is_no_duration_is_ignored() {
    let run = Folder::new().compose(templated(&named("a", ""), json!({"ttl": "soon"}))).render("--verbose");
    assert_eq!(run.ends(0, "is not a duration").documents().len(), 2);
}

#[test]
fn the_conditions_of_a_composed_resource_are_printed_in_crossplanes_form() {
    let conditions = |status: &str, flags: &str| {
        let step = templated(&named("a", &format!("status: {status}")), json!({}));
        Folder::new().compose(step).render(flags).documents()[1]["status"].clone()
    };
    let given =
        "{conditions: [{type: A, status: 'True', colour: red, lastTransitionTime: '2030-01-01T00:00:00Z'}]}";
    let normal =
        json!({"type": "A", "status": "True", "reason": "", "lastTransitionTime": "2024-01-01T00:00:00Z"});
    assert_eq!(conditions(given, ""), json!({"conditions": [normal]}));
    assert_eq!(conditions(given, "--profile classic")["conditions"][0]["colour"], "red");
    assert_eq!(conditions("{a: 1}", ""), json!({"a": 1, "conditions": null}));
    assert_eq!(conditions("{conditions: [{type: 1}]}", ""), json!({"conditions": [{"type": 1}]}));
}

#[test]
fn a_renders_output_serves_as_the_next_ones_observed_resources() {
    let folder = Folder::new();
    folder.compose(templated(
        &named("a", "data: {seen: '{{ len (.observed.resources | default dict) }}'}"),
        json!({}),
    ));
    folder.write("observed.yaml", folder.render("-r -c").out);
    assert_eq!(folder.render("-o observed.yaml").documents()[1]["data"]["seen"], "1");
}

#[test]
fn validation_covers_the_status_that_the_xr_gets() {
    let schema = json!({"type": "object", "properties": {"spec": {"type": "object"}, "status": {"type": "object", "properties": {"count": {"type": "integer"}}}}});
    let spec = json!({"group": "example.com", "names": {"kind": "App", "plural": "apps"}, "versions": [{"name": "v1", "served": true, "referenceable": true, "schema": {"openAPIV3Schema": schema}}]});
    let folder = Folder::new();
    folder.write(
        "xr.yaml",
        "{apiVersion: example.com/v1, kind: App, metadata: {name: shop, namespace: web}, spec: {}}",
    );
    folder.write("xrd.yaml", json!({"apiVersion": "apiextensions.crossplane.io/v2", "kind": "CompositeResourceDefinition", "metadata": {"name": "apps.example.com"}, "spec": spec}));
    let with = |status: &str| {
        let text = format!("apiVersion: example.com/v1\nkind: App\nstatus: {status}\n");
        folder.compose(templated(&text, json!({}))).render("--xrd xrd.yaml --validate")
    };
    with("{count: 3}").ends(0, "1 valid");
    with("{count: three}").ends(1, "status.count");
    with("{cont: 3}").ends(1, "did you mean `count`?");
}

#[test]
fn ignored_fields_of_a_golden_file_are_not_compared() {
    let folder = Folder::new();
    folder.write("golden.yaml", folder.example("").out.replace("region: EU", "region: PLACEHOLDER"));
    folder.example("--expect golden.yaml --ignore Service:data.region").ends(1, "");
    folder.example("--expect golden.yaml --ignore ConfigMap:data.region").ends(0, "as expected");
    folder.example("--ignore data.region").ends(2, "--expect");
}
