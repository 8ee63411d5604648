//! Severities, waivers and baselines.

use kmanifest::Code;
use kmanifest::manifest::{Input, LoadOptions, load, load_all};
use kmanifest::schema::Schemas;
use kmanifest::validate::review::Baseline;
use kmanifest::validate::{Report, Status, ValidateOptions, Validator};
use serde_json::{Value, json};

use super::{check, check_with, codes};

const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
const SHOP: &str = "\
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  containers:
  - name: app
    image: shop
    colour: red
  tolerations:
  - {operator: Exists, size: 1}
  - {operator: Exists, size: 2}
---
apiVersion: v1
kind: Secret
metadata: {name: db}
data: {password: hunter2-is-no-base64}
";
/// Users keep such files, so this one is never recorded again.
const STORED: &str = include_str!("baseline-1.json");

fn options(options: Value) -> ValidateOptions {
    serde_json::from_value(options).unwrap()
}

fn review(text: &str, given: Value) -> Report {
    check_with(Input::from(text).named("./apps/old/shop.yaml"), &Schemas::default(), &options(given))
}

/// The paths of the findings that remain in rows.
fn paths(report: &Report) -> Vec<String> {
    let found = report.resources.iter().flat_map(|row| &row.diagnostics);
    found.map(|finding| finding.path.as_ref().map(ToString::to_string).unwrap_or_default()).collect()
}

#[test]
fn a_severity_decides_the_status_and_the_totals() {
    let text = format!("{MAP}colour: red\n");
    for (level, errors, warnings, findings) in
        [("error", 1, 0, 1), ("warning", 0, 1, 1), ("note", 0, 0, 1), ("off", 0, 0, 0)]
    {
        let report = review(&text, json!({"severities": {"unknown-field": level}}));
        let summary = report.summary;
        assert_eq!(
            (summary.errors, summary.warnings, codes(&report).len()),
            (errors, warnings, findings),
            "{level}"
        );
        assert_eq!((report.ok, summary.invalid, summary.valid), (errors == 0, errors, 1 - errors), "{level}");
    }
    let twice = format!("{MAP}---\n{MAP}");
    assert!(review(&twice, json!({})).ok);
    let strict = review(&twice, json!({"warningsAsErrors": true}));
    assert_eq!((strict.ok, strict.resources[1].status), (false, Status::Invalid));
    assert!(review(&twice, json!({"warningsAsErrors": true, "severities": {"duplicate-object": "note"}})).ok);
}

#[test]
fn an_object_with_no_schema_is_skipped_and_not_valid_once_that_is_waived() {
    let report = check(
        "apiVersion: batch/v1beta1 # kmanifest: waive removed-api: for the old cluster\nkind: CronJob\n",
    );
    assert_eq!((report.ok, report.resources[0].status), (true, Status::Skipped));
}

#[test]
fn a_comment_waives_its_line_the_next_or_the_document() {
    let waive = "# kmanifest: waive unknown-field: ours";
    for (text, left) in [
        (format!("a: 1 {waive}\nb: 2\n"), vec!["b"]),
        (format!("{waive}\n# More words.\n\na: 1\nb: 2\n"), vec!["b"]),
        (format!("a: 1 # yamllint disable-line {waive}\nb: 2\n"), vec!["b"]),
        (format!("a: | {waive}\n  text\nb: 2\n"), vec!["b"]),
        ("a: 1\nb: 2\n#kmanifest: waive-document unknown-field: ours\n".into(), vec![]),
        (
            format!(
                "# kmanifest: waive-document unknown-field: ours\na: 1\n---\n{}b: 2\n",
                MAP.replace(": a}", ": b}")
            ),
            vec!["b"],
        ),
        ("data: # kmanifest: waive wrong-type: ours\n  [1]\n".into(), vec![]),
        ("data:\n  # kmanifest: waive wrong-type: ours\n  a:\n    1\n".into(), vec![]),
    ] {
        for text in [format!("{MAP}{text}"), format!("\u{FEFF}{MAP}{text}").replace('\n', "\r\n")] {
            let report = check(&text);
            assert_eq!(paths(&report), left, "{text}");
            assert_eq!(
                (report.ok, report.notes.len(), report.notes[0].code),
                (left.is_empty(), 1, Code::Waived),
                "{text}"
            );
        }
    }
}

#[test]
fn a_hash_in_a_string_or_in_a_disabled_line_waives_nothing() {
    let waive = "# kmanifest: waive-document unknown-field: ours";
    for text in [
        format!("a: ' {waive}'"),
        format!("a: \"b\n  {waive}\n  c\""),
        format!("a: |\n  {waive}"),
        format!("# b: 1 {waive}\na: 1"),
        "a: 1 # kmanifest: checks this file".to_owned(),
    ] {
        assert_eq!(codes(&check(&format!("{MAP}{text}\n"))), ["unknown-field"], "{text}");
    }
}

