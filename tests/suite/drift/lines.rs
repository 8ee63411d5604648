//! Changes to texts of several lines.

use kmanifest::drift::{DiffOptions, ResourceDiff, diff_object};
use kmanifest::schema::Schemas;
use serde_json::json;

use crate::support::options;

fn compared(kind: &str, field: &str, [old, new]: [&str; 2], options: &DiffOptions) -> ResourceDiff {
    let object =
        |text| json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": "a"}, field: {"file": text}});
    diff_object(&object(new).into(), &object(old), &Schemas::default(), options)
}

fn line_diff(old: &str, new: &str) -> Option<String> {
    compared("ConfigMap", "data", [old, new], &DiffOptions::default()).changes[0].line_diff()
}

#[test]
fn a_long_text_shows_the_changed_line_under_the_name_of_its_field() {
    for end in ["\n", "\r\n"] {
        let old: String = (1..=200).map(|number| format!("line {number}{end}")).collect();
        let new = old.replace("line 100", "-- gone");
        let expected = "--- ConfigMap a (live)\n+++ ConfigMap a (desired)\n@@ -97,7 +97,7 @@ data.file
  line 97\n  line 98\n  line 99\n- line 100\n+ -- gone\n  line 101\n  line 102\n  line 103\n";
        let unified = compared("ConfigMap", "data", [&old, &new], &DiffOptions::default()).unified();
        assert_eq!(unified.replace("\\r\n", "\n"), expected);
    }
}

#[test]
fn line_ends_are_visible() {
    assert_eq!(
        line_diff("a\nb\n", "a\nb").unwrap(),
        "@@ -1,2 +1,2 @@\n  a\n- b\n+ b\n\\ No newline at the end\n"
    );
    assert_eq!(line_diff("a\nb\n", "a\r\nb\n").unwrap(), "@@ -1,2 +1,2 @@\n- a\n+ a\\r\n  b\n");
    assert_eq!(line_diff("a\n", "a"), None);
}

#[test]
fn control_characters_are_escaped() {
    let shown = line_diff("a\nb\n", "a\n\u{1b}[2J\u{9b}\u{2028}\tb\n").unwrap();
    assert!(shown.ends_with("+ \\u{1b}[2J\\u{9b}\\u{2028}\tb\n"), "{shown}");
}

#[test]
fn a_masked_text_stays_masked() {
    let texts = ["user\nfirst\n", "user\nsecond\n"];
    let sensitive = options!(DiffOptions { sensitive: super::rules(&["data.file"]) });
    for row in [
        compared("Secret", "stringData", texts, &DiffOptions::default()),
        compared("ConfigMap", "data", texts, &sensitive),
    ] {
        assert_eq!(row.changes[0].line_diff(), None);
        assert!(row.unified().contains("(after)") && !row.unified().contains("user"));
    }
}
