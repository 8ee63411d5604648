use kmanifest::diagnostic::ColumnUnit;
use kmanifest::editor::{Completion, CompletionKind, Cursor, complete};
use kmanifest::schema::Schemas;

use super::{OVEN_CRD, POD, marked, with_oven};

fn menu(text: &str) -> Vec<Completion> {
    let (text, cursor) = marked(text);
    complete(&text, cursor, &with_oven(Schemas::default()))
}

fn labels(text: &str) -> Vec<String> {
    menu(text).into_iter().map(|it| it.label).collect()
}

/// The cursor's line after this choice.
#[track_caller]
fn chosen(text: &str, label: &str) -> String {
    let found = menu(text).into_iter().find(|it| it.label == label);
    let edit = found.unwrap_or_else(|| panic!("no {label} in {:?} for\n{text}", labels(text))).edit;
    let text = marked(text).0;
    let line =
        Vec::from_iter(text.trim_start_matches('\u{feff}').split('\n').nth(edit.line - 1).unwrap().chars());
    let [before, after] = [&line[..edit.column - 1], &line[edit.end_column - 1..]].map(String::from_iter);
    format!("{before}{}{after}", edit.text)
}

#[test]
fn fields_are_completed_however_the_text_is_laid_out() {
    for (text, label, line) in [
        ("sp‸", "spec", "spec:"),
        ("spec:\n  ‸", "hostname", "  hostname: "),
        ("spec:\n  host‸\n  containers: []", "hostname", "  hostname: "),
        ("spec:\n  ho‸stnme: a", "hostname", "  hostname: a"),
        ("spec:\n  ‸ # why", "hostname", "  hostname:  # why"),
        ("spec:\n  containers:\n    - ‸", "image", "    - image: "),
        ("spec:\n  containers:\n    -‸", "image", "    - image: "),
        ("spec:\n  containers:\n    ‸", "image", "    - image: "),
        ("spec:\n  containers:\n    - name: a\n    na‸", "name", "    - name: "),
        ("spec:\n  containers:\n  - name: a\n    im‸", "image", "    image: "),
        ("spec:\n  containers:\n  - name: a\n  ‸", "hostname", "  hostname: "),
        ("spec:\n  containers:\n  - name: a\n  - na‸", "name", "  - name: "),
        ("spec:\n  containers:\n  -\n    ‸", "name", "    name: "),
        ("spec: &a\n  containers:\n  - &b name: a\n    ‸", "image", "    image: "),
        ("spec: {‸}", "containers", "spec: {containers: }"),
        (
            "spec: {containers: [{name: a}, {name: 'b, }', im‸}]}",
            "image",
            "spec: {containers: [{name: a}, {name: 'b, }', image: }]}",
        ),
        ("spec: {\n  containers: [\n    {name: a,\n     ‸\n", "image", "     image: "),
        ("metadata: {labels: {a: b\nspec:\n  ‸", "hostname", "  hostname: "),
        ("metadata:\n  name: \"open\n ]: ?\nspec:\n  ‸", "hostname", "  hostname: "),
        (
            "spec:\n{{- if .Values.a }}\n  subdomain: {{ .Values.b }}\n  ‸\n{{- end }}",
            "hostname",
            "  hostname: ",
        ),
        ("spec:\n  subdomain: |\n    kind: Service\n\n  ‸", "hostname", "  hostname: "),
        ("spec:\n# far left\n  \"host‸\": a", "hostname", "  \"hostname\": a"),
        ("spec:\n  'host‸", "hostname", "  'hostname': "),
    ] {
        assert_eq!(chosen(&format!("{POD}{text}"), label), line, "{text}");
    }
}

#[test]
fn required_fields_come_first_and_present_ones_not_at_all() {
    let all = menu(&format!("{POD}spec:\n  containers:\n  - ‸\n    image: a\n  - tty: true\n"));
    assert_eq!((&*all[0].label, all[0].required, all[0].kind), ("name", true, CompletionKind::Field));
    assert!(all[1..].iter().all(|it| !it.required && it.label != "image"));
    assert!(all.iter().any(|it| it.label == "tty" && it.detail == "boolean"));
    assert_eq!(labels("‸"), ["apiVersion", "kind", "metadata"]);
    assert_eq!(labels("‸\nkind: Pod\nmetadata: {}"), ["apiVersion", "spec", "status"]);
    assert!(
        !labels(&format!("{POD}spec:\n  containers:\n  - na‸\n    image: a\n")).contains(&"image".into())
    );
}

