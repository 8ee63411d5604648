use kmanifest::redact::{MASK, Redactor};
use kmanifest_testkit::recorded;
use serde_json::{Value, json};

use crate::support::load;

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

fn redactor(paths: &[&str]) -> Redactor {
    Redactor::new(&paths.iter().map(|path| path.parse().unwrap()).collect::<Vec<_>>())
}

fn applied(mut object: Value) -> Value {
    object["metadata"]["annotations"][LAST_APPLIED] = format!("{object}\n").into();
    object
}

fn secret(plain: &str, base64: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "type": "Opaque", "stringData": {"a": plain}, "data": {"b": base64}})
}

#[test]
fn secrets_are_masked_wherever_they_stand() {
    let shapes: [fn(Value) -> Value; 6] = [
        |secret| secret,
        applied,
        |secret| json!([secret]),
        |secret| json!({"kind": "List", "items": [{"kind": "List", "items": [applied(secret)]}]}),
        |secret| json!({"kind": "SecretList", "items": [{"data": secret["data"]}]}),
        |secret| applied(json!({"kind": "Template", "objects": [secret]})),
    ];
    for shape in shapes {
        assert_eq!(Redactor::default().redact(&shape(secret("pear", "cGVhcg=="))), shape(secret(MASK, MASK)));
    }
}

#[test]
fn other_objects_are_left_alone() {
    let reference = json!({"kind": "Secret", "name": "tls"});
    let object = applied(json!({"kind": "ConfigMap", "data": {"a": "pear"}, "refs": [reference]}));
    assert_eq!(redactor(&["spec.absent", "Pod:data"]).redact(&object), object);
}

#[test]
fn a_callers_paths_add_to_the_rules_and_reach_the_copy() {
    let config = |value| applied(json!({"kind": "ConfigMap", "data": {"db.conf": value, "other": "shown"}}));
    let objects = |value, base64| json!([config(value), secret(value, base64)]);
    assert_eq!(
        redactor(&["ConfigMap:data.db.conf"]).redact(&objects("pear", "cGVhcg==")),
        objects(MASK, MASK)
    );
}

#[test]
fn malformed_secrets_are_masked_too() {
    for object in [
        json!({"kind": "Secret", "stringData": {"pin": 4471}}),
        json!({"kind": "Secret", "stringData": "4471"}),
        json!({"kind": "secret", "stringdata": [{"pin": "4471"}]}),
        json!({"kind": "Secret", "data": null, "pin": "4471"}),
        json!({"stringData": {"pin": "4471"}}),
        json!({"kind": "Secret", "metadata": {"annotations": {LAST_APPLIED: "{\"stringData\": {\"pin\": \"4471"}}}),
    ] {
        assert!(!Redactor::default().redact(&object).to_string().contains("4471"), "{object}");
    }
}

#[test]
fn hashes_depend_on_the_value_and_the_key_but_not_on_the_form() {
    let hashed = |key: &[u8], object| redactor(&["data.b"]).hashing(key).unwrap().redact(&object);
    // Test case 2 of RFC 4231.
    let same =
        hashed(b"Jefe", secret("what do ya want for nothing?", "d2hhdCBkbyB5YSB3YW50IGZvciBub3RoaW5nPw=="));
    assert_eq!(same, secret("hmac-sha256:5bdcc146bf60754e6a042426", "hmac-sha256:5bdcc146bf60754e6a042426"));
    let (one, other) =
        (hashed(b"one", secret("pear", "cGx1bQ==")), hashed(b"other", secret("pear", "cGx1bQ==")));
    assert_ne!(one["stringData"]["a"], one["data"]["b"]);
    assert_ne!(one["stringData"], other["stringData"]);
    assert!(Redactor::default().hashing(b"").is_err());
}

#[test]
fn recorded_cases_hold() {
    let Some(cases) = recorded::path("cases") else { return };
    let object = |name| load(std::fs::read(cases.join(name)).unwrap()).into_objects().unwrap().remove(0);
    for name in ["redact-stringdata.yaml", "redact-stringdata.live.json", "redact-error-echo.yaml"] {
        let object = object(name);
        let shown = Redactor::default().redact(&object).to_string()
            + &Redactor::default().scrub(&object.to_string(), &[&object]);
        assert!(
            ["fake-marmot", "ZmFrZS1tYXJtb3Q", "4471"].iter().all(|value| !shown.contains(value)),
            "{shown}"
        );
    }
    let masked = redactor(&["data.db.conf"]).redact(&object("redact-dotted-key.yaml"));
    assert_eq!(masked["data"], json!({"db.conf": MASK, "other": "shown"}));
}
