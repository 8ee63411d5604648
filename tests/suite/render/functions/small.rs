//! auto-ready, environment-configs and sequencer.

use serde_json::{Map, Value, json};

use super::{ENVIRONMENT, assert_outcome, call, messages, outcome, rows, yaml};

#[test]
fn auto_ready_knows_each_kind() {
    let table = "example.org/v1 | Thing | {} | {} | Ready | true
        example.org/v1 | ConfigMap | {} | {} | Synced | false
        v1 | ConfigMap | {} | {} | - | true
        v1 | Service | {} | {} | - | true
        v1 | Service | {type: LoadBalancer} | {} | - | false
        networking.k8s.io/v1 | Ingress | {} | {loadBalancer: {ingress: [{}]}} | - | true
        v1 | PersistentVolumeClaim | {} | {phase: Bound} | - | true
        v1 | Pod | {} | {phase: Succeeded} | - | true
        v1 | Pod | {restartPolicy: Always} | {phase: Running} | - | false
        apps/v1 | Deployment | {} | {updatedReplicas: 1, availableReplicas: 1} | Available | true
        apps/v1 | Deployment | {replicas: 0} | {} | Available | false
        apps/v1 | StatefulSet | {} | {readyReplicas: 1, currentReplicas: 1, currentRevision: a, updateRevision: a} | - | true
        apps/v1 | StatefulSet | {} | {readyReplicas: 1, currentReplicas: 1} | - | false
        apps/v1 | DaemonSet | {} | {desiredNumberScheduled: 2, numberReady: 2, updatedNumberScheduled: 2, numberAvailable: 2} | - | true
        apps/v1 | ReplicaSet | {} | {availableReplicas: 2} | - | true
        apps/v1 | ReplicaSet | {} | {availableReplicas: 2} | ReplicaFailure | false
        batch/v1 | Job | {} | {} | Complete Failed | true
        batch/v1 | Job | {} | {} | Suspended Complete | false
        batch/v1 | CronJob | {suspend: true} | {} | - | true
        batch/v1 | CronJob | {} | {lastScheduleTime: '2024-01-02T00:00:00Z', lastSuccessfulTime: '2024-01-01T00:00:00Z'} | - | false
        batch/v1 | CronJob | {} | {lastScheduleTime: '2024-01-02T00:00:00Z', active: [{}]} | - | true
        autoscaling/v2 | HorizontalPodAutoscaler | {} | {} | ScalingLimited | true
        autoscaling/v2 | HorizontalPodAutoscaler | {} | {} | FailedGetScale ScalingActive | false";
    for [version, kind, spec, status, conditions, expected] in rows(table) {
        let mut object =
            json!({"apiVersion": version, "kind": kind, "spec": yaml(spec), "status": yaml(status)});
        object["status"]["conditions"] =
            conditions.split(' ').map(|it| json!({"type": it, "status": "True"})).collect();
        let observed = json!({"resources": {"a": {"resource": object}, "decided": {"resource": object}}});
        let desired = json!({"resources": {"a": {}, "decided": {"ready": "READY_FALSE"}, "new": {}}});
        let response = call("auto-ready", json!({"observed": observed, "desired": desired}));
        let mut wanted = desired;
        if expected == "true" {
            wanted["resources"]["a"]["ready"] = json!("READY_TRUE");
        }
        assert_eq!(response["desired"], wanted, "{object}");
    }
}