#[test]
fn a_malformed_comment_is_an_error_at_its_place_and_waives_nothing() {
    for (comment, words) in [
        ("waive unknown-field", "no reason"),
        ("waive unknown-field: --", "no reason"),
        ("waive unknown-field because hunter2", "no reason"),
        ("waive: hunter2", "no code"),
        ("waive unknown-feild: ours", "did you mean `unknown-field`"),
        ("waive unknown-field, hunter2: ours", "no finding has this code"),
        ("waive syntax: ours", "cannot be waived"),
        ("ignore unknown-field: ours", "neither"),
        ("waive-file unknown-field: ours", "neither"),
    ] {
        let report = check(&format!("{MAP}a: 1 # kmanifest: {comment}\n"));
        assert_eq!(codes(&report), ["unknown-field", "invalid-settings"], "{comment}");
        let (fault, said) = (&report.notes[0], format!("{:?}", report.notes[0]));
        assert!(fault.is_error() && said.contains(words) && !said.contains("hunter2"), "{comment}: {said}");
        assert_eq!((fault.line, fault.column), (Some(4), Some(6)));
    }
}

#[test]
fn a_waiver_matches_by_all_that_it_sets() {
    let all = ["spec.containers[0].colour", "spec.tolerations[0].size", "spec.tolerations[1].size"];
    for (field, value, waived) in [
        ("kind", "pod", 0..3),
        ("kind", "Secret", 0..0),
        ("name", "w*", 0..3),
        ("name", "we", 0..0),
        ("file", "shop.yaml", 0..3),
        ("file", "old/", 0..3),
        ("file", "apps/*", 0..3),
        ("file", "/apps/**/*.yaml", 0..3),
        ("file", "apps/*.yaml", 0..0),
        ("file", "/old", 0..0),
        ("path", "spec.containers[name=app]", 0..1),
        ("path", "spec.containers[name=app].name", 0..0),
        ("path", "spec.containers[name=log].colour", 0..0),
        ("path", "spec.tolerations[*].size", 1..3),
        ("path", "spec.tolerations[1]", 2..3),
        ("path", "spec.*", 0..3),
    ] {
        let report =
            review(SHOP, json!({"waivers": [{"code": "unknown-field", "reason": "ours", field: value}]}));
        let left = [&all[..waived.start], &all[waived.end..], &["data.password"]].concat();
        assert_eq!(paths(&report), left, "{field} = {value}");
        let note = if waived.is_empty() { Code::UnusedWaiver } else { Code::Waived };
        assert_eq!(report.notes.iter().map(|it| it.code).collect::<Vec<_>>(), [note], "{field} = {value}");
    }
}

#[test]
fn an_unused_waiver_is_reported_unless_it_had_no_chance() {
    let text = format!("{MAP}a: 1 # kmanifest: waive unknown-field, deprecated-api: ours\n");
    let report = review(&text, json!({}));
    assert_eq!(
        (codes(&report), report.ok, report.notes[0].line),
        (vec!["unused-waiver", "waived"], true, Some(4))
    );
    assert!(!review(&text, json!({"warningsAsErrors": true})).ok);
    for given in [
        json!({"partial": true}),
        json!({"silence": ["deprecated-api"]}),
        json!({"severities": {"deprecated-api": "off"}}),
        json!({"severities": {"unused-waiver": "off"}}),
    ] {
        assert_eq!(codes(&review(&text, given.clone())), ["waived"], "{given}");
    }
}

#[test]
fn faulty_options_fail_the_report_and_unread_input_always_does() {
    for given in [
        json!({"severities": {"syntax": "off"}}),
        json!({"waivers": [{"code": "syntax", "reason": "old"}]}),
        json!({"waivers": [{"code": "required", "reason": " "}]}),
        json!({"waivers": [{"code": "required", "reason": "old", "file": "a["}]}),
    ] {
        let report = review("a: [\n", given.clone());
        assert_eq!(
            (codes(&report), report.summary.errors),
            (vec!["syntax", "invalid-settings"], 2),
            "{given}"
        );
    }
    let (report, baseline) = record(&["a: [\n"]);
    assert_eq!((report.ok, baseline), (false, Baseline::default()));
}

/// Each text is read as `shop.yaml`, as the file of a base is for each overlay.
fn run(texts: &[&str], validator: Validator) -> Report {
    let inputs = texts.iter().map(|text| Input::from(*text).named("shop.yaml"));
    validator.report(&load_all(inputs, &LoadOptions::default(), &Schemas::default()))
}

