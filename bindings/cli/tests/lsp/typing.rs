//! Diagnostics, completion, hover and fixes in a text that is being written.

use serde_json::{Value, json};

use crate::editor::{Editor, range, summary};
use crate::{CRD, DEPLOYMENT, OVEN};

fn item<'a>(list: &'a Value, label: &str) -> &'a Value {
    let found = list["items"].as_array().unwrap().iter().find(|item| item["label"] == label);
    found.unwrap_or_else(|| panic!("no {label} in {list}"))
}

/// Makes edits that are in the order of an ASCII text.
fn edited(text: &str, edits: &Value) -> String {
    let offset = |at: &Value| {
        let before = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        before.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        result.replace_range(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap(),
        );
    }
    result
}

#[test]
fn a_half_typed_document_leaves_the_others_checked() {
    let mut editor = Editor::new(&[("a.yaml", DEPLOYMENT)]);
    assert_eq!(editor.open("a.yaml")["diagnostics"], json!([]));
    let text = format!(
        "{}---\napiVersion: v1\nkind: Service\nspec:\n  type: NodePort\n  sel\n",
        DEPLOYMENT.replace("2", "two")
    );
    assert_eq!(editor.retype("a.yaml", &text), ["21 syntax", "6 wrong-type"]);
    assert_eq!(
        item(&editor.ask("completion", "a.yaml", 20, 5), "selector")["textEdit"]["range"],
        range(20, 2, 5)
    );
    item(&editor.ask("completion", "a.yaml", 19, 8), "LoadBalancer");
}

#[test]
fn every_start_of_a_text_gets_its_answers() {
    let mut editor = Editor::new(&[("a.yaml", "")]);
    editor.open("a.yaml");
    let (mut line, mut column, mut last) = (0, 0, Value::Null);
    for letter in DEPLOYMENT.chars() {
        last = editor.change("a.yaml", json!([{"range": range(line, column, column), "text": letter}]));
        (line, column) = if letter == '\n' { (line + 1, 0) } else { (line, column + 1) };
        assert!(editor.ask("completion", "a.yaml", line, column)["items"].is_array());
    }
    assert_eq!(last["diagnostics"], json!([]));
    assert_eq!(editor.ask("hover", "a.yaml", 5, 4)["range"], range(5, 2, 10));
}

#[test]
fn a_description_stays_text() {
    let mut editor = Editor::new(&[("crd.yaml", CRD), ("oven.yaml", OVEN)]);
    editor.open("oven.yaml");
    let hover = editor.ask("hover", "oven.yaml", 4, 3);
    let markdown = hover["contents"]["value"].as_str().unwrap();
    let inside =
        markdown.strip_prefix("````text\n").and_then(|it| it.strip_suffix("\n````")).expect(markdown);
    assert!(inside.ends_with("In Celsius.\n```\n![x](x.png) <b>hot</b>"), "{inside}");
    assert_eq!(
        item(&editor.ask("completion", "oven.yaml", 4, 4), "heat")["documentation"]["kind"],
        "plaintext"
    );
}

#[test]
fn a_crd_counts_in_its_own_file_before_it_is_saved() {
    let mut editor = Editor::new(&[("a.yaml", OVEN)]);
    assert_eq!(summary(&editor.open("a.yaml")), ["1 unknown-kind"]);
    assert_eq!(editor.retype("a.yaml", &format!("{OVEN}---\n{CRD}")), ["5 out-of-range"]);
    item(&editor.ask("completion", "a.yaml", 4, 4), "heat");
}

#[test]
fn a_quick_fix_is_offered_on_its_line() {
    let text = DEPLOYMENT.replace("replicas", "replcas");
    let kustomization = ("kustomization.yaml", "resources: [a.yaml]\n");
    for files in [&[("a.yaml", &*text)][..], &[("a.yaml", &text), kustomization]] {
        let mut editor = Editor::new(files);
        editor.open("a.yaml");
        assert_eq!(editor.actions("a.yaml", 4, "quickfix"), [Value::Null; 0]);
        let actions = editor.actions("a.yaml", 5, "quickfix");
        assert_eq!(actions.len(), 1);
        assert_eq!(actions[0]["diagnostics"][0]["code"], "unknown-field");
        assert_eq!(edited(&text, editor.edits("a.yaml", &actions[0])), DEPLOYMENT);
    }
}

#[test]
fn one_action_makes_all_safe_fixes_and_those_that_they_uncover() {
    let good = format!("# ours\n{DEPLOYMENT}").replace('\n', "\r\n");
    let misspelt = good.replace("replicas", "replcas").replace("image", "imgae");
    for text in [misspelt.replace("containers", "contaners").replacen("metadata", "metdata", 1), misspelt] {
        let mut editor = Editor::new(&[("a.yaml", &text)]);
        editor.open("a.yaml");
        let actions = editor.actions("a.yaml", 0, "source.fixAll");
        assert_eq!(actions.len(), 1);
        assert_eq!(edited(&text, editor.edits("a.yaml", &actions[0])), good);
        editor.retype("a.yaml", &good);
        assert_eq!(editor.actions("a.yaml", 0, "source"), [Value::Null; 0]);
    }
}
