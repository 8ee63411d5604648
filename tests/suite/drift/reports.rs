//! What a report says, and how it is shown.

use kmanifest::drift::{ChangeKind, DiffOptions, DiffStatus, diff, diff_manifests, diff_object};
use kmanifest::schema::Schemas;
use serde_json::json;

use super::{container, manifests, object, paths, rules, yaml};
use crate::support::options;

const DESIRED: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {tier: front}}
spec:
  containers:
  - name: app
    image: shop:1
---
apiVersion: v1
kind: Secret
metadata: {name: db}
stringData: {password: new-secret}
";

const LIVE: &str = r#"
apiVersion: v1
kind: Pod
metadata:
  name: web
  managedFields:
  - manager: us
    fieldsV1: {"f:spec": {"f:dnsPolicy": {}, "f:containers": {'k:{"name":"app"}': {".": {}, "f:name": {}}}}}
  - manager: them
    fieldsV1:
      f:spec:
        f:containers: {'k:{"name":"app"}': {"f:image": {}, "f:args": {}}, 'k:{"name":"proxy"}': {".": {}}}
spec:
  dnsPolicy: ClusterFirst
  containers: [{name: proxy}, {name: app, image: "shop:2", args: [debug]}]
---
{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {password: b2xkLXNlY3JldA==}}
"#;

fn report(options: &DiffOptions) -> kmanifest::drift::DiffReport {
    diff(&manifests(DESIRED), &manifests(LIVE), &Schemas::default(), options)
}

#[test]
fn a_change_has_its_values_manager_and_position() {
    let json = serde_json::to_value(report(&DiffOptions::default())).unwrap();
    let pod = &json["resources"][0];
    assert_eq!([&pod["kind"], &pod["name"], &pod["status"]], ["Pod", "web", "changed"]);
    let image = json!({
        "path": "spec.containers[name=app].image", "kind": "changed", "desired": "shop:1", "live": "shop:2",
        "masked": false, "manager": "them", "line": 7, "column": 12,
    });
    assert_eq!(pod["changes"][1], image);
    assert_eq!(json["resources"][1]["changes"][0]["line"], 12);
    assert_eq!(
        json["summary"],
        json!({"unchanged": 0, "changed": 2, "missing": 0, "removed": 0, "failed": 0, "kept": 0})
    );
}

#[test]
fn the_unified_diff_marks_a_masked_value_as_changed() {
    let expected = "\
--- Pod web (live)
+++ Pod web (desired)
@@ -1,5 +1,6 @@
 metadata:
   labels:
+    tier: front
 spec:
   containers[name=app]:
-    image: shop:2
+    image: shop:1
--- Secret db (live)
+++ Secret db (desired)
@@ -1,2 +1,2 @@
 stringData:
-  password: ******* (before)
+  password: ******* (after)
";
    assert_eq!(report(&DiffOptions::default()).unified().replace(['"', '\''], ""), expected);
}

#[test]
fn secrets_show_on_request() {
    let report = report(&options!(DiffOptions { show_secrets: true }));
    let change = &report.resources[1].changes[0];
    assert_eq!((&change.desired, &change.live), (&Some(json!("new-secret")), &Some(json!("old-secret"))));
}

#[test]
fn additions_are_those_of_other_managers() {
    let added = |mut options: DiffOptions| {
        options.additions = true;
        paths(&report(&options).resources[0]).split_off(2)
    };
    let (args, proxy) = ("spec.containers[name=app].args", "spec.containers[name=proxy]");
    assert_eq!(added(DiffOptions::default()), [args, proxy]);
    assert_eq!(added(options!(DiffOptions { ignore: rules(&[proxy]) })), [args]);
    assert_eq!(added(options!(DiffOptions { field_manager: Some("them".into()) })), ["spec.dnsPolicy"]);
}

#[test]
fn an_addition_is_placed_at_its_parent() {
    let report = report(&options!(DiffOptions { additions: true }));
    let lines: Vec<_> = report.resources[0].changes.iter().skip(2).map(|change| change.line).collect();
    assert_eq!(lines, [Some(6), Some(5)]);
}

#[test]
fn a_new_version_is_an_edit_of_a_manifest() {
    let [new, old] = ["x.io/v2", "x.io/v1"].map(|version| [object(version, "Thing", "").into()]);
    let report = diff_manifests(&new, &old, &Schemas::default(), &DiffOptions::default());
    assert_eq!(paths(&report.resources[0]), ["apiVersion"]);
}

#[test]
fn a_sensitive_key_stays_out_of_the_path() {
    let options = options!(DiffOptions { sensitive: rules(&["spec.containers[*].env"]) });
    let [desired, live] =
        ["a", "b"].map(|value| container(&format!("env: [{{name: HIDDEN, value: {value}}}]")));
    let diff = diff_object(&desired.into(), &live, &Schemas::default(), &options);
    assert_eq!(paths(&diff), ["spec.containers[name=app].env[0].value"]);
}

#[test]
fn two_manifests_differ_both_ways() {
    let old =
        container("image: a, stdin: true, imagePullPolicy: Never, args: [x], env: [{name: A}, {name: B}]");
    let new = container("image: b, tty: true, imagePullPolicy: '', args: [], env: [{name: B}]");
    let same = object("v1", "Service", "");
    let old = [old, object("v1", "ConfigMap", ""), same.clone(), same.clone()].map(Into::into);
    let new = [new, object("v1", "Secret", "stringData: {a: hidden}"), same].map(Into::into);
    let report = diff_manifests(&new, &old, &Schemas::default(), &DiffOptions::default());

    let statuses: Vec<_> = report.resources.iter().map(|row| row.status).collect();
    assert_eq!(
        statuses,
        [DiffStatus::Changed, DiffStatus::Missing, DiffStatus::Unchanged, DiffStatus::Removed]
    );
    let changes = report.resources[0].changes.iter();
    let changes: Vec<_> =
        changes.map(|change| (change.kind, change.desired.clone(), change.live.clone())).collect();
    let expected = [
        (ChangeKind::Changed, Some(json!("b")), Some(json!("a"))),
        (ChangeKind::Missing, Some(json!(true)), None),
        (ChangeKind::Changed, Some(json!([])), Some(json!(["x"]))),
        (ChangeKind::Extra, None, Some(json!(true))),
        (ChangeKind::Changed, Some(json!("")), Some(json!("Never"))),
        (ChangeKind::Extra, None, Some(yaml("name: A"))),
    ];
    assert_eq!(changes, expected);
    let text = report.unified();
    assert!(
        text.contains("+kind: Secret\n") && text.contains("-kind: ConfigMap\n") && !text.contains("hidden")
    );
}
