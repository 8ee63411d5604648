//! function-status-transformer.

use serde_json::{Value, json};

use crate::folder::{Folder, Run, step};

/// `db-a` is ready and not synced, and `db-b` is neither.
fn render(hooks: Value) -> Run {
    let observed = [("db-a", "True"), ("db-b", "False")].map(|(name, ready)| {
        let annotations = json!({"crossplane.io/composition-resource-name": name});
        let conditions = json!([
            {"type": "Ready", "status": ready},
            {"type": "Synced", "status": "False", "reason": "Failed", "message": format!("denied: {name}")},
        ]);
        let metadata = json!({"name": name, "namespace": "web", "annotations": annotations});
        json!({"apiVersion": "example.com/v1", "kind": "Db", "metadata": metadata, "status": {"conditions": conditions}})
    });
    let extra = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "api", "namespace": "web"}});
    Folder::new()
        .write("observed.yaml", kmanifest::yaml::write_all(&observed))
        .write("extra.yaml", json!({"peers": [extra]}))
        .compose(step("function-status-transformer", json!({"statusConditionHooks": hooks})))
        .render("-r -o observed.yaml --context-files apiextensions.crossplane.io/extra-resources=extra.yaml")
}

fn condition(run: &Run, name: &str) -> Value {
    let conditions = run.of_kind("App")["status"]["conditions"].as_array().unwrap().clone();
    conditions.into_iter().find(|it| it["type"] == name).unwrap_or_default()
}

fn hook(matcher: Value, message: &str, force: bool) -> Value {
    let condition = json!({"type": "Db", "status": "False", "reason": "Broken", "message": message});
    json!({"matchers": [matcher], "setConditions": [{"force": force, "condition": condition}]})
}

fn denied() -> Value {
    json!({"resources": [{"name": "db-a"}], "conditions": [{"type": "Synced", "message": "denied: (?P<Who>.+)"}]})
}

#[test]
fn a_matcher_counts_resources_and_conditions() {
    let [ready, synced, failed] = [
        json!({"type": "Ready", "status": "True"}),
        json!({"type": "Synced", "status": "True"}),
        json!({"type": "Synced", "reason": "Failed"}),
    ];
    for (kind, conditions, matches) in [
        ("AnyResourceMatchesAnyCondition", json!([synced, ready]), true),
        ("AnyResourceMatchesAnyCondition", json!([synced]), false),
        ("AnyResourceMatchesAllConditions", json!([ready, failed]), true),
        ("AnyResourceMatchesAllConditions", json!([ready, synced]), false),
        ("AllResourcesMatchAnyCondition", json!([ready, failed]), true),
        ("AllResourcesMatchAnyCondition", json!([ready, synced]), false),
        ("AllResourcesMatchAllConditions", json!([failed, {"type": "Absent", "status": "Unknown"}]), true),
        ("AllResourcesMatchAllConditions", json!([failed, ready]), false),
        ("AllResourcesMatchAllConditions", json!([]), false),
    ] {
        let matcher = json!({"type": kind, "resources": [{"name": "^db-"}], "conditions": conditions});
        let run = render(json!([hook(matcher, "", false)]));
        assert_eq!(condition(&run, "Db").is_object(), matches, "{kind} {conditions}");
        assert_eq!(condition(&run, "StatusTransformationSuccess")["status"], "True");
    }
}

#[test]
fn the_xr_and_extra_resources_count_only_if_included() {
    let name = "^extra-resource.peers.apps.Deployment.web.api$";
    for flag in ["includeCompositeAsResource", "includeExtraResources"] {
        for is_on in [true, false] {
            let matcher =
                json!({flag: is_on, "resources": [{"name": name}], "conditions": [{"type": "Ready"}]});
            assert_eq!(
                condition(&render(json!([hook(matcher, "", false)])), "Db").is_object(),
                is_on,
                "{flag}"
            );
        }
    }
}

#[test]
fn captures_fill_messages_and_the_first_setter_wins_unless_forced() {
    for (force, expected) in [(false, "first db-a"), (true, "second")] {
        let mut first = hook(denied(), "first {{ .Who }}", false);
        first["createEvents"] = json!([{"event": {"type": "Warning", "message": "look at {{ .Who }}"}}]);
        let run = render(json!([first, hook(denied(), "second", force)])).ends(0, "look at db-a");
        assert_eq!(condition(&run, "Db")["message"], expected);
    }
}

#[test]
fn a_fault_is_a_false_condition_and_a_warning() {
    for (hook, reason) in [
        (json!({"matchers": 1}), "InputFailure"),
        (hook(json!({"resources": [{"name": "("}]}), "", false), "MatchFailure"),
        (hook(denied(), "{{ .Who", false), "SetConditionFailure"),
    ] {
        let success =
            condition(&render(json!([hook])).ends(0, "composition.yaml:"), "StatusTransformationSuccess");
        assert_eq!([&success["status"], &success["reason"]], ["False", reason]);
    }
}
