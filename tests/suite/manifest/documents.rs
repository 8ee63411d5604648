use kmanifest::manifest::{Input, LoadOptions, Loaded, Reader, load_all};
use kmanifest::schema::Schemas;
use kmanifest::{Code, Severity};
use serde_json::json;

use crate::support::{codes, config_map, load, names, only_diagnostic};

fn two_documents() -> String {
    format!(
        "# top\n---\n{}data:\n  text: |\n    café 😀\n    two\n--- # next\n---\n{}---\n",
        config_map("a"),
        config_map("b")
    )
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of).collect()
}

fn saved_forms(clean: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", clean.replace('\n', "\r\n"));
    vec![
        windows.clone().into(),
        clean.replace('\n', "\r").into(),
        clean.replace("\napiVersion", "\n\u{FEFF}apiVersion").into(),
        clean.replace("--- # next", "---# next").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(clean, u16::to_le_bytes),
        [b"# caf\xE9", &clean.as_bytes()[5..]].concat(),
    ]
}

fn summary(loaded: &Loaded) -> Vec<(Option<usize>, String)> {
    assert_eq!(codes(loaded), []);
    loaded.manifests().map(|manifest| (manifest.id().line, manifest.object().to_string())).collect()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved_or_is_delivered() {
    let (clean, options) = (summary(&load(two_documents())), LoadOptions::default());
    assert_eq!(clean.iter().map(|(line, _)| line.unwrap()).collect::<Vec<_>>(), [3, 13]);
    for bytes in saved_forms(&two_documents()) {
        for block_size in [1, 2, 3, 7, bytes.len()] {
            let mut reader = Reader::new(None, &options);
            let mut documents: Vec<_> =
                bytes.chunks(block_size).flat_map(|block| reader.push(block)).collect();
            documents.extend(reader.finish());
            assert_eq!(
                summary(&documents.into_iter().flat_map(|document| document.load(&options)).collect()),
                clean
            );
        }
    }
}

#[test]
fn a_byte_of_another_encoding_in_a_value_is_an_error() {
    let loaded =
        load([config_map("a").as_bytes(), b"data: {k: caf\xE9}\n---\n", config_map("b").as_bytes()].concat());
    let found = only_diagnostic(&loaded);
    assert_eq!((found.code, found.line, found.column), (Code::Encoding, Some(5), Some(14)));
    assert_eq!(names(&loaded), ["b"]);
}

#[test]
fn json_comes_as_an_array_as_lines_or_indented() {
    let [a, b] =
        ["a", "b"].map(|name| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}));
    for text in [
        format!("[{a},\n{b}]"),
        format!("{a}\n{b}\n"),
        format!("{a:#}\n{b:#}"),
        format!("{a}{b}"),
        format!("{a}\n---\n{b}"),
    ] {
        assert_eq!(load(&*text).into_objects().unwrap(), [a.clone(), b.clone()], "{text}");
    }
    let loaded = load(format!("{a}\n{{\"kind\": \"Conf\n{b}\n"));
    assert_eq!(only_diagnostic(&loaded).line, Some(2));
    assert_eq!(names(&loaded), ["a", "b"]);
}

#[test]
fn a_broken_document_spoils_no_other() {
    let loaded = load(format!("{}---\ndata: \"unclosed\n---\n{}", config_map("a"), config_map("b")));
    assert_eq!(only_diagnostic(&loaded).line, Some(6));
    assert_eq!(names(&loaded), ["a", "b"]);
    assert_eq!(loaded.into_objects().unwrap_err().code(), Code::Syntax);
}

#[test]
fn objects_that_kubectl_would_lose_are_loaded_with_a_warning() {
    let inline = "--- {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}\n";
    for second in [format!("...\n{}", config_map("b")), inline.to_owned()] {
        let loaded = load(config_map("a") + &second);
        let found = only_diagnostic(&loaded);
        assert_eq!((found.code, found.severity), (Code::DocumentSeparator, Severity::Warning));
        assert_eq!(names(&loaded), ["a", "b"]);
    }
    let proper = format!("{}...\n%YAML 1.1\n---\n{}...\n", config_map("a"), config_map("b"));
    assert_eq!(summary(&load(proper)).len(), 2);
}

#[test]
fn the_last_duplicate_key_wins_with_a_warning() {
    let loaded = load(config_map("a") + "data:\n  tone: red\n  tone: blue\n");
    assert_eq!(
        only_diagnostic(&loaded).to_string(),
        "line 7, column 3: data.tone: duplicate key `tone`; the last one counts"
    );
    assert_eq!(loaded.into_objects().unwrap()[0]["data"], json!({"tone": "blue"}));
    assert_eq!(
        codes(&load(config_map("a") + "base: &base {tone: red}\ndata: {<<: *base, tone: blue}\n")),
        []
    );
}

#[test]
fn a_faulty_manifest_is_told_from_another_kind_of_file() {
    for (text, code) in [
        ("apiVersion: v1\nmetadata: {name: a}", Code::MissingType),
        ("apiversion: v1\nkind: Pod", Code::MissingType),
        ("apiVersion: 1\nkind: Pod", Code::MissingType),
        ("apiVersion: v2\nname: chart", Code::NotAManifest),
        ("apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization", Code::NotAManifest),
        ("replicas: 2", Code::NotAManifest),
        ("just words", Code::NotAManifest),
    ] {
        assert_eq!(codes(&load(text)), [code], "{text}");
    }
    assert_eq!(codes(&load("apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization")), []);
}

#[test]
fn a_text_with_no_objects_gets_a_note_beside_other_inputs() {
    for empty in ["", "# soon\n", "---\n---\n", "null", "[]", "apiVersion: v1\nkind: List\nitems: []"] {
        assert!(load(empty).entries.is_empty());
        let inputs = [Input::from(empty).named("db"), format!("---\n---\n{}---\n", config_map("a")).into()];
        let loaded = load_all(inputs, &LoadOptions::default(), &Schemas::default());
        let found = only_diagnostic(&loaded);
        assert_eq!((found.code, found.severity), (Code::NoObjects, Severity::Note));
        assert_eq!(found.file.as_deref(), Some("db"));
    }
}
