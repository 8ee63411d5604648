//! The patch of client-side apply.

use kmanifest::merge::{Patch, PatchType, apply_patch, three_way_patch};
use serde_json::{Value, json};

use super::{named, object, path_of, schemas};

/// The patch, and the `spec` that it leaves.
fn apply(kind: &str, last: Value, desired: Value, live: Value) -> (Patch, Value) {
    let mut live = object(kind, live);
    live["metadata"]["resourceVersion"] = "7".into();
    let patch =
        three_way_patch(Some(&object(kind, last)), &object(kind, desired), &live, &schemas()).unwrap();
    let mut applied = apply_patch(&live, &patch.body, patch.patch_type, &schemas()).unwrap();
    (patch, applied["spec"].take())
}

#[test]
fn what_we_dropped_goes_and_what_others_added_stays() {
    let last = json!({"hostname": "a", "subdomain": "a", "volumes": named("ab")});
    let desired = json!({"hostname": "a", "priority": null, "volumes": named("a")});
    let live = json!({"hostname": "edited", "subdomain": "a", "priority": 1, "nodeName": "n", "volumes": named("xab")});
    let (patch, spec) = apply("Pod", last, desired, live);
    assert_eq!(spec, json!({"hostname": "a", "nodeName": "n", "volumes": named("xa")}));
    assert_eq!((patch.patch_type, patch.body.get("metadata")), (PatchType::Strategic, None));
}

#[test]
fn a_new_strategy_clears_the_defaults_of_the_old_one() {
    let live = json!({"strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%"}}});
    let desired = json!({"strategy": {"type": "Recreate"}});
    assert_eq!(apply("Deployment", json!({}), desired.clone(), live).1, desired);
}

#[test]
fn one_port_can_be_on_two_protocols() {
    let (tcp, udp, web) = (json!({"port": 53}), json!({"port": 53, "protocol": "UDP"}), json!({"port": 80}));
    let live_tcp = json!({"port": 53, "protocol": "TCP", "nodePort": 30053});
    let ports = |ports: &[&Value]| json!({"ports": ports});

    let (patch, spec) = apply("Service", ports(&[&tcp]), ports(&[&tcp, &udp]), ports(&[&live_tcp]));
    assert_eq!(spec, ports(&[&live_tcp, &udp]));
    assert_eq!(patch.body["metadata"], json!({"resourceVersion": "7"}));

    let (_, spec) = apply("Service", ports(&[&tcp]), ports(&[&tcp, &web, &udp]), ports(&[&live_tcp]));
    assert_eq!(spec, ports(&[&live_tcp, &web, &udp]));
    let (_, spec) = apply("Service", ports(&[&tcp, &udp]), ports(&[&udp]), ports(&[&live_tcp, &udp]));
    assert_eq!(spec, ports(&[&udp]));
}

#[test]
fn removing_a_duplicate_variable_leaves_one() {
    let env = |names| json!({"containers": [{"name": "app", "env": named(names)}]});
    assert_eq!(apply("Pod", env("mkm"), env("mk"), env("mkmx")).1, env("mkx"));
    assert!(apply("Pod", env("mkm"), env("mkm"), env("mkm")).0.is_empty());
}

#[test]
fn a_custom_resource_gets_a_merge_patch() {
    let live = json!({"tags": ["a", "theirs"], "old": 1, "theirs": 1});
    let (patch, _) = apply("Gadget", json!({"tags": ["a"], "old": 1}), json!({"tags": ["b"]}), live);
    assert_eq!(
        (patch.patch_type, patch.body),
        (PatchType::Merge, json!({"spec": {"tags": ["b"], "old": null}}))
    );
}

#[test]
fn a_manifest_that_cannot_be_applied_is_refused() {
    let live = object("Pod", json!({"volumes": named("a")}));
    for (desired, path) in [
        (object("Service", json!({})), "kind"),
        (object("Pod", json!({"volumes": [{"name": "a"}, {}]})), "spec.volumes[1]"),
        (object("Pod", json!({"os": {"$patch": "delete"}})), "spec.os.$patch"),
    ] {
        assert_eq!(path_of(&three_way_patch(None, &desired, &live, &schemas()).unwrap_err()), path);
    }
}
