//! Against Helm, which runs the real `text/template` and Sprig. Each line of the two files is a template.

use std::fs;
use std::process::{Command, Output};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use super::written;

const DATA: &str = r#"(dict "s" "text" "e" "" "i" (int64 3) "f" 1.5 "null" nil "l" (list "a" 2 true) "m" (dict "a" 1 "b" (dict "c" "d")))"#;

fn as_in_helm() -> Value {
    json!({"input": {"options": ["missingkey=zero"]}})
}

fn helm(template: &str) -> Output {
    let prefix = tools::conda("helm", &["kubernetes-helm=4.2.0"]).unwrap();
    let chart = tempfile::tempdir().unwrap();
    fs::create_dir(chart.path().join("templates")).unwrap();
    fs::write(chart.path().join("Chart.yaml"), "{apiVersion: v2, name: a, version: 1.0.0}").unwrap();
    fs::write(chart.path().join("templates/a.yaml"), template).unwrap();
    let mut command = Command::new(prefix.join("bin/helm"));
    command
        .env_clear()
        .env("HOME", chart.path())
        .env("TZ", "UTC")
        .arg("template")
        .arg(chart.path())
        .output()
        .unwrap()
}

#[test]
fn templates_write_what_they_write_in_helm() {
    let templates: Vec<&str> = include_str!("agree.txt").lines().collect();
    // Base64 keeps the bytes, and hides `<no value>` from Helm, which would remove it.
    let entry = |(at, template): (usize, &&str)| {
        // This one of Helm's functions is yaml.v3, though with another indentation.
        let template = template.replace("YAML", "toYamlPretty");
        format!(
            "{{{{ define \"t{at}\" }}}}{template}{{{{ end }}}}t{at}: '{{{{ include \"t{at}\" {DATA} | b64enc }}}}'\n"
        )
    };
    let output = helm(&templates.iter().enumerate().map(entry).collect::<String>());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let answers: Value = serde_yaml::from_slice(&output.stdout).unwrap();
    let text = |base64: &str| STANDARD.decode(base64).unwrap().escape_ascii().to_string();
    let mut differences = String::new();
    for (at, template) in templates.iter().enumerate() {
        let ours = template.replace("YAML", r#"toYaml | trimSuffix "\n""#);
        let ours = format!(
            r#"{{{{ if false }}}}{{{{ block "t" . }}}}{ours}{{{{ end }}}}{{{{ end }}}}{{{{ include "t" {DATA} | b64enc }}}}"#
        );
        let ours = written(&ours, as_in_helm()).map_or_else(|why| why, |base64| text(&base64));
        let theirs = text(answers[format!("t{at}")].as_str().unwrap());
        if ours != theirs {
            differences += &format!("line {}\n ours: {ours}\n helm: {theirs}\n", at + 1);
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn what_fails_in_helm_fails() {
    let chart = |template| {
        format!("{{{{ define \"t\" }}}}{template}{{{{ end }}}}a: '{{{{ include \"t\" {DATA} | b64enc }}}}'")
    };
    let ours =
        |template| written(&format!("{{{{ block \"t\" {DATA} }}}}{template}{{{{ end }}}}"), as_in_helm());
    assert!(helm(&chart("{{ .s }}")).status.success() && ours("{{ .s }}").is_ok());
    for template in include_str!("fail.txt").lines() {
        assert!(!helm(&chart(template)).status.success(), "Helm takes {template}");
        assert!(ours(template).is_err(), "{template}");
    }
}
