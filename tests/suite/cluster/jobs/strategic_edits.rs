//! Temporary edits that merge lists.

use fastrand::Rng;
use serde_json::{Value, json};

use super::edits::restore;
use super::{Fate, Need, Stage};

fn pod_template(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": name}, "template": {"spec": spec}})
}

fn of_pod(spec: Value) -> Value {
    json!({"template": {"spec": spec}})
}

fn request(kind: &str, name: &str, patch: &Value) -> Value {
    json!({"undos": [], "edit": {"target": {"kind": kind, "name": name}, "patch": patch}})
}

/// Makes an edit of the default type whose write meets this fate, and gives its undos.
fn edit(stage: &mut Stage, [kind, name]: [&str; 2], patch: &Value, fate: Fate) -> Value {
    let mut fates = [fate].into_iter();
    let first_write = |need: &Need, _: &_| {
        (need.method == "PATCH").then(|| fates.next()).flatten().unwrap_or(Fate::Answered)
    };
    let edited = stage.run_with("edit", request(kind, name, patch), first_write).unwrap();
    assert_eq!(edited["failure"].is_object(), fate == Fate::Lost, "{patch}: {}", edited["failure"]);
    json!({"undos": edited["undos"]})
}

fn rival(stage: &mut Stage, [kind, name]: [&str; 2], patch: Value) {
    stage.run("patch", json!({"target": {"kind": kind, "name": name}, "patch": patch})).unwrap();
}

/// Some of the variables `a` to `f`, in any order.
fn variables(rng: &mut Rng, is_patch: bool) -> Vec<Value> {
    let mut names: Vec<_> = ('a'..='f').collect();
    rng.shuffle(&mut names);
    names.truncate(rng.usize(1..5));
    let variable = |name| match rng.u8(..3) {
        0 if is_patch => json!({"name": name, "$patch": "delete"}),
        number => json!({"name": name, "value": number.to_string()}),
    };
    names.into_iter().map(variable).collect()
}

#[test]
fn any_strategic_edit_is_undone_exactly_and_a_rivals_item_stays() {
    let (mut stage, mut rng) = (Stage::new(), Rng::with_seed(3));
    let with_env = |env| json!({"containers": [{"name": "app", "image": "shop:1", "env": env}]});
    for round in 0..120 {
        let name = format!("t{round}");
        let target = ["PodTemplate", name.as_str()];
        let before = stage.create(pod_template(&name, with_env(variables(&mut rng, false))));
        let patch = of_pod(with_env(variables(&mut rng, true)));
        let undos =
            edit(&mut stage, target, &patch, if round % 4 == 0 { Fate::Lost } else { Fate::Answered });
        let has_rival = rng.bool();
        if has_rival {
            rival(&mut stage, target, of_pod(with_env(vec![json!({"name": "theirs"})])));
        }
        restore(&mut stage, &undos);

        let mut live = stage.get("PodTemplate", &name);
        let env = live["template"]["spec"]["containers"][0]["env"].as_array_mut().unwrap();
        assert_eq!(
            env.extract_if(.., |it| it["name"] == "theirs").count(),
            usize::from(has_rival),
            "{patch}"
        );
        assert_eq!(live["template"], before["template"], "round {round}: {patch}");
    }
}

#[test]
fn a_rivals_changes_inside_the_same_lists_stay() {
    let mut stage = Stage::new();
    let spec = |app: Value| json!({"containers": [app, {"name": "log", "image": "log:1"}]});
    let port = |protocol| json!({"containerPort": 53, "protocol": protocol});
    let app = json!({"name": "app", "image": "shop:1", "args": ["-a"], "ports": [port("TCP"), port("UDP")]});
    let before = stage.create(pod_template("web", spec(app)));
    let target = ["PodTemplate", "web"];
    let ours = json!({"containers": [
        {"name": "app", "image": "shop:2", "args": ["-b"], "ports": [{"containerPort": 80}]},
        {"name": "debug", "image": "debug:1"},
    ]});
    let undos = edit(&mut stage, target, &of_pod(ours), Fate::Answered);
    let theirs = json!({"containers": [
        {"name": "app", "args": ["-b", "-theirs"], "workingDir": "/theirs"},
        {"name": "log", "image": "log:2"},
    ]});
    rival(&mut stage, target, of_pod(theirs));
    restore(&mut stage, &undos);

    let mut expected = before["template"]["spec"]["containers"].clone();
    expected[0]["args"] = json!(["-a", "-theirs"]);
    expected[0]["workingDir"] = "/theirs".into();
    expected[1]["image"] = "log:2".into();
    assert_eq!(stage.get("PodTemplate", "web")["template"]["spec"]["containers"], expected);
}

#[test]
fn a_custom_resource_merges_by_its_definition() {
    let mut stage = Stage::new();
    let tray = json!({"type": "object", "required": ["name"],
        "properties": {"name": {"type": "string"}, "heat": {"type": "integer"}}});
    let trays = json!({"type": "array", "items": tray,
        "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"trays": trays}}});
    stage.create(json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "ovens.example.com"},
        "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Oven", "plural": "ovens"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}]},
    }));
    let heats = |a, b| json!([{"name": "a", "heat": a}, {"name": "b", "heat": b}]);
    stage.create(json!({"apiVersion": "example.com/v1", "kind": "Oven", "metadata": {"name": "big"}, "trays": heats(1, 1)}));

    let undos =
        edit(&mut stage, ["Oven", "big"], &json!({"trays": [{"name": "a", "heat": 2}]}), Fate::Answered);
    assert_eq!(stage.get("Oven", "big")["trays"], heats(2, 1));
    rival(&mut stage, ["Oven", "big"], json!({"trays": heats(2, 3)}));
    restore(&mut stage, &undos);
    assert_eq!(stage.get("Oven", "big")["trays"], heats(1, 3));

    let mut whole_list = request("Oven", "big", &json!({"trays": heats(2, 3)}));
    whole_list["patchType"] = "merge".into();
    let undos = stage.run("edit", whole_list).unwrap();
    rival(&mut stage, ["Oven", "big"], json!({"trays": heats(2, 4)}));
    restore(&mut stage, &undos);
    assert_eq!(stage.get("Oven", "big")["trays"], heats(1, 4));
}

#[test]
fn an_edit_that_cannot_be_meant_is_refused() {
    let mut stage = Stage::new();
    stage.create(super::config_map("shop", json!({})));
    for (action, patch_type) in [("update", "json"), ("replace", "strategic")] {
        let mut request = request("cm", "shop", &json!({}));
        (request["action"], request["patchType"]) = (action.into(), patch_type.into());
        assert!(stage.run("edit", request).is_err(), "{action}");
    }
    let astray = stage.run("edit", request("cm", "shop", &json!({"metadata": {"name": "other"}})));
    assert_eq!(astray.unwrap_err().class, kmanifest::api::FailureClass::Patch);
}
