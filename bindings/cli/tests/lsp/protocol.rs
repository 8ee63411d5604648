//! The life of the server, positions, and clients that make mistakes.

use std::io::read_to_string;

use serde_json::{Value, json};

use crate::DEPLOYMENT;
use crate::editor::{Editor, range, server, summary};

#[test]
fn it_serves_between_initialize_and_shutdown() {
    let mut editor = Editor::unstarted(server(&["--stdio"]), &[]);
    let client = &mut editor.client;
    assert_eq!(client.request("textDocument/hover", json!({})).unwrap()["error"]["code"], -32002);
    assert_eq!(client.initialize(None, json!({})).unwrap()["positionEncoding"], "utf-16");
    assert_eq!(client.request("shutdown", Value::Null).unwrap().get("result"), Some(&Value::Null));
    assert_eq!(client.request("textDocument/hover", json!({})).unwrap()["error"]["code"], -32600);
    client.notify("exit", Value::Null).unwrap();
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn it_ends_when_the_editor_is_gone() {
    let mut editor = Editor::new(&[]);
    drop(editor.client.server.stdin.take());
    assert_eq!(editor.client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn columns_count_what_the_client_has_chosen() {
    let text = "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: a}\r\ndata: {a: é😀, b: 1}\r\n";
    for (encoding, column) in [("utf-8", 21), ("utf-16", 18), ("utf-32", 17)] {
        let capabilities = json!({"general": {"positionEncodings": ["ebcdic", encoding, "utf-16"]}});
        let mut editor = Editor::with(server(&[]), capabilities, &[("a.yaml", text)]);
        assert_eq!(editor.client.transcript[0]["result"]["capabilities"]["positionEncoding"], encoding);
        let number = range(3, column, column + 1);
        assert_eq!(editor.open("a.yaml")["diagnostics"][0]["range"], number);
        assert_eq!(
            editor.change("a.yaml", json!([{"range": number, "text": "x"}]))["diagnostics"],
            json!([])
        );
    }
}

#[test]
fn a_byte_order_mark_takes_a_column() {
    let text = "\u{FEFF}{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: 1}}";
    let mut editor = Editor::new(&[("a.yaml", text)]);
    assert_eq!(editor.open("a.yaml")["diagnostics"][0]["range"], range(0, 66, 67));
}

#[test]
fn bad_messages_neither_end_it_nor_show_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata:\n  key: hunter2!hunter2\n";
    let mut editor = Editor::new(&[("a.yaml", secret)]);
    editor.client.send(r#"{"method": "textDocument/didOpen", "params": {"text": "hunter2"#).unwrap();
    editor.client.notify("textDocument/didChange", json!({"textDocument": "hunter2"})).unwrap();
    assert_eq!(summary(&editor.open("a.yaml")), ["5 invalid-base64"]);
    let misplaced = json!({"textDocument": {"uri": editor.uri("a.yaml")}, "position": "hunter2"});
    assert_eq!(editor.client.request("textDocument/hover", misplaced).unwrap()["error"]["code"], -32602);
    assert_eq!(editor.client.request("textDocument/rename", json!({})).unwrap()["error"]["code"], -32601);
    assert_eq!(editor.ask("hover", "unopened.yaml", 0, 0), Value::Null);
    assert!(editor.ask("completion", "a.yaml", u32::MAX, u32::MAX)["items"].is_array());
    editor.ask("hover", "a.yaml", 4, 10);
    editor.ask("completion", "a.yaml", 4, 10);
    editor.actions("a.yaml", 4, "quickfix");
    let changes =
        json!([{"range": range(1, 5, 2), "text": ""}, {"range": range(90, 5, 7), "text": "  b: '!'\n"}]);
    assert_eq!(summary(&editor.change("a.yaml", changes)), ["5 invalid-base64", "6 invalid-base64"]);

    editor.client.notify("exit", Value::Null).unwrap();
    assert_eq!(read_to_string(editor.client.server.stderr.take().unwrap()).unwrap(), "");
    assert!(!json!(editor.client.transcript).to_string().contains("hunter2"));
}

#[test]
fn a_closed_file_has_no_diagnostics() {
    let mut editor = Editor::new(&[("a.yaml", &DEPLOYMENT.replace("2", "two"))]);
    assert_eq!(summary(&editor.open("a.yaml")), ["6 wrong-type"]);
    editor
        .client
        .notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri("a.yaml")}}))
        .unwrap();
    assert!(editor.expect("a.yaml", &[])["version"].is_null());
}

#[test]
fn a_file_needs_no_workspace_and_no_place_on_the_disk() {
    let mut editor = Editor::unstarted(server(&[]), &[("saved.yaml", DEPLOYMENT)]);
    editor.client.initialize(None, json!({})).unwrap();
    for name in ["saved.yaml", "new.yaml", "untitled:Untitled-1"] {
        assert_eq!(editor.open(name)["diagnostics"], json!([]), "{name}");
        assert_eq!(editor.retype(name, &DEPLOYMENT.replace("2", "two")), ["6 wrong-type"], "{name}");
    }
}