#[test]
fn auto_ready_runs_health_checks_in_cel() {
    let (disk, map) = ("example.org_v1_Disk", "_v1_ConfigMap");
    let observed = json!({"resources": {
        "disk": {"resource": {"apiVersion": "example.org/v1", "kind": "Disk", "status": {"copies": 2}}},
        "map": {"resource": {"apiVersion": "v1", "kind": "ConfigMap"}},
    }});
    let context = json!({ENVIRONMENT: {"checks": {disk: "object.status.copies > 1"}}});
    let from_context = format!("[{ENVIRONMENT}].checks");
    let run = |inline: Value| {
        let input =
            json!({"celHealthCheckCustomization": inline, "celHealthCheckCustomizationFrom": from_context});
        let desired = json!({"resources": {"disk": {}, "map": {}}});
        let response = call(
            "auto-ready",
            json!({"input": input, "observed": observed, "desired": desired, "context": context}),
        );
        let ready = ["disk", "map"].map(|name| &response["desired"]["resources"][name]["ready"]);
        json!([ready[0], ready[1], messages(&response).len()])
    };
    assert_eq!(run(json!({})), json!(["READY_TRUE", "READY_TRUE", 0]));
    let stricter = json!({disk: "object.status.copies > 2", map: "has(object.data)"});
    assert_eq!(run(stricter), json!(["READY_FALSE", "READY_FALSE", 0]));
    let failing = json!({disk: "object.spec.size > 0", map: "object.kind"});
    assert_eq!(run(failing), json!([null, "READY_TRUE", 2]));
}

#[test]
fn a_ttl_is_a_duration() {
    for [ttl, expected] in rows("1m30s | 90s \n soon | fails: a duration") {
        let response = outcome("auto-ready", json!({"input": {"ttl": ttl}}));
        assert_outcome(response.map(|it| it["meta"]["ttl"].clone()), expected, ttl);
    }
}

#[test]
fn environment_configs_are_asked_for() {
    let table = "{ref: {name: a}} | [a, null]
        {type: Selector, selector: {matchLabels: [{key: k, type: Value, value: v}]}} | [null, {k: v}]
        {type: Selector, selector: {matchLabels: [{key: k, valueFromFieldPath: kind}]}} | [null, {k: X}]
        {type: Selector, selector: {matchLabels: [{key: k, valueFromFieldPath: a}]}} | fails: found nothing
        {type: Selector, selector: {matchLabels: [{key: k, valueFromFieldPath: a, fromFieldPathPolicy: Optional}]}} | [null, null]
        {type: Selector, selector: {matchLabels: [{key: k, type: FromEnvironmentFieldPath, valueFromFieldPath: tier}]}} | [null, {k: gold}]
        {type: Selector, selector: {matchLabels: [{key: k, type: FromEnvironmentFieldPath, valueFromFieldPath: kind}]}} | fails: of the environment
        {type: Selector} | fails: `selector` is required";
    for [source, expected] in rows(table) {
        let input = json!({"spec": {"environmentConfigs": [yaml(source)]}});
        let observed = json!({"composite": {"resource": {"kind": "X"}}});
        let request =
            json!({"input": input, "observed": observed, "context": {ENVIRONMENT: {"tier": "gold"}}});
        let asked = outcome("environment-configs", request).map(|response| {
            let selector = &response["requirements"]["resources"]["environment-config-0"];
            json!([selector["matchName"], selector["matchLabels"]["labels"]])
        });
        assert_outcome(asked, expected, source);
    }
}

#[test]
fn environment_configs_are_chosen_and_merged() {
    let table = "{mode: Multiple} | {a: default, b: held, c: second}
        {mode: Multiple, maxMatch: 1} | {a: default, b: held, c: first}
        {mode: Multiple, sortByFieldPath: rank} | {a: default, b: held, c: first}
        {mode: Multiple, sortByFieldPath: data} | fails: all strings or all numbers
        {mode: Multiple, minMatch: 3} | fails: at least 3
        {} | fails: exactly one";
    let config =
        |name, rank| json!({"resource": {"metadata": {"name": name}, "rank": rank, "data": {"c": name}}});
    for [selector, expected] in rows(table) {
        let source = json!({"type": "Selector", "selector": yaml(selector), "toFieldPath": "m"});
        let defaults = yaml("{m: {a: default, b: default}}");
        let request = json!({
            "input": {"spec": {"environmentConfigs": [source], "defaultData": defaults}},
            "context": {ENVIRONMENT: {"m": {"b": "held", "c": "held"}}},
            "requiredResources": {"environment-config-0": {"items": [config("second", 9), config("first", 10)]}},
        });
        let merged =
            outcome("environment-configs", request).map(|it| it["context"][ENVIRONMENT]["m"].clone());
        assert_outcome(merged, expected, selector);
    }
}

