//! Objects that run together for want of a `---` line.

use kmanifest::manifest::{Entry, LoadOptions, Parsing, Reader};
use kmanifest::redact::{Redactor, Snippets};
use kmanifest::{Code, Severity};

use crate::support::{codes, config_map, load, names, only_diagnostic};

fn item(name: &str) -> String {
    format!("- {}\n", config_map(name).trim_end().replace('\n', "\n  "))
}

fn list(items: &str) -> String {
    format!("apiVersion: v1\nitems:\n{items}kind: List\nmetadata: {{}}\n")
}

#[test]
fn they_are_broken_where_the_second_starts_and_spoil_no_other() {
    let [a, b] = ["a", "b"].map(config_map);
    let joined_items = item("a") + &item("b").replacen('-', " ", 1) + &item("c");
    let json = r#""apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}"#;
    let repeats = "  x: 1\n".repeat(1100);
    for (text, line, others) in [
        (format!("{a}{b}---\n{}", config_map("c")), 5, &["c"][..]),
        (format!("{a}# no line end{b}"), 6, &[]),
        (format!("{a}data:\n{repeats}{b}"), 1106, &[]),
        (list(&item("a")) + &list(&item("b")), 9, &[]),
        (list(&item("a")) + &b, 9, &[]),
        (a.clone() + &list(&item("b")), 5, &[]),
        (list(&joined_items), 7, &["c"]),
        (joined_items.clone(), 5, &["c"]),
        (
            "apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n  metadata: {name: b}".into(),
            5,
            &[],
        ),
        (format!("{{{json},\n {json}}}"), 2, &[]),
        (format!("[{{{json},\n {json}}}]"), 2, &[]),
    ] {
        let loaded = load(&*text);
        let found = only_diagnostic(&loaded);
        let expected = (Code::DocumentSeparator, Severity::Error, Some(line));
        assert_eq!((found.code, found.severity, found.line), expected, "{text}");
        assert!(found.help.as_ref().unwrap().contains("`---`"));
        assert_eq!(names(&loaded), others, "{text}");
    }
}

#[test]
fn they_are_broken_as_patches_and_schemas_too() {
    let options = LoadOptions::default();
    let document = || {
        let mut reader = Reader::new(None, &options);
        reader.push((config_map("a") + &config_map("b")).as_bytes());
        reader.finish().remove(0)
    };
    for entries in [Parsing::Data, Parsing::Schemas].map(|parsing| document().parse(parsing, &options)) {
        assert!(matches!(entries[..], [Entry::Broken { .. }]), "{entries:?}");
    }
}

#[test]
fn other_duplicates_stay_warnings() {
    for more in [
        "kind: ConfigMap\n",
        "metadata: {name: a}\n",
        "<<: {apiVersion: v1, kind: ConfigMap}\n",
        "items:\n- {kind: A, metadata: {}, kind: B, metadata: {}}\n",
    ] {
        let loaded = load(config_map("a") + more);
        assert_eq!(names(&loaded), ["a"], "{more}");
        let mut found = codes(&loaded);
        found.dedup();
        assert_eq!(found, [Code::DuplicateKey], "{more}");
    }
}

#[test]
fn a_secret_among_them_stays_hidden() {
    let secret = r#""apiVersion": "v1", "kind": "Secret", "data": {"pin": "Zq7xW9vK"}"#;
    let other = r#""apiVersion": "v1", "kind": "Pod", "spec": {}"#;
    for text in [format!("{{{secret}, {other}}}"), format!("{{{other}, {secret}}}")] {
        let loaded = load(text);
        let snippet = Snippets::new(&Redactor::default()).of(only_diagnostic(&loaded)).unwrap();
        assert!(!format!("{loaded:?} {snippet:?}").contains("Zq7xW9vK"), "{snippet:?}");
    }
}
