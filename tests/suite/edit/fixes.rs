use kmanifest::validate::ReportFormat;
use serde_json::{Value, json};

use super::{fixed, report};

const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {version: \"1.10\"}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        \"image\": shop # pinned
        env:
        - {name: DEBUG, value: \"no\"}
      imagePullSecrets: # ours
      - name: registry
";

fn titles(text: &str) -> Vec<String> {
    let fixes = report(text).diagnostics().filter_map(|it| it.fix.clone()).collect::<Vec<_>>();
    fixes.iter().map(|fix| format!("{}{}", fix.title, if fix.safe { "" } else { "?" })).collect()
}

#[test]
fn slips_are_mended_and_nothing_else_changes() {
    let slips = [
        ("apiVersion", "apiversion"),
        ("kind", "knd"),
        ("\nmetadata", "\nmetdata"),
        ("containers", "contianers"),
        ("\"image\"", "\"imge\""),
        ("value:", "vale:"),
        ("\"1.10\"", "1.10"),
        ("\"no\"", "no"),
        ("replicas: 2", "replicas: '2'"),
        ("      imagePullSecrets: # ours\n      - name", "        imagePullSecrets: # ours\n        - name"),
    ];
    let mut all = WEB.to_owned();
    for (right, wrong) in slips {
        assert!(!report(&WEB.replace(right, wrong)).ok, "{wrong}");
        assert_eq!(fixed(&WEB.replace(right, wrong)), WEB, "{wrong}");
        all = all.replace(right, wrong);
    }
    assert_eq!(fixed(&all.replace('\n', "\r\n")), WEB.replace('\n', "\r\n"));
    let too_far_out = WEB.replace("        env:\n        -", "      env:\n      -");
    assert_eq!(fixed(&too_far_out), WEB);
    let limited = |indent: &str| {
        WEB.replace("        env:", &format!("        resources:\n{indent}limits: {{cpu: 1}}\n        env:"))
    };
    assert_eq!(fixed(&limited("        ")), limited("          "));
}

#[test]
fn a_fix_that_leaves_a_doubt_is_not_safe() {
    for (right, wrong, expected) in [
        ("      containers:", "      hostIP: true\n      containers:", &["Rename to `hostIPC`?"][..]),
        ("replicas: 2", "replica: 2\n  replicass: 3", &["Rename to `replicas`?"; 2]),
        ("replicas: 2", "replica: [2]", &["Rename to `replicas`?"]),
        ("replicas: 2", "replicas: 2\n  replica: 3", &[]),
        (
            "\"no\"}",
            "\"no\"}\n        - name: B\n        value: b",
            &["Move to `spec.template.spec.containers[0].env[1]`?"],
        ),
        (
            "        env:",
            "        runAsUser: 1\n        env:",
            &["Move to `spec.template.spec.containers[0].securityContext`?"],
        ),
        ("replicas: 2", "hostname: web", &["Move to `spec.template.spec`?"]),
        ("{name: DEBUG, value: \"no\"}", "&debug {name: DEBUG, value: no}", &["Put it in quotes?"]),
        ("replicas: 2", "replica: 2\nsops: {mac: x, version: '3'}\nother:", &[]),
    ] {
        assert_eq!(titles(&WEB.replace(right, wrong)), expected, "{wrong}");
    }
}

#[test]
fn an_old_api_version_gives_way_where_the_fields_are_the_same() {
    let old = |version: &str, kind: &str, rest: &str| {
        titles(&format!("apiVersion: {version}\nkind: {kind}\nmetadata: {{name: a}}\n{rest}"))
    };
    assert_eq!(old("batch/v1beta1", "CronJob", ""), ["Use `batch/v1`"]);
    let budget =
        |selector| old("policy/v1beta1", "PodDisruptionBudget", &format!("spec: {{selector: {selector}}}"));
    assert_eq!(budget("{matchLabels: {a: b}}"), ["Use `policy/v1`"]);
    assert_eq!(budget("{}"), ["Use `policy/v1`?"]);
    assert_eq!(titles(&WEB.replace("apps/v1", "extensions/v1beta1")), ["Use `apps/v1`?"]);
    assert_eq!(old("extensions/v1beta1", "Ingress", "spec: {backend: {serviceName: a}}"), [""; 0]);
}

#[test]
fn no_fix_holds_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n";
    for rest in [
        "  stringData: {pin: correct-horse}\n",
        "stringData: {pin: 20240517}\n",
        "stringDta: {pin: correct-horse}\n",
    ] {
        let report = report(&format!("{secret}{rest}"));
        let fixes = format!("{:?}", Vec::from_iter(report.diagnostics().map(|it| &it.fix)));
        assert!(!report.ok && !fixes.contains("correct-horse") && !fixes.contains("20240517"), "{fixes}");
    }
}

#[test]
fn sarif_has_the_fixes() {
    let log: Value =
        serde_json::from_str(&report(&WEB.replace("replicas", "replica")).write(ReportFormat::Sarif))
            .unwrap();
    let region = json!({"startLine": 7, "startColumn": 3, "endLine": 7, "endColumn": 10});
    assert_eq!(
        log["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0]["replacements"],
        json!([{"deletedRegion": region, "insertedContent": {"text": "replicas"}}])
    );
}