#[test]
fn values_are_the_default_and_then_the_allowed_ones() {
    assert_eq!(labels(&format!("{POD}spec:\n  restartPolicy: ‸")), ["Always", "Never", "OnFailure"]);
    assert_eq!(labels(&format!("{POD}spec: {{hostPID: t‸}}")), ["true", "false"]);
    assert_eq!(labels(&format!("{POD}spec:\n  terminationGracePeriodSeconds: ‸")), ["30"]);
    let oven = "apiVersion: example.org/v1\nkind: Oven\nspec:";
    let policy = "kind: NetworkPolicy\nspec:\n  policyTypes:";
    for (start, text, label, line) in [
        (oven, "\n  mode:‸", "fan", "  mode: fan"),
        (oven, "\n  mode: ‸", "on", "  mode: \"on\""),
        (oven, "\n  mode: 'f‸' # why", "on", "  mode: 'on' # why"),
        (oven, " {mode: ‸}", "a, b", "spec: {mode: \"a, b\"}"),
        (policy, "\n  - ‸", "Egress", "  - Egress"),
        (policy, "\n    ‸", "Egress", "    - Egress"),
        (policy, " [Ingress, E‸]", "Egress", "  policyTypes: [Ingress, Egress]"),
    ] {
        assert_eq!(chosen(&format!("{start}{text}"), label), line, "{text}");
    }
}

#[test]
fn kinds_and_api_versions_narrow_each_other() {
    assert_eq!(labels("apiVersion: batch/v1\nkind: ‸"), ["CronJob", "Job"]);
    assert_eq!(labels("apiVersion: ‸\nkind: HorizontalPodAutoscaler"), ["autoscaling/v2", "autoscaling/v1"]);
    assert_eq!(labels("apiVersion: ‸\nkind: Oven"), ["example.org/v1", "example.org/v2alpha1"]);
    for kind in ["Deployment", "Oven", "Composition", "List"] {
        assert_eq!(chosen("kind: D‸", kind), format!("kind: {kind}"));
    }
    assert_eq!(chosen("apiVersion: apps/‸\nkind: Nothing", "apps/v1"), "apiVersion: apps/v1");
    assert!(menu("kind: RoleBinding\nroleRef:\n  kind: ‸").is_empty());
}

#[test]
fn nothing_is_offered_in_comments_in_text_or_where_no_schema_reaches() {
    for text in [
        "spec:\n  # ‸",
        "spec:\n  hostPID: true # ‸",
        "spec: {hostPID: true, # ‸\n}",
        "spec:\n  hostname: |\n    ‸",
        "spec:\n  hostname: >-\n    a\n‸\n    b",
        "spec:\n  containers:\n  - args:\n    - |\n      ima‸",
        "spec:\n  hostname: \"a\n    ‸\"",
        "spec:\n  unknown:\n    ‸",
        "metadata:\n  labels:\n    ‸",
        "--‸-",
    ] {
        assert_eq!(labels(&format!("{POD}{text}")), [""; 0], "{text}");
    }
    for (line, column) in [(0, 0), (9, 1), (usize::MAX, usize::MAX)] {
        assert!(complete(POD, Cursor::new(line, column, ColumnUnit::Utf16), &Schemas::default()).is_empty());
    }
}

#[test]
fn each_object_has_its_own_kind() {
    for text in [
        "kind: Pod\n--- # next\nspec:\n  ‸\nkind: Service\n---\nkind: Pod",
        "\u{feff}kind: Service\r\nspec:\r\n  ‸\r\n",
        "kind: List\nitems:\n- kind: Pod\n- apiVersion: v1\n  kind: Service\n  spec:\n    ‸",
        "apiVersion: v1\nkind: ServiceList\nitems:\n- spec:\n    ‸",
        "- kind: Service\n  spec:\n    ‸",
        "{\"spec\":{\"‸\"},\n\"kind\":\"Service\"}",
        "kind: Oven\nspec:\n  template:\n    apiVersion: v1\n    kind: Service\n    spec:\n      ‸",
    ] {
        assert!(labels(text).contains(&"clusterIP".into()), "{text}");
    }
    assert_eq!(chosen("\u{feff}ki‸", "kind"), "kind: ");
    assert_eq!(chosen("apiVersion: a.b/v1\nkind: Unknown\nmetadata:\n  ‸", "labels"), "  labels:");
}

#[test]
fn a_definition_in_the_same_text_counts_with_its_descriptions() {
    let oven = "apiVersion: example.org/v1\nkind: Oven\nspec:\n  ‸\n";
    for text in [format!("{OVEN_CRD}---\n{oven}"), format!("{oven}---\n]\n---\n{OVEN_CRD}")] {
        let (text, cursor) = marked(&text);
        let first = complete(&text, cursor, &Schemas::default()).remove(0);
        assert_eq!(
            (&*first.label, first.description.as_deref()),
            ("heat", Some("Degrees Celsius. It is kept."))
        );
    }
}

#[test]
fn columns_count_in_the_unit_of_the_cursor() {
    let text = "kind: Pod\nspec: {hostname: 😀, hostPID: t}";
    for (unit, column) in [(ColumnUnit::Characters, 30), (ColumnUnit::Utf16, 31)] {
        let edit = complete(text, Cursor::new(2, column + 1, unit), &Schemas::default()).remove(0).edit;
        assert_eq!((edit.column, edit.end_column), (column, column + 1));
    }
}
