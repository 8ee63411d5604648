//! Compares the filters with those of the same name in a real ansible-core.

use std::io::{Seek, Write};
use std::process::Command;

use kmanifest_testkit::tools;
use serde_json::{Value, json};

use super::rendered;

fn sample() -> Value {
    json!({
        "words": ["pear tree", " Apple-pie ", "éCLAIR", "it's a_b"],
        "labels": {"tier": "a", "app": "web"},
        "ports": [
            {"name": "web", "port": 80, "protocol": "TCP"},
            {"name": "dns", "port": 53, "protocol": "UDP"},
            {"name": "tls", "port": 443, "protocol": "TCP"},
        ],
        "nested": {"b": {"c": [1, [2, 3], {"k": null, "j": true}]}, "a": [], "e": {}, "f": 0.5},
    })
}

/// Reading gives equal numbers one form.
fn normal(json: &str) -> Value {
    kmanifest::yaml::read(&format!("[{json}]")).unwrap()[0][0].clone()
}

#[test]
fn filters_agree_with_ansible() {
    let Some(python) = tools::or_skip(tools::ansible()) else { return };
    let lines = include_str!("ansible.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let cases: Vec<_> = lines
        .map(|line| line.split_once(" => ").map_or((line, None), |(case, own)| (case, Some(own))))
        .collect();
    let expressions: Vec<_> = cases.iter().map(|(expression, _)| *expression).collect();
    let (mut request, home) = (tempfile::tempfile().unwrap(), tempfile::tempdir().unwrap());
    write!(request, "{}", json!({"values": sample(), "expressions": expressions})).unwrap();
    request.rewind().unwrap();
    let mut command = Command::new(python);
    command
        .args(["-c", include_str!("ansible.py")])
        .env("ANSIBLE_HOME", home.path())
        .env("LC_ALL", "C.UTF-8");
    let output = command.current_dir(&home).stdin(request).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let ansible: Value = serde_json::from_slice(&output.stdout).unwrap();

    let mut faults = Vec::new();
    for (position, (expression, own)) in cases.iter().enumerate() {
        let theirs = ansible["answers"][position].get(0).map_or(json!("fails"), |it| normal(&it.to_string()));
        let ours = rendered(format!("{{{{ ({expression}) | to_json }}}}"), sample());
        let answer = ours.as_deref().map_or(json!("fails"), normal);
        if own.map_or(answer != theirs, |own| answer != normal(own) || answer == theirs) {
            faults.push(format!(
                "{expression}\n  ours: {:?}\n  Ansible: {theirs}",
                ours.map_err(|it| it.to_string())
            ));
        }
    }
    for name in ansible["filters"].as_array().unwrap().iter().filter_map(Value::as_str) {
        let is_shared = rendered("{{ name is filter }}", json!({"name": name})).unwrap() == "true";
        let is_used = |expression: &&str| {
            let mut filters = expression.split("| ").skip(1).map(|rest| rest.trim_start_matches("map('"));
            filters.any(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next() == Some(name))
        };
        if is_shared && !expressions.iter().any(is_used) {
            faults.push(format!("no case compares `{name}`"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
