use kmanifest::Code;
use kmanifest::cluster::{ApplyOptions, ObjectRef, Record, RecordKey};
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::{deployment, keyed, object};
use crate::support::options;

fn live_of(manifest: &Value) -> Value {
    let mut live = manifest.clone();
    live["metadata"]["namespace"] = "shop".into();
    live["metadata"]["uid"] = "u-1".into();
    live["metadata"]["resourceVersion"] = "7".into();
    live["metadata"]["annotations"] = json!({"deployment.kubernetes.io/revision": "1", "seen": "yes"});
    live["status"] = json!({"replicas": 2});
    live
}

/// Stored records depend on every byte of this. A change takes a new format.
#[test]
fn format_1_is_frozen() {
    let secret =
        object("v1", "Secret", "db", json!({"stringData": {"password": "hunter2"}, "immutable": true}));
    let mut stored = live_of(&object(
        "v1",
        "Secret",
        "db",
        json!({"data": {"password": "aHVudGVyMg=="}, "immutable": true}),
    ));
    stored["type"] = "Opaque".into();
    let mut options = keyed();
    options.ignore = ["Deployment:spec.replicas", "Job:spec"].map(|rule| rule.parse().unwrap()).into();
    let unkeyed = options!(ApplyOptions { unkeyed: true });
    let records = json!([
        Record::new(&deployment("web"), &live_of(&deployment("web")), &Schemas::default(), &options).unwrap(),
        Record::new(&secret, &stored, &Schemas::default(), &unkeyed).unwrap(),
    ]);
    let golden: Value = serde_json::from_str(include_str!("records-1.json")).unwrap();
    assert_eq!(records, golden, "{records}");
    assert_eq!(json!(serde_json::from_value::<Vec<Record>>(golden).unwrap()), records);
    assert!(!records.to_string().contains("hunter2") && !records.to_string().contains("aHVudGVyMg"));
}

#[test]
fn a_secret_inside_the_manifest_or_the_live_object_needs_a_key() {
    let secret = object("v1", "Secret", "db", json!({"stringData": {"pin": "4821"}}));
    let holder = |body| object("example.com/v1", "Object", "a", body);
    let (bare, holding) = (holder(json!({})), holder(json!({"spec": {"manifest": secret}})));
    let record = |manifest, live| Record::new(manifest, live, &Schemas::default(), &ApplyOptions::default());
    assert_eq!(record(&holding, &bare).unwrap_err().code(), Code::UnkeyedSecret);
    assert_eq!(record(&bare, &holding).unwrap_err().code(), Code::UnkeyedSecret);
    assert!(
        record(&bare, &holder(json!({"status": {"manifest": secret}}))).is_ok(),
        "a status is not hashed"
    );
}

#[test]
fn a_later_or_malformed_record_is_refused() {
    let error = Record::try_from(json!({"shape": "new", "format": 2})).unwrap_err();
    assert!(error.to_string().contains("in format 2"), "{error}");
    for json in [json!({"format": 1}), json!({"format": 0}), json!([]), json!({"format": "1"})] {
        assert_eq!(Record::try_from(json).unwrap_err().code(), Code::InvalidRecord);
    }
}

#[test]
fn a_key_is_not_empty_and_not_shown() {
    assert!(RecordKey::new("").is_err());
    assert!(format!("{:?}", keyed()).contains(r#"RecordKey("*******")"#));
}

#[test]
fn import_ids() {
    let web = ObjectRef::new("apps/v1", "Deployment", "web");
    assert_eq!(ObjectRef::from_import_id("apps/v1//Deployment//web").unwrap(), web);
    assert_eq!(
        ObjectRef::from_import_id("apps/v1//Deployment//web//shop").unwrap(),
        web.in_namespace("shop")
    );
    for id in ["", "v1/Pod/web", "v1//Pod", "v1//Pod//web//", "v1///Pod//web", "v1//Pod//web//a//b"] {
        assert_eq!(ObjectRef::from_import_id(id).unwrap_err().code(), Code::InvalidArgument, "{id}");
    }
}
