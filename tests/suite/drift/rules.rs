//! What is drift and what is not.

use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::{container, drift, drift_with, object, pod, rules, samples};

const NONE: [&str; 0] = [];

#[test]
fn equivalent_containers_have_not_drifted() {
    for (desired, live) in [
        ("image: a", "image: a, imagePullPolicy: Always"),
        ("imagePullPolicy: ''", "imagePullPolicy: Always"),
        ("stdin: false, args: [], workingDir: '', lifecycle: null", "image: a"),
        ("resources: {limits: {cpu: 0.5, memory: 1024Mi}}", "resources: {limits: {cpu: 500m, memory: 1Gi}}"),
        ("resources: {limits: {cpu: 100u}}", "resources: {limits: {cpu: 1m}}"),
        ("env: [{name: A}, {name: B}]", "env: [{name: X}, {name: A}, {name: Y}, {name: B}]"),
        (
            "ports: [{containerPort: 1}, {containerPort: 1, protocol: UDP}]",
            "ports: [{containerPort: 1, protocol: UDP}, {containerPort: 1, protocol: TCP}]",
        ),
        ("env: [{name: A, $patch: delete}, {$patch: replace}], $setElementOrder/env: []", "image: a"),
        ("args: [{$patch: replace}, x], securityContext: {$patch: delete}, $retainKeys: [args]", "args: [x]"),
    ] {
        assert_eq!(drift(&container(desired), &container(live)), NONE, "{desired}");
    }
}

#[test]
fn a_drifted_container_is_reported_once_at_its_field() {
    for (desired, live, field) in [
        ("image: a", "image: 'a '", "image"),
        ("image: a", "", "image"),
        ("stdin: false", "stdin: true", "stdin"),
        ("securityContext: {privileged: false}", "securityContext: {}", "securityContext.privileged"),
        ("securityContext: {privileged: false, runAsUser: 0}", "", "securityContext"),
        ("args: []", "args: [x]", "args"),
        ("args: [x, z]", "args: [w, x, z]", "args"),
        ("args: [x, '']", "args: [x, z]", "args[1]"),
        ("env: [{name: A, value: ''}]", "env: [{name: A, value: x}]", "env[name=A].value"),
        ("env: [{name: A, value: '1'}]", "env: [{name: B, value: '1'}]", "env[name=A]"),
        ("env: [{name: A}, {name: B}]", "env: [{name: B}, {name: A}]", "env"),
        ("env: [{name: A}, {name: A, value: x}]", "env: [{name: A}, {name: A, value: z}]", "env[1].value"),
        (
            "ports: [{containerPort: 1}]",
            "ports: [{containerPort: 1, protocol: UDP}]",
            "ports[containerPort=1]",
        ),
        (
            "livenessProbe: {tcpSocket: {port: 80}}",
            "livenessProbe: {tcpSocket: {port: '80'}}",
            "livenessProbe.tcpSocket.port",
        ),
    ] {
        let (desired, live) = (container(desired), container(live));
        let path = format!("spec.containers[name=app].{field}");
        assert_eq!(drift(&desired, &live), [path.as_str()]);
        assert_eq!(drift_with(&desired, &live, &Schemas::default(), &rules(&[&path])), NONE, "{path}");
    }
}

#[test]
fn only_init_containers_have_an_order() {
    let both = |names| pod(&format!("containers: {names}, initContainers: {names}"));
    assert_eq!(
        drift(&both("[{name: a}, {name: b}]"), &both("[{name: b}, {name: a}]")),
        ["spec.initContainers"]
    );
}

