//! Random versions of a few objects, and of what others do to them.

use fastrand::Rng;
use serde_json::{Value, json};

pub(super) const KINDS: [&str; 6] = ["ConfigMap", "Secret", "Deployment", "Service", "Gadget", "Namespace"];

pub(super) fn definition() -> Value {
    let part = json!({"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}, "count": {"type": "integer"}}});
    let spec = json!({"type": "object", "properties": {
        "size": {"type": "integer", "default": 1},
        "motor": {"type": "object", "properties": {"watts": {"type": "integer"}, "volts": {"type": "integer"}}},
        "parts": {"type": "array", "items": part, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
        "tags": {"type": "array", "items": {"type": "string"}},
        "values": {"type": "object", "x-kubernetes-preserve-unknown-fields": true},
    }});
    let schema = json!({"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "gadgets.example.com"},
        "spec": {"group": "example.com", "scope": "Namespaced", "names": {"kind": "Gadget", "plural": "gadgets"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}]},
    })
}

/// The one object of a kind in a history. The Namespace is a second one beside that of the history.
pub(super) fn identity(kind: &str, namespace: &str) -> Value {
    let api_version = match kind {
        "Deployment" => "apps/v1",
        "Gadget" => "example.com/v1",
        _ => "v1",
    };
    let metadata = match kind {
        "Namespace" => json!({"name": annex(namespace)}),
        _ => json!({"name": "app", "namespace": namespace}),
    };
    json!({"apiVersion": api_version, "kind": kind, "metadata": metadata})
}

pub(super) fn annex(namespace: &str) -> String {
    format!("{namespace}-annex")
}

pub(super) fn manifest(rng: &mut Rng, kind: &str, namespace: &str) -> Value {
    let mut object = identity(kind, namespace);
    maybe(rng, &mut object["metadata"], "labels", words);
    match kind {
        "ConfigMap" => maybe(rng, &mut object, "data", texts),
        "Secret" => {
            maybe(rng, &mut object, "data", |rng| map(rng, &["a", "b"], |rng| pick(rng, ["eA==", "eQ=="])));
            maybe(rng, &mut object, "stringData", |rng| map(rng, &["c", "d.e"], word));
        }
        "Deployment" => object["spec"] = deployment(rng),
        "Service" => object["spec"] = json!({"ports": ports(rng, "port"), "selector": words(rng)}),
        "Gadget" => object["spec"] = gadget(rng),
        _ => {}
    }
    object
}

/// A JSON Patch, which may not fit.
pub(super) fn hand_edit(rng: &mut Rng, kind: &str) -> Value {
    let container = "/spec/template/spec/containers/0";
    let (path, value) = match (kind, rng.u8(..5)) {
        (_, 0) => ("/metadata/labels/a".to_owned(), word(rng)),
        ("ConfigMap" | "Secret", _) => {
            (format!("/data/{}", rng.choice(["a", "c", "hand"]).unwrap()), "eg==".into())
        }
        ("Deployment", 1) => ("/spec/replicas".to_owned(), 5.into()),
        ("Deployment", 2) => (format!("{container}/env/0"), json!({"name": "HAND", "value": "1"})),
        ("Deployment", 3) => (format!("{container}/ports/0/containerPort"), 99.into()),
        ("Deployment", _) => (format!("{container}/image"), "app:hand".into()),
        ("Service", _) => ("/spec/ports/0/port".to_owned(), 99.into()),
        ("Gadget", 1) => ("/spec/motor/volts".to_owned(), 9.into()),
        ("Gadget", 2) => ("/spec/parts/0".to_owned(), json!({"name": "hand"})),
        ("Gadget", _) => ("/spec/values/a".to_owned(), values(rng, 1)),
        _ => ("/metadata/annotations".to_owned(), json!({"hand": "1"})),
    };
    match rng.u8(..4) {
        0 => json!([{"op": "remove", "path": path}]),
        _ => json!([{"op": "add", "path": path, "value": value}]),
    }
}

fn deployment(rng: &mut Rng) -> Value {
    let mut container = json!({"name": "app", "image": pick(rng, ["app:1", "app:2", "app"])});
    maybe(rng, &mut container, "ports", |rng| ports(rng, "containerPort"));
    maybe(rng, &mut container, "env", |rng| named(rng, &["A", "B", "C"], variable));
    maybe(
        rng,
        &mut container,
        "resources",
        |rng| json!({"limits": map(rng, &["cpu"], |rng| pick(rng, ["0.5", "1"]))}),
    );
    maybe(rng, &mut container, "securityContext", |rng| map(rng, &["runAsNonRoot"], |rng| rng.bool().into()));
    let mut pod = json!({"containers": [container]});
    maybe(rng, &mut pod, "serviceAccountName", word);
    maybe(rng, &mut pod, "volumes", |rng| named(rng, &["cache"], volume));
    let labels = json!({"app": "app"});
    let mut spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
    maybe(rng, &mut spec, "replicas", |rng| rng.u8(..3).into());
    maybe(rng, &mut spec, "strategy", |rng| {
        pick(rng, [json!({"type": "Recreate"}), json!({"rollingUpdate": {"maxSurge": 1}})])
    });
    spec
}

fn variable(rng: &mut Rng) -> Value {
    let by_value = json!({"value": word(rng)});
    pick(rng, [by_value, json!({"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}})])
}

fn volume(rng: &mut Rng) -> Value {
    pick(
        rng,
        [
            json!({}),
            json!({"emptyDir": {}}),
            json!({"emptyDir": {"medium": "Memory"}}),
            json!({"configMap": {"name": "app"}}),
        ],
    )
}

fn ports(rng: &mut Rng, field: &str) -> Value {
    let mut ports = vec![json!({"name": "web", field: pick(rng, [80, 81])})];
    if rng.bool() {
        ports.insert(rng.usize(..2), json!({"name": "admin", field: 90}));
    }
    ports.into()
}

fn gadget(rng: &mut Rng) -> Value {
    let mut spec = json!({});
    // The last size is none, for an object that the server refuses.
    maybe(rng, &mut spec, "size", |rng| {
        pick(rng, [json!(1), json!(2), json!(3), json!(4), json!(5), json!("big")])
    });
    maybe(rng, &mut spec, "motor", |rng| map(rng, &["watts"], |rng| rng.u8(..2).into()));
    maybe(rng, &mut spec, "parts", |rng| {
        named(rng, &["axle", "wheel"], |rng| map(rng, &["count"], |rng| rng.u8(..2).into()))
    });
    maybe(rng, &mut spec, "tags", |rng| (0..rng.u8(..3)).map(|_| word(rng)).collect());
    maybe(rng, &mut spec, "values", |rng| map(rng, &["a", "b"], |rng| values(rng, 1)));
    spec
}

fn values(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(..3 + depth) {
        0 => Value::Null,
        1 => rng.u8(..2).into(),
        2 => word(rng),
        _ => map(rng, &["x", "y"], |rng| values(rng, depth - 1)),
    }
}

fn texts(rng: &mut Rng) -> Value {
    map(rng, &["a", "b", "c.conf"], |rng| pick(rng, ["x", "y", "one\ntwo\n", "<\u{85}\u{2028}>"]))
}

fn words(rng: &mut Rng) -> Value {
    map(rng, &["a", "example.com/b"], word)
}

fn word(rng: &mut Rng) -> Value {
    pick(rng, ["x", "y"])
}

fn pick<T: Into<Value>, const N: usize>(rng: &mut Rng, choices: [T; N]) -> Value {
    rng.choice(choices).unwrap().into()
}

fn maybe(rng: &mut Rng, object: &mut Value, field: &str, value: impl FnOnce(&mut Rng) -> Value) {
    if rng.u8(..3) > 0 {
        object[field] = value(rng);
    }
}

fn map(rng: &mut Rng, keys: &[&str], value: impl Fn(&mut Rng) -> Value) -> Value {
    let mut map = json!({});
    keys.iter().for_each(|key| maybe(rng, &mut map, key, &value));
    map
}

/// Some of these items, in any order.
fn named(rng: &mut Rng, names: &[&str], fields: impl Fn(&mut Rng) -> Value) -> Value {
    let mut items = Vec::new();
    for (name, mut item) in map(rng, names, fields).as_object().cloned().unwrap() {
        item["name"] = name.into();
        items.push(item);
    }
    rng.shuffle(&mut items);
    items.into()
}
