use kmanifest::editor::{Hover, explain, hover};
use kmanifest::schema::Schemas;

use super::{POD, marked, with_oven};

fn at(text: &str) -> Option<Hover> {
    let (text, cursor) = marked(text);
    hover(&text, cursor, &with_oven(Schemas::default().keeping_descriptions()))
}

#[test]
fn a_key_or_its_value_is_explained_as_its_name_would_be() {
    for (text, path, columns) in [
        ("spec:\n  containers:\n  - ‸image: a", "spec.containers.image", (5, 10)),
        ("spec:\n  hostname: a‸bc # why", "spec.hostname", (13, 16)),
        ("spec:\n  hostn‸ame", "spec.hostname", (3, 11)),
        ("spec: {containers: [{args: [a‸]}]}", "spec.containers.args", (29, 30)),
        ("spec:\n  containers:\n  - args:\n    - a‸", "spec.containers.args", (7, 8)),
        ("metadata:\n  labels:\n    a.b/‸c: d", "metadata.labels[\"a.b/c\"]", (5, 10)),
    ] {
        let found = at(&format!("{POD}{text}")).unwrap();
        assert_eq!((found.column, found.end_column), columns, "{text}");
        assert_eq!(found.explanation, explain(&format!("Pod.{path}"), None, &Schemas::default()).unwrap());
        assert_eq!(found.explanation.path, path);
    }
}

#[test]
fn the_kind_is_explained_at_its_name() {
    let found = at("apiVersion: example.org/v1\nkind: Ov‸en").unwrap();
    assert_eq!(found.explanation.description.as_deref(), Some("An oven bakes."));
}

#[test]
fn there_is_none_away_from_known_fields() {
    for text in
        ["spec: ‸", "# sp‸ec", "spc‸: {}", "spec:\n  hostname: |\n    hostPI‸D: a", "---\nkind: Oth‸er"]
    {
        assert_eq!(at(&format!("{POD}{text}")), None, "{text}");
    }
}

#[test]
fn no_value_of_the_text_is_repeated() {
    let found = at("apiVersion: v1\nkind: Secret\nstringData:\n  password: hun‸ter2").unwrap();
    assert!(!format!("{found:?}").contains("hunter2"));
}
