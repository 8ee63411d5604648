use serde_json::{Value, json};

use crate::folder::{Folder, LOGIN, step, template, with_login};

#[test]
fn only_the_content_counts() {
    let folder = Folder::new();
    let mut documents = folder.example("-r").documents();
    let count = documents.len();
    documents.reverse();
    folder.write("golden.json", Value::from(documents));
    let run = folder.example("-r --expect golden.json").ends(0, &format!("{count} documents as expected"));
    assert_eq!(run.out, "");
    folder.example("--expect absent.yaml").ends(2, "no such file");
}

#[test]
fn a_changed_a_lost_and_a_new_document_are_shown() {
    let folder = Folder::new();
    let golden = folder.example("").out.replace("region: EU", "region: ASIA");
    folder.write("golden.yaml", golden.replace("resource-name: service", "resource-name: ingress"));
    let diff = folder.example("--expect golden.yaml").ends(1, "").out;
    let headings: Vec<_> =
        diff.lines().filter_map(|line| line.strip_prefix("--- expected: resource ")).collect();
    assert_eq!(headings, ["ingress", "service", "settings-eu"]);
    for lines in ["-  region: ASIA\n+  region: EU\n", "-kind: Service\n", "+kind: Service\n"] {
        assert!(diff.contains(lines), "{diff}");
    }
    folder.write("golden.yaml", "");
    assert!(folder.example("--expect golden.yaml").ends(1, "").out.contains("+kind: WebApp\n"));
}

#[test]
fn a_faulty_line_of_a_template_is_shown_unless_it_is_in_a_secret() {
    let error =
        |fields| Folder::new().compose(template("v1", "Secret", fields)).render("").ends(1, "error").err;
    for fields in ["stringData:\n  a: @tr0ub4dor", "stringData:\n  a: {{ \"tr0ub4dor\" | nope }}"] {
        assert!(!error(fields).contains("tr0ub4dor"), "{}", error(fields));
    }
    assert!(error("---\nkind: Service\nport: {{ 80 | nope }}").contains("port: {{ 80 | nope }}"));
}

#[test]
fn a_secret_that_differs_is_reported_and_not_shown() {
    let password = "{{ (getCredentialData . \"login\").password | toString }}";
    let details = json!({"resources": [{
        "name": "it",
        "base": {"apiVersion": "v1", "kind": "ConfigMap"},
        "connectionDetails": [{"name": "password", "type": "FromValue", "value": "tr0ub4dor"}],
    }]});
    for step in [
        template("v1", "Secret", "stringData: {password: tr0ub4dor}"),
        template(
            "example.com/v1",
            "Object",
            "spec: {manifest: {kind: Secret, stringData: {password: tr0ub4dor}}}",
        ),
        with_login(template("v1", "ConfigMap", &format!("data:\n  password: 'db://me:{password}@host'"))),
        step("function-patch-and-transform", details),
    ] {
        let folder = Folder::new();
        let metadata = json!({"name": "it", "namespace": "web", "annotations": {"crossplane.io/composition-resource-name": "it"}});
        let is_observed = step["input"]["resources"].is_array();
        let observed = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata});
        folder.compose(step).write("login.yaml", LOGIN);
        folder.write("observed.yaml", if is_observed { observed.to_string() } else { String::new() });
        let flags = "--function-credentials login.yaml -o observed.yaml --include-connection-xr";
        folder.write("golden.yaml", folder.render(flags).ends(0, "").out.replace("tr0ub4dor", "0ldsecret"));

        let diff = folder.render(&format!("{flags} --expect golden.yaml")).ends(1, "").out;
        assert!(diff.contains("password: ") && diff.contains("******* (rendered)"), "{diff}");
        assert!(!diff.contains("tr0ub4dor") && !diff.contains("0ldsecret"), "{diff}");
        let shown = folder.render(&format!("{flags} --expect golden.yaml --show-secrets")).out;
        assert!(shown.contains("tr0ub4dor") && shown.contains("0ldsecret"), "{shown}");

        folder.write("golden.yaml", "");
        assert!(
            !folder.render(&format!("{flags} --expect golden.yaml")).ends(1, "").out.contains("tr0ub4dor")
        );
    }
}

#[test]
fn no_value_is_shown_once_a_function_has_seen_a_secret() {
    let derived = "{{ (getCredentialData . \"login\").password | toString | upper }}";
    let folder = Folder::new();
    let fields = format!("data:\n  derived: {derived}\n  size: small");
    folder.compose(with_login(template("v1", "ConfigMap", &fields))).write("login.yaml", LOGIN);
    let flags = "--function-credentials login.yaml";
    let golden = folder.render(flags).ends(0, "").out;
    assert!(golden.contains("TR0UB4DOR"), "{golden}");
    folder.write("golden.yaml", golden.replace("small", "large"));
    let diff = folder.render(&format!("{flags} --expect golden.yaml")).ends(1, "").out;
    assert!(diff.contains("derived: \"*******\"\n-  size: \"******* (expected)\""), "{diff}");
}