fn validator() -> Validator {
    Validator::new(&Schemas::default(), &options(json!({"silence": ["duplicate-object"]})))
}

fn record(texts: &[&str]) -> (Report, Baseline) {
    let mut validator = validator();
    let recording = validator.record_baseline(str::to_owned);
    (run(texts, validator), recording.take().unwrap())
}

fn with_baseline(texts: &[&str], baseline: &str) -> Report {
    let mut validator = validator();
    validator.use_baseline(Baseline::read(baseline.as_bytes(), "b.json").unwrap(), str::to_owned);
    run(texts, validator)
}

#[test]
fn a_baseline_is_written_in_format_1_and_counts_a_fault_once() {
    for texts in [&[SHOP][..], &[SHOP, SHOP]] {
        let (report, baseline) = record(texts);
        assert_eq!((report.ok, baseline.write()), (true, STORED.to_owned()));
        let report = with_baseline(texts, STORED);
        assert_eq!((report.ok, &*report.notes[0].message), (true, "left out: 4 findings in the baseline"));
    }
}

#[test]
fn a_baseline_outlasts_moves_and_hides_no_new_fault() {
    let before_app = |item: &str| SHOP.replace("  - name: app", &format!("  - {item}\n  - name: app"));
    let (pod, secret) = SHOP.split_once("---\n").unwrap();
    for (text, new) in [
        (format!("# A comment.\n{secret}---\n{pod}"), vec![]),
        (before_app("{name: log, image: log}"), vec![]),
        (before_app("{name: log, image: log, colour: red}"), vec!["spec.containers[0].colour"]),
        (SHOP.replace("colour", "shade"), vec!["spec.containers[0].shade"]),
        (SHOP.replace("name: db", "name: cache"), vec!["data.password"]),
        (
            SHOP.replace("size: 2}", "size: 2}\n  - {operator: Exists, size: 3}"),
            vec!["spec.tolerations[2].size"],
        ),
    ] {
        assert_eq!(paths(&with_baseline(&[&text], STORED)), new, "{text}");
    }
    let mended = with_baseline(&[&SHOP.replace(", size: 2", "")], STORED);
    assert_eq!((mended.ok, codes(&mended)), (true, vec!["unused-waiver", "waived"]));
    assert!(mended.notes[0].message.ends_with("`unknown-field` at spec.tolerations[*].size in shop.yaml"));
}

#[test]
fn one_entry_covers_an_object_that_is_given_several_namespaces() {
    let text = format!("{MAP}colour: red\n");
    let in_namespaces = |validator: Validator| {
        let entries = ["staging", "production"].map(|namespace| {
            let mut options = LoadOptions::default();
            options.namespace = Some(namespace.into());
            load(Input::from(&*text).named("shop.yaml"), &options, &Schemas::default()).entries
        });
        validator.report(&entries.into_iter().flatten().collect())
    };
    let mut validator = validator();
    validator.use_baseline(record(&[&text]).1, str::to_owned);
    let report = in_namespaces(validator);
    assert_eq!((report.summary.valid, &*report.notes[0].message), (2, "left out: 1 finding in the baseline"));
}

#[test]
fn a_faulty_baseline_is_refused_at_its_place() {
    for (text, line, words) in [
        (STORED.replace("\"format\": 1", "\"format\": 2"), 1, "format 2"),
        ("{\"kind\": \"hunter2\"}".to_owned(), 1, "not a baseline"),
        (STORED.replace("\"count\":2", "\"count\":\"hunter2\""), 5, "whole number"),
        (STORED.replace("\"name\":\"db\"", "\"hunter2\":\"db\""), 6, "expected one of"),
        (STORED.replace("  ]", "<<<<<<< HEAD\n  ]"), 7, "malformed"),
    ] {
        let error = Baseline::read(text.as_bytes(), "b.json").unwrap_err();
        assert_eq!((error.code(), error.diagnostic().line), (Code::InvalidSettings, Some(line)), "{error}");
        assert!(error.to_string().contains(words) && !error.to_string().contains("hunter2"), "{error}");
    }
    let windows = format!("\u{FEFF}{STORED}").replace('\n', "\r\n");
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(Baseline::read(&utf16, "b.json").unwrap().write(), STORED);
}

#[test]
fn comments_are_read_in_a_document_that_has_no_finding() {
    for (comment, code) in [("required: ours", "unused-waiver"), ("required", "invalid-settings")] {
        assert_eq!(codes(&check(&format!("{MAP}# kmanifest: waive {comment}\n"))), [code]);
    }
}