/// `net` is ready, `db-1` is observed but not ready, and `db-2` and `app` are new.
fn sequenced(input: Value) -> Result<Value, String> {
    let object =
        |name: &str| json!({"resource": {"kind": "K", "metadata": {"name": name, "namespace": "ns"}}});
    let observed = json!({"net": object(&"n".repeat(60)), "db-1": object("db")});
    let observed = json!({"composite": {"resource": {"size": 2}}, "resources": observed});
    let desired = json!({"resources": {"net": {"ready": "READY_TRUE"}, "db-1": {}, "db-2": {}, "app": {}}});
    outcome(
        "sequencer",
        json!({"input": input, "observed": observed, "desired": desired, "context": {"k": "v"}}),
    )
}

#[test]
fn sequences_hold_new_resources_back() {
    let table = r#"{sequence: [net, 'db-.*', app]} | [db-1, db-2, net]
        {sequence: [none, 'db-.*']} | [app, db-1, net]
        {sequence: [ne, app]} | [db-1, db-2, net]
        {sequence: [^ne, app]} | [app, db-1, db-2, net]
        {sequence: [none, app], deleteOnly: true} | [app, db-1, db-2, net]
        {sequence: [none, app], condition: "observed.composite.resource.size == 2 && context.k == 'v'"} | [db-1, db-2, net]
        {sequence: [none, app], condition: "desired.resources['net'].ready != 1"} | [app, db-1, db-2, net]
        {sequence: [none, app], condition: context.none} | fails: not set
        {sequence: [none, app], condition: context.k} | fails: not a boolean
        {sequence: ['(', app]} | fails: RE2
        {createOnly: true, deleteOnly: true} | fails: cannot be both"#;
    for [rule, expected] in rows(table) {
        let response = sequenced(json!({"rules": [yaml(rule)]}));
        let kept =
            response.map(|it| it["desired"]["resources"].as_object().unwrap().keys().cloned().collect());
        assert_outcome(kept, expected, rule);
    }
    let response =
        sequenced(yaml("{resetCompositeReadiness: true, rules: [{sequence: [db-1, app]}]}")).unwrap();
    let remark =
        r#"Delaying creation of resource(s) matching "app" because "db-1" is not fully ready (0 of 1)"#;
    assert_eq!(messages(&response), [remark]);
    assert_eq!(response["desired"]["composite"]["ready"], "READY_FALSE");
}

#[test]
fn usages_order_deletion() {
    for [version, group, namespace] in rows("v1 | apiextensions | null \n v2 | protection | ns") {
        let rules = yaml("[{sequence: [net, 'db-.*', app]}]");
        let response =
            sequenced(json!({"enableDeletionSequencing": true, "usageVersion": version, "rules": rules}));
        let usage = &response.unwrap()["desired"]["resources"]["db-1-net-usage"]["resource"];
        assert_eq!(usage["apiVersion"], format!("{group}.crossplane.io/v1beta1"));
        assert_eq!(usage["metadata"]["namespace"], yaml(namespace));
        assert_eq!(usage["spec"]["by"]["resourceRef"]["name"], "db");
        let name = usage["metadata"]["name"].as_str().unwrap();
        assert!(
            name.len() == 63 && name.starts_with("k-db-k-nnn") && name.ends_with("-dependency"),
            "{name}"
        );
    }
}

#[test]
fn pairs_of_usages_meet_a_limit() {
    let resources: Map<_, _> = (0..200).map(|number| (format!("r{number}"), json!({}))).collect();
    let input = yaml("{enableDeletionSequencing: true, rules: [{sequence: ['r.*', 'r.*']}]}");
    let state = json!({"resources": resources});
    let response = outcome("sequencer", json!({"input": input, "observed": state, "desired": state}));
    assert_outcome(response, "fails: limit of 10000 Usages", "pairs");
}
