//! The schemas of the variables whose types the server declares in code. `declared.rs` reads their keywords with a `$`.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

/// As `BuildRequestType`.
pub(super) static REQUEST: LazyLock<Value> = LazyLock::new(|| {
    let user = object("UserInfo", "username uid", [("groups", list(text())), ("extra", map(list(text())))]);
    let others = [
        ("kind", object("GroupVersionKind", "group version kind", [])),
        ("requestKind", object("GroupVersionKind", "group version kind", [])),
        ("resource", object("GroupVersionResource", "group version resource", [])),
        ("requestResource", object("GroupVersionResource", "group version resource", [])),
        ("userInfo", user),
        ("dryRun", json!({"type": "boolean"})),
        ("options", json!({"$type": "dyn"})),
    ];
    object("AdmissionRequest", "subResource requestSubResource name namespace operation", others)
});

/// As `BuildNamespaceType`.
pub(super) static NAMESPACE: LazyLock<Value> = LazyLock::new(|| {
    let (time, integer) = (json!({"type": "string", "format": "date-time"}), json!({"type": "integer"}));
    let condition =
        object("NamespaceCondition", "status type message reason", [("lastTransitionTime", time.clone())]);
    let metadata = [
        ("labels", map(text())),
        ("annotations", map(text())),
        ("finalizers", list(text())),
        ("creationTimestamp", time.clone()),
        ("deletionTimestamp", time),
        ("deletionGracePeriodSeconds", integer.clone()),
        ("generation", integer),
    ];
    let parts = [
        (
            "metadata",
            object("NamespaceMetadata", "name generateName namespace UID resourceVersion", metadata),
        ),
        ("spec", object("NamespaceSpec", "", [("finalizers", list(text()))])),
        ("status", object("NamespaceStatus", "phase", [("conditions", list(condition))])),
    ];
    object("Namespace", "", parts)
});

/// As `newCompiler` of device selectors.
pub(super) static DEVICE: LazyLock<Value> = LazyLock::new(|| {
    let keyed = |longest: u64, values: Value| json!({"type": "object", "maxProperties": 32, "$keySize": longest, "additionalProperties": values});
    let fields = [
        ("driver", json!({"type": "string", "$size": 63})),
        ("attributes", keyed(63, keyed(32, json!({"$type": "dyn", "$size": 64})))),
        ("capacity", keyed(63, keyed(32, json!({"$type": "Quantity"})))),
        ("allowMultipleAllocations", json!({"type": "boolean", "$size": 1})),
    ];
    object("device", "", fields)
});

/// The `$id` makes it one type wherever it stands.
fn object<const COUNT: usize>(id: &str, texts: &str, others: [(&str, Value); COUNT]) -> Value {
    let fields = texts.split_whitespace().map(|name| (name, text())).chain(others);
    let properties: Map<_, _> = fields.map(|(name, schema)| (name.to_owned(), schema)).collect();
    json!({"$id": id, "type": "object", "properties": properties})
}

fn text() -> Value {
    json!({"type": "string"})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn map(values: Value) -> Value {
    json!({"type": "object", "additionalProperties": values})
}
