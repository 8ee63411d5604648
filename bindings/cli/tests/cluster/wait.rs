use std::io::{BufRead, BufReader};
use std::process::Child;

use serde_json::json;

use crate::shell::{Run, Shell, config_map, deployment};

/// Reads standard error until the command says that it waits.
pub(crate) fn until_waiting(child: &mut Child) {
    let mut lines = BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().starts_with("waiting for")));
}

fn pod_name(shell: &Shell) -> String {
    let pause = |_: &_| std::thread::sleep(std::time::Duration::from_millis(50));
    let mut names = (0..600)
        .inspect(pause)
        .filter_map(|_| Some(shell.live("pods")["items"][0]["metadata"]["name"].as_str()?.to_owned()));
    names.next().unwrap()
}

pub(crate) fn readiness_follows_the_status(shell: &Shell) {
    let input = deployment(1, "");
    shell.run("apply -", &input).is(0, "created");
    let status = format!("pods/{}/status", pod_name(shell));
    let waiting = json!({"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}});
    let container = json!({"name": "web", "image": "web:1", "imageID": "", "ready": false, "restartCount": 0, "state": waiting});
    shell.patch(&status, json!({"status": {"containerStatuses": [container]}}));
    shell
        .run("apply - --wait --timeout 1s", &input)
        .is(1, "failed")
        .says("error[timeout]")
        .says("ImagePullBackOff");

    let mut child = shell.start("wait deploy/web --timeout 60s -o json", "");
    until_waiting(&mut child);
    shell.patch(&status, json!({"status": {"phase": "Running", "containerStatuses": null, "conditions": [{"type": "Ready", "status": "True"}]}}));
    Run::of(child).is(0, "ready");
    shell.run("apply - --wait --timeout 1s", &deployment(1, "args: [new]")).is(1, "failed");
}

pub(crate) fn conditions_values_and_deletion(shell: &Shell) {
    let wait = |what: &str| shell.run(&format!("wait {what} --timeout 0s"), "");
    shell
        .run(
            "apply -",
            "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: a, image: a}]}}",
        )
        .is(0, "created");
    let condition =
        json!({"type": "Ready", "status": "False", "reason": "Broken", "message": "the disk is full"});
    shell.patch("pods/p/status", json!({"status": {"phase": "Failed", "conditions": [condition]}}));
    wait("pod/p --for condition=ready=false --reason Broken --message disk").is(0, "ready");
    wait("pod/p --for condition=Ready").is(1, "failed").says("error[timeout]").says("the disk is full");
    wait("pod/p --for condition=Done --stop-at Ready=False").is(1, "failed").says("error[wait-failed]");
    wait("pod/p --for phase=Running").is(1, "failed").says("error[wait-failed]");
    wait("pod/p").is(1, "failed").says("error[wait-failed]");
    wait(r#"pod/p --for jsonpath={.status.conditions[?(@.type=="Ready")].reason}=Broken"#).is(0, "ready");
    wait("pod/p --for jsonpath={.status.podIP}").is(1, "failed");
    wait("pod/p pod/q --for exists").is(1, "ready failed");

    let held = config_map("held, finalizers: [example.com/hold]", "");
    shell.run("apply -", &held).is(0, "created");
    shell.run("delete - --wait --timeout 300ms", &held).is(1, "failed").says("`example.com/hold`");
    let mut child = shell.start("wait cm/held --for delete -o json", "");
    until_waiting(&mut child);
    shell.patch("configmaps/held", json!({"metadata": {"finalizers": null}}));
    Run::of(child).is(0, "deleted");
}

pub(crate) fn a_job_that_its_ttl_removes(shell: &Shell) {
    let job = |name: &str, ending: &str| {
        let template = "{spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}";
        let spec = format!("{{ttlSecondsAfterFinished: 0, {ending}, template: {template}}}");
        format!("---\n{{apiVersion: batch/v1, kind: Job, metadata: {{name: {name}}}, spec: {spec}}}\n")
    };
    // The wait for the Jobs starts only once the gate is open, and by then they are gone.
    let gate = "---\n{apiVersion: v1, kind: Pod, metadata: {name: gate}, spec: {containers: [{name: a, image: a}]}}\n";
    let depends = format!("{{config.kubernetes.io/depends-on: /namespaces/{}/Pod/gate}}", shell.namespace);
    let input = [
        &job("good", "completions: 0"),
        &job("bad", "activeDeadlineSeconds: 1"),
        gate,
        &config_map(&format!("last, annotations: {depends}"), ""),
    ];
    let mut child = shell.start("apply - --wait --timeout 60s -o json", &input.concat());
    until_waiting(&mut child);
    shell.run("wait job/good job/bad --for delete --timeout 60s", "").is(0, "deleted deleted");
    shell.patch("pods/gate/status", json!({"status": {"phase": "Succeeded"}}));
    Run::of(child).is(1, "created failed created created").says("DeadlineExceeded");
}

pub(crate) fn a_timeout_says_why_no_pod_is_made(shell: &Shell) {
    shell.kubectl("label namespace NAMESPACE pod-security.kubernetes.io/enforce=restricted", "");
    shell.run("apply -", &deployment(1, "")).is(0, "created").says("warning[server-warning]");
    shell.run("wait deploy/web --for condition=ReplicaFailure", "").is(0, "ready");
    shell
        .run("apply - --wait --timeout 0s", &deployment(1, ""))
        .is(1, "failed")
        .says("ReplicaFailure")
        .says("violates PodSecurity");
}

pub(crate) fn a_selector_an_applied_status_and_another_user(shell: &Shell) {
    let pod = |name: &str, rest: &str| {
        format!(
            "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, labels: {{app: web}}}}, {rest}}}\n"
        )
    };
    let both = |rest: &str| pod("a", rest) + &pod("b", rest);
    let mut child =
        shell.start("wait pods -l app=web --at-least 2 --for jsonpath=.status.message=up -o json", "");
    until_waiting(&mut child);
    shell.run("apply -", &both("spec: {containers: [{name: a, image: a}]}")).is(0, "created created");
    shell.run("wait po --all --timeout 0s", "").is(1, "failed").says("error[timeout]");

    let status = both("status: {message: up}");
    let apply = "apply - --subresource status --as ann --as-group other --as-group kubelets";
    shell.run(apply, &status).is(1, "failed failed").says(r#"User "ann" cannot patch"#);
    shell.kubectl("create role status --verb patch --resource pods/status", "");
    shell.kubectl("create rolebinding status --role status --group kubelets", "");
    shell.run(apply, &status).is(0, "configured configured");
    Run::of(child).is(0, "ready ready");
    shell.run("apply - --subresource status", &status).is(0, "unchanged unchanged");

    shell.run("wait pods -l app=other --for delete", "").is(0, "");
    let mut child = shell.start("wait pods -l app=web --for delete -o json", "");
    until_waiting(&mut child);
    shell.kubectl("delete pods --all", "");
    Run::of(child).is(0, "deleted deleted");
    shell.text("wait pod/a -l app=web", "").says("exactly one kind");
}

pub(crate) fn an_empty_input_is_a_failure(shell: &Shell) {
    for command in ["wait", "delete"] {
        shell.run(&format!("{command} -"), "").is(1, "").says("error[no-objects]");
        shell.run(&format!("{command} - --allow-empty"), "").is(0, "");
    }
}

pub(crate) fn a_user_who_cannot_read_the_crd_still_waits_for_a_status(shell: &Shell) {
    let status = "{type: object, properties: {phase: {type: string}}}";
    let version = format!(
        "{{name: v1, served: true, storage: true, subresources: {{status: {{}}}}, \
         schema: {{openAPIV3Schema: {{type: object, properties: {{status: {status}}}}}}}}}"
    );
    let input = format!(
        "---\n{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: kilns.wait.example}}, \
         spec: {{group: wait.example, scope: Namespaced, names: {{kind: Kiln, plural: kilns}}, versions: [{version}]}}}}\n\
         ---\n{{apiVersion: wait.example/v1, kind: Kiln, metadata: {{name: a}}}}\n"
    );
    shell.run("apply -", &input).is(0, "created created");
    shell.kubectl("create role kilns --verb get,list,watch --resource kilns.wait.example", "");
    shell.kubectl("create rolebinding kilns --role kilns --user potter", "");
    let look = || shell.run("wait kiln/a --timeout 0s --as potter", "");
    // The server publishes the OpenAPI of a new CRD a moment later.
    let pause = |_: &_| std::thread::sleep(std::time::Duration::from_millis(100));
    assert!((0..100).inspect(pause).any(|_| look().err.contains("no controller has written its status")));
    shell.kubectl(r#"patch kiln a --subresource status --type merge -p {"status":{"phase":"Hot"}}"#, "");
    look().is(0, "ready");
}