#[test]
fn what_admission_gives_a_pod_is_not_drift() {
    let desired = pod("tolerations: [{key: own}], volumes: [], containers: [{name: app, volumeMounts: []}]");
    let admitted = |toleration: &str| {
        pod(&format!(
            "tolerations: [{{key: own}}, {{key: {toleration}}}], serviceAccountName: default, \
             volumes: [{{name: kube-api-access-x}}], imagePullSecrets: [{{name: pull}}], \
             containers: [{{name: app, volumeMounts: [{{name: kube-api-access-x, mountPath: /var/run}}]}}]"
        ))
    };
    assert_eq!(drift(&desired, &admitted("node.kubernetes.io/not-ready")), NONE);
    assert_eq!(drift(&desired, &admitted("gpu")), ["spec.tolerations"]);
}

#[test]
fn only_an_aggregated_role_may_gain_rules() {
    let role = |fields: &str| object("rbac.authorization.k8s.io/v1", "ClusterRole", fields);
    let live = role("aggregationRule: {clusterRoleSelectors: [{}]}, rules: [{verbs: [get]}]");
    assert_eq!(drift(&role("aggregationRule: {clusterRoleSelectors: [{}]}, rules: []"), &live), NONE);
    assert_eq!(drift(&role("rules: []"), &live), ["rules"]);
}

#[test]
fn an_empty_map_value_is_a_value() {
    let map = |data| object("v1", "ConfigMap", data);
    assert_eq!(drift(&map("data: {a: ''}"), &map("")), ["data.a"]);
}

#[test]
fn custom_resources_are_compared_as_written() {
    let oven = |spec: &str| object("drift.example.com/v1", "Oven", &format!("spec: {{{spec}}}"));
    for schemas in [samples().1, Schemas::default()] {
        let desired = oven("lit: false, note: '', steps: [], free: {}, sizes: {a: 1000m}, heat: 1.0");
        let drifted = drift_with(&desired, &oven("sizes: {a: '1'}, heat: 1"), &schemas, &[]);
        assert_eq!(drifted, ["spec.lit", "spec.note", "spec.steps", "spec.free", "spec.sizes.a"]);
    }
    let desired = oven("racks: [{level: 1}, {level: 2}], tags: [a, b]");
    let live = oven("racks: [{level: 2, side: left}, {level: 1, side: left}], tags: [b, c, a]");
    assert_eq!(drift_with(&desired, &live, &samples().1, &[]), NONE);
    assert_eq!(drift(&desired, &live), ["spec.racks[0].level", "spec.racks[1].level", "spec.tags"]);
}

#[test]
fn an_ignored_field_may_take_its_parents_with_it() {
    let desired = container("securityContext: {runAsUser: 1}");
    let ignoring = |rule, live: &Value| drift_with(&desired, live, &Schemas::default(), &rules(&[rule]));
    assert_eq!(ignoring("Pod:spec.containers[*].securityContext.runAsUser", &container("")), NONE);
    assert_eq!(ignoring("Job:spec.containers[*].securityContext.runAsUser", &container("")).len(), 1);
    assert_eq!(ignoring("spec.containers[0].securityContext", &pod("")), ["spec.containers[name=app]"]);
}

#[test]
fn string_data_is_reported_and_ignored_under_either_name() {
    let desired = object("v1", "Secret", "stringData: {a: new}");
    let live = object("v1", "Secret", "data: {a: b2xk}");
    assert_eq!(drift(&desired, &live), ["stringData.a"]);
    for rule in ["stringData.a", "data.a", "data", "stringData"] {
        assert_eq!(drift_with(&desired, &live, &Schemas::default(), &rules(&[rule])), NONE, "{rule}");
    }
}

#[test]
fn long_keyed_lists_are_matched_by_key() {
    let with_env = |env: Vec<Value>| {
        let mut pod = container("");
        pod["spec"]["containers"][0]["env"] = env.into();
        pod
    };
    let env = |value: &str| {
        (0..10_000).map(|n| json!({"name": format!("V{n}"), "value": value})).collect::<Vec<_>>()
    };
    let reversed = env("b").into_iter().rev().collect();
    assert_eq!(drift(&with_env(env("a")), &with_env(reversed)).len(), 10_001);
}
