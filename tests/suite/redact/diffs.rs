//! A diff shows no credential, and still says that one has changed.

use kmanifest::drift::{Change, DiffOptions, DiffReport, diff_manifests};
use kmanifest::manifest::Manifest;
use serde_json::{Value, json};

fn config(text: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}, "data": {"a": text}})
}

fn secret(text: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"a": text}})
}

fn between(old: &[Value], new: &[Value]) -> DiffReport {
    let [old, new] = [old, new].map(|side| side.iter().cloned().map(Manifest::from).collect::<Vec<_>>());
    let report = diff_manifests(&new, &old, &Default::default(), &DiffOptions::default());
    assert!(!format!("{report:?} {}", report.unified()).contains("Zq7"), "{}", report.unified());
    report
}

fn values(report: &DiffReport) -> [&str; 2] {
    let Change { live, desired, masked, .. } = &report.resources[0].changes[0];
    assert!(masked);
    [live, desired].map(|side| side.as_ref().unwrap().as_str().unwrap())
}

#[test]
fn a_changed_password_shows_as_changed() {
    let changed = |new| between(&[config("redis://:Zq7-old@one")], &[config(new)]);
    let only_password = changed("redis://:Zq7-new@one");
    assert_eq!(values(&only_password), ["redis://:*******@one"; 2]);
    assert!(
        only_password.unified().contains("+  a: redis://:******* (after)@one"),
        "{}",
        only_password.unified()
    );
    assert_eq!(values(&changed("redis://:Zq7-old@two")), ["redis://:*******@one", "redis://:*******@two"]);
    assert_eq!(
        values(&changed("redis://:Zq7-new@two")),
        ["redis://:******* (before)@one", "redis://:******* (after)@two"]
    );
    assert_eq!(values(&changed("redis://:$(PW)@one")), ["redis://:*******@one", "redis://:$(PW)@one"]);
}

#[test]
fn a_file_with_credentials_is_compared_by_line() {
    let file = |password, size| config(&format!("token = Zq7-same\npassword = {password}\nsize = {size}\n"));
    let lines = |new| between(&[file("Zq7-old", 1)], &[new]).resources[0].changes[0].line_diff().unwrap();
    let (context, password) = ("@@ -1,3 +1,3 @@\n  token = *******\n", "password = *******");
    assert_eq!(lines(file("Zq7-old", 2)), format!("{context}  {password}\n- size = 1\n+ size = 2\n"));
    assert_eq!(
        lines(file("Zq7-new", 1)),
        format!("{context}- {password} (before)\n+ {password} (after)\n  size = 1\n")
    );
}

#[test]
fn swapped_passwords_have_both_changed() {
    let file = |size, one, two| config(&format!("size = {size}\na_password = {one}\nb_password = {two}\n"));
    let report = between(&[file(1, "Zq7-one", "Zq7-two")], &[file(2, "Zq7-two", "Zq7-one")]);
    assert_eq!(report.unified().matches("(after)").count(), 2);
}

#[test]
fn a_repeated_secret_is_masked_on_both_sides() {
    let new = [config("say Zq7-new twice"), secret("Zq7-new")];
    assert_eq!(
        values(&between(&[config("say Zq7-old twice"), secret("Zq7-old")], &new)),
        ["say ******* twice"; 2]
    );
    // No Secret tells of the old value.
    assert_eq!(values(&between(&[config("say Zq7-old twice")], &new)), ["say ******* twice"; 2]);
    assert!(between(&[], &new).unified().contains("+  a: say ******* twice"));
}
