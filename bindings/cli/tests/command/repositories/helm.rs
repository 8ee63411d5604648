use serde_json::json;

use super::{NONE, Tree};

const TEMPLATE: &str = "\
{{- range .Values.names }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ . }}
  labels:
    {{- include \"labels\" $ | nindent 4 }}
spec:
  {{- if $.Values.pinned }}
  nodeName: a
  {{- end }}
  containers:
    - name: app
      image: nginx:{{ $.Values.tag }}
      resources:
        {{- toYaml $.Values.resources | nindent 8 }}
{{- end }}
";
const VALUES: &str =
    "names: [a, b]\ntag: 1\nresources:\n  requests:\n    memory: 1Gi\n  limits: {memory: 2Gi}\n";
const HELPERS: &str = "{{- define \"labels\" -}}\nteam: shop\n{{- end }}\n";
const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";

fn chart() -> Option<Tree> {
    Tree::new(&[
        ("c/Chart.yaml", CHART),
        ("c/values.yaml", VALUES),
        ("c/templates/pod.yaml", TEMPLATE),
        ("c/templates/_helpers.tpl", HELPERS),
    ])
}

#[test]
fn a_chart_is_rendered_with_each_of_its_values_files() {
    let Some(tree) = chart() else { return };
    tree.write("c/ci/a,b-values.yaml", "names: [c]\n");
    tree.write("c/values-prod.yaml", "names: [d]\n");
    let run = tree.run("validate . -o json");
    assert_eq!(
        run.column("build"),
        json!(["c", "c", "c with ci/a,b-values.yaml", "c with values-prod.yaml"])
    );
    assert_eq!(tree.findings("."), NONE);
    tree.write("c/values-prod.yaml", "resources:\n  requests:\n    memory: 1GB\n");
    assert_eq!(tree.findings("."), ["error invalid-quantity c/values-prod.yaml:3"]);
}

#[test]
fn a_finding_is_at_its_line_of_a_template_a_helper_or_the_values() {
    for (file, text, wanted) in [
        (
            "templates/pod.yaml",
            TEMPLATE.replace("resources:", "resorces:"),
            "error unknown-field c/templates/pod.yaml:16",
        ),
        (
            "templates/pod.yaml",
            TEMPLATE.replace("nginx:{{", "{{"),
            "error wrong-type c/templates/pod.yaml:15",
        ),
        (
            "templates/_helpers.tpl",
            HELPERS.replace("shop", "a b"),
            "error invalid-value c/templates/_helpers.tpl:2",
        ),
        ("values.yaml", VALUES.replace("requests", "reqests"), "error unknown-field c/values.yaml:4"),
        ("values.yaml", VALUES.replace("2Gi", "2GB"), "error invalid-quantity c/values.yaml:6"),
        ("values.yaml", VALUES.replace("tag", "\ttag"), "error syntax c/values.yaml:2"),
        (
            "templates/pod.yaml",
            TEMPLATE.replace("toYaml", "toYam"),
            "error build-failed c/templates/pod.yaml:17",
        ),
        (
            "templates/pod.yaml",
            TEMPLATE.replace(".tag", ".image.tag"),
            "error build-failed c/templates/pod.yaml:15",
        ),
        (
            "templates/pod.yaml",
            TEMPLATE.replace("$.Values.tag", "required \"a tag\" $.Values.t"),
            "warning build-failed c/templates/pod.yaml:15",
        ),
    ] {
        let Some(tree) = chart() else { return };
        tree.write(&format!("c/{file}"), &text);
        assert_eq!(tree.findings("."), [wanted], "{text}");
    }
}

#[test]
fn a_chart_sees_the_apis_of_the_chosen_release() {
    let Some(tree) = chart() else { return };
    let name = "v{{ .Capabilities.KubeVersion.Minor }}-{{ .Capabilities.APIVersions.Has \"apiregistration.k8s.io/v1/APIService\" }}";
    tree.write(
        "c/templates/pod.yaml",
        format!("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {name}\n"),
    );
    assert_eq!(tree.run("validate c --kubernetes-version 1.32 -o json").column("name"), json!(["v32-true"]));
}

#[test]
fn a_missing_dependency_is_a_note_and_the_chart_itself_is_still_checked() {
    let Some(tree) = chart() else { return };
    let dependencies = "dependencies:\n- {name: near, version: 1.0.0}\n- {name: far, version: 1.0.0, repository: 'oci://registry.example/far'}\n";
    tree.write("c/Chart.yaml", format!("{CHART}{dependencies}"));
    tree.write("c/charts/near/Chart.yaml", CHART.replace("shop", "near"));
    tree.write("c/charts/near/templates/a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: A\n");
    tree.write("c/values.yaml", VALUES.replace("requests", "reqests"));
    let wanted = [
        "error invalid-value c/charts/near/templates/a.yaml:4",
        "error unknown-field c/values.yaml:4",
        "note not-checked c/Chart.yaml:6",
    ];
    assert_eq!(tree.findings("."), wanted);
}

#[test]
fn without_helm_one_note_says_so_and_no_template_is_an_error() {
    let Some(mut tree) = chart() else { return };
    tree.write("d/Chart.yaml", CHART);
    tree.path = tree.folder.path().display().to_string();
    assert_eq!(tree.findings("."), ["note not-built :0"]);
}

#[test]
fn of_two_blocks_of_values_the_one_that_is_printed_is_meant() {
    let Some(tree) = chart() else { return };
    let pod = |name: &str| {
        format!(
            "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {name}\nspec:\n  containers:\n  - name: a\n    image: b\n    resources:\n      {{{{- toYaml .Values.{name}.resources | nindent 6 }}}}\n"
        )
    };
    tree.write("c/templates/pod.yaml", [pod("web"), pod("worker")].join("---\n"));
    tree.write(
        "c/values.yaml",
        ["spare", "web", "worker"].map(|name| format!("{name}:\n  resources:\n    limit: {{}}\n")).concat(),
    );
    assert_eq!(
        tree.findings("."),
        ["error unknown-field c/values.yaml:6", "error unknown-field c/values.yaml:9"]
    );
}

#[test]
fn a_subchart_is_found_under_an_alias_and_at_a_path() {
    let Some(tree) = chart() else { return };
    let dependencies = "dependencies:\n- {name: near, alias: other, version: 1.0.0}\n- {name: common, version: 1.0.0, repository: 'file://../common'}\n";
    tree.write("c/Chart.yaml", format!("{CHART}{dependencies}"));
    tree.write("c/charts/copy/Chart.yaml", CHART.replace("shop", "near"));
    tree.write("c/charts/copy/templates/a.yaml", "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: A\n");
    tree.write("common/Chart.yaml", CHART.replace("shop", "common") + "type: library\n");
    tree.write("common/templates/_helpers.tpl", HELPERS);
    tree.write("c/templates/_helpers.tpl", "");
    assert_eq!(tree.findings("."), ["error invalid-value c/charts/copy/templates/a.yaml:4"]);
}

#[test]
fn a_value_that_helm_stumbles_over_is_not_shown() {
    for template in
        ["a: {{ .Values.pin }}\n", "{{ range .Values.link }}{{ end }}\n", "{{ fail .Values.link }}\n"]
    {
        let Some(tree) = chart() else { return };
        tree.write("c/values.yaml", "pin: '*Hunter2'\nlink: db/Hunter2\n");
        tree.write("c/templates/pod.yaml", template);
        let printed = tree.run("validate . -o markdown").out;
        assert!(printed.contains("build-failed") && !printed.contains("Hunter2"), "{printed}");
    }
}
