//! Manifests from outside the repository.

use std::fs;

use kmanifest_testkit::recorded;
use serde_json::{Value, json};

use crate::shell::{Run, Shell};

pub(crate) fn the_faults_of_other_tools(shell: &Shell) {
    let Some(folder) = recorded::path("cases") else { return };
    let case = |name: &str| {
        fs::read_to_string(folder.join(format!("{name}.yaml"))).unwrap().replace("namespace: rep-cases", "")
    };
    let run = |command: &str, name: &str| shell.run(command, &case(name));

    run("apply -", "apply-stringdata-removed-key.before").is(0, "created");
    run("apply -", "apply-stringdata-removed-key").is(0, "configured");
    assert_eq!(shell.live("secrets/shrink")["data"], json!({"keep": "YQ=="}));
    run("apply - --client-side", "apply-annotation-limit").is(1, "failed").says("262144");
    run("apply -", "apply-annotation-limit").is(0, "created");
    run("apply -", "apply-immutable.before").is(0, "created");
    run("apply -", "apply-immutable").is(1, "failed").says("error[immutable]");
    run("apply - --recreate immutable", "apply-immutable").is(0, "configured");

    run("apply -", "drift-ignore-image").is(0, "created");
    shell.kubectl("set image deployment/ignore-image main=other:2", "");
    run("apply - --ignore spec.template.spec.containers[name=main].image", "drift-ignore-image")
        .is(0, "unchanged");
    assert_eq!(
        shell.live("apps/v1/deployments/ignore-image")["spec"]["template"]["spec"]["containers"][0]["image"],
        "other:2"
    );

    run("apply - --wait --timeout 30s", "wait-daemonset-no-nodes").is(0, "created");
    run("apply - --wait --timeout 1s", "wait-statefulset").is(1, "failed");
    run("apply -", "wait-finalizer").is(0, "created");
    run("delete - --wait --timeout 300ms", "wait-finalizer").is(1, "failed");
    // A controller would soon catch up with the generation, so this one is judged as it was recorded.
    let stale: Value =
        serde_json::from_slice(&fs::read(folder.join("wait-stale-generation.live.json")).unwrap()).unwrap();
    assert_eq!(
        kmanifest::readiness::readiness(&stale, Default::default()).state,
        kmanifest::readiness::State::InProgress
    );

    let echo = run("apply - --no-validate", "redact-error-echo").is(1, "failed");
    assert!(!format!("{echo:?}").contains("marmot") && !format!("{echo:?}").contains("4471"), "{echo:?}");
}

pub(crate) fn kube_prometheus(shell: &Shell) {
    let [manifests, crds] =
        ["manifests/kube-prometheus", "crds"].map(|name| recorded::path(name).unwrap().display().to_string());
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: monitoring}}";
    let run = |command: &str| shell.run(&format!("{command} {manifests} - {crds}"), namespace);
    let all_are = |run: Run, status: &str| {
        let others: Vec<_> = run.rows().into_iter().filter(|row| row["status"] != status).collect();
        assert!(
            run.status == Some(0) && others.is_empty() && run.rows().len() > 80,
            "{others:#?}{}",
            run.err
        );
    };
    // The status is the controllers' to change.
    let ours = || -> Vec<Value> {
        let rows = run("get --show-managed-fields").rows();
        let entries =
            |row: &Value| row["object"]["metadata"]["managedFields"].as_array().cloned().unwrap_or_default();
        let own = |row: &Value| entries(row).into_iter().find(|entry| entry["manager"] == "kmanifest");
        rows.iter()
            .map(|row| json!([row["name"], row["object"]["metadata"]["generation"], own(row)]))
            .collect()
    };
    all_are(run("apply --dry-run"), "created");
    all_are(run("apply"), "created");
    let before = ours();
    // The time of a manager's last change has whole seconds.
    std::thread::sleep(std::time::Duration::from_secs(1));
    all_are(run("apply"), "unchanged");
    let changed: Vec<_> = ours().into_iter().zip(before).filter(|(after, before)| after != before).collect();
    assert!(changed.is_empty(), "{changed:#?}");
    all_are(run("diff"), "unchanged");
}
