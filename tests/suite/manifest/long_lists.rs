//! A long List is read item by item, and must load as it does in one piece.

use kmanifest::manifest::{self, Cut, LoadOptions, Loaded, Parsing, RawDocument, Reader};
use kmanifest::redact::{Redactor, Snippets};
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, validate};
use serde_json::{Value, json};

const FAULTY: &str = "\
- apiVersion: v1
  kind: Service
  metadata: {name: Wrong, name: Twice}
  spec:
    portz: []
    ports:
    - port: 80
      type: NodePort
";

fn filler(indent: &str) -> String {
    let text = "é".repeat(17_000);
    let item = |at| {
        format!("- apiVersion: v1\n  kind: ConfigMap\n  metadata:\n    name: m{at}\n  data:\n    a: {text}\n")
    };
    (0..2).map(item).collect::<String>().lines().map(|line| format!("{indent}{line}\n")).collect()
}

fn list(items: &str) -> String {
    format!("apiVersion: v1\nitems:\n{}{items}kind: List\nmetadata: {{}}\n", filler(""))
}

fn documents(text: &str) -> Vec<RawDocument> {
    let mut reader = Reader::new(None, &LoadOptions::default());
    reader.push(text.as_bytes()).into_iter().chain(reader.finish()).collect()
}

fn is_read_in_items(text: &str) -> bool {
    documents(text).into_iter().any(|document| {
        match document.cut(Parsing::Manifests, &LoadOptions::default()) {
            Cut::List(list) => list.all_items().all(|item| list.obstacle_in(item).is_none()),
            Cut::Whole(_) => false,
        }
    })
}

fn assert_loads_alike(text: &str) {
    let (options, schemas) = (LoadOptions::default(), Schemas::default());
    let answers = |loaded: Loaded| {
        let objects: Vec<_> = loaded.manifests().map(|it| it.object().to_string()).collect();
        (json!(validate(&loaded, &schemas, &ValidateOptions::default())), objects)
    };
    let whole = answers(documents(text).into_iter().flat_map(|it| it.load(&options)).collect());
    let (in_items, shown) = (answers(manifest::load(text, &options, &schemas)), text.replace('é', ""));
    assert_eq!(in_items.0, whole.0, "{shown}");
    assert!(in_items.1 == whole.1, "{shown}");
}

#[test]
fn the_usual_forms_are_read_in_items() {
    let objects: Value = kmanifest::yaml::read(&list(FAULTY)).unwrap().remove(0);
    let typed = "- metadata: {name: a}\n  metadata: {name: b}\n- data: {a: 1}\n";
    for text in [
        list(FAULTY),
        list(FAULTY).replace('\n', "\r\n"),
        format!("a: 1\n---\n# A comment.\nkind: List\napiVersion: v1\nitems:\n\n{}", filler("  ")),
        format!("kind: ConfigMapList\napiVersion: v1\nitems:\n{}{typed}", filler("")),
        filler("") + FAULTY,
        list(&format!(
            "# Between.\n-\n- 3\n- []\n-\n  kind: List\n  apiVersion: v1\n  items:\n{}",
            filler("  ")
        )),
        list("- apiVersion: v1\n  kind: ConfigMap\n  metadata: &own {name: a}\n  data: *own\n"),
        list("- apiVersion: v1\n  kind: ConfigMap\n  data:\n    a: |+\n      - b\n\n"),
        format!("{objects}"),
        format!("{objects:#}"),
        format!("{:#}", objects["items"]),
    ] {
        assert!(is_read_in_items(&text), "{}", text.replace('é', ""));
        assert_loads_alike(&text);
    }
}

#[test]
fn items_that_depend_on_each_other_or_on_their_document_are_read_whole() {
    for text in [
        list(
            "- {apiVersion: v1, kind: ConfigMap, metadata: &shared {name: a}}\n- {kind: Secret, metadata: *shared}\n",
        ),
        list("- apiVersion: v1\n  kind: ConfigMap\n  data: {a: \"one\n- two\"}\n"),
        list("- a: b: c\n"),
        list(&format!("- a: {}{}\n", "[".repeat(98), "]".repeat(98))),
        list(&"- 1\n".repeat(1100)),
        list(&format!("# kmanifest: waive-document unknown-field: it is meant\n{FAULTY}")),
        list("").replace("kind: List", "kind: Shelf"),
        list("") + &list(""),
        format!("kind: List\nnote: 'a\nitems:\n{}b'\n", filler("")),
    ] {
        assert!(!is_read_in_items(&text), "{}", text.replace('é', ""));
        assert_loads_alike(&text);
    }
}

#[test]
fn a_fault_anywhere_in_json_is_that_of_the_whole_document() {
    let json = kmanifest::yaml::read(&list(FAULTY)).unwrap()[0].to_string();
    let deep = format!("{}{}", "[".repeat(97), "]".repeat(97));
    let between_items = r#",{"apiVersion":"v1","kind":"Service""#;
    for text in [
        json.replace(between_items, &between_items[1..]),
        json.replace("[]", &deep),
        json.replace("Twice", r"\ud800"),
        json[..json.len() - 1].to_owned(),
    ] {
        assert!(text != json && !is_read_in_items(&text), "{}", text.replace('é', ""));
        assert_loads_alike(&text);
    }
}

#[test]
fn a_damaged_list_loads_alike() {
    const DEBRIS: [&str; 16] = [
        "\n",
        "\n- ",
        "\n ",
        "\"",
        "'",
        "[",
        "}",
        " #",
        ": ",
        "\t",
        "&a ",
        "*a",
        "|\n",
        "\nitems:\n",
        "- ",
        "\n? ",
    ];
    let (yaml, mut random) = (list(&FAULTY.repeat(2)), fastrand::Rng::with_seed(7));
    let json = format!("{:#}", kmanifest::yaml::read(&yaml).unwrap()[0]);
    for mut damaged in [yaml, json].into_iter().cycle().take(160) {
        let places: Vec<_> = damaged.char_indices().filter(|(_, c)| c.is_ascii()).map(|(at, _)| at).collect();
        let at = places[random.usize(..places.len())];
        damaged.replace_range(at..at + random.usize(..2), DEBRIS[random.usize(..DEBRIS.len())]);
        assert_loads_alike(&damaged);
    }
}

#[test]
fn a_source_line_is_masked_by_the_kind_that_the_list_gives() {
    let item = "- metadata: {name: a}\n  data: {licence: Zq7xW9vK, licence: Zq7xW9vK}\n";
    let text = format!("kind: ConfigMapList\napiVersion: v1\nitems:\n{}{item}", filler(""));
    let loaded = manifest::load(text.as_str(), &LoadOptions::default(), &Schemas::default());
    let redactor = Redactor::new(&["ConfigMap:data.licence".parse().unwrap()]);
    let line = Snippets::new(&redactor).of(loaded.diagnostics().next().unwrap()).unwrap().text;
    assert!(is_read_in_items(&text) && line.contains("data") && !line.contains("Zq7xW9vK"), "{line}");
}
