use std::fs;

use serde_json::json;

use crate::shell::{Shell, config_map};

const PRUNE: &str = "apply - --prune --set shop";

pub(crate) fn only_members_that_left_are_deleted(shell: &Shell) {
    let other = format!("{}-other", shell.namespace);
    let namespace = format!("---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: {other}}}}}\n");
    let account =
        format!("---\n{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: a, namespace: {other}}}}}\n");
    let kept = config_map("kept, annotations: {cli-utils.sigs.k8s.io/on-remove: keep}", "");
    let stays = config_map("stays", "");
    shell.run("apply -", &config_map("stranger", "")).is(0, "created");
    shell
        .run(PRUNE, &[&*account, &namespace, &kept, &stays, &config_map("goes", "")].concat())
        .is(0, "created created created created created");
    let record = |key: &str| {
        shell.live("secrets/shop")["metadata"]["annotations"][format!("applyset.kubernetes.io/{key}")].clone()
    };
    assert_eq!(
        json!([record("contains-group-kinds"), record("additional-namespaces")]),
        json!(["ConfigMap,Namespace,ServiceAccount", other])
    );

    let fewer = stays.clone() + &account;
    shell.run("diff - --prune --set shop", &fewer).is(1, "unchanged unchanged removed kept kept");
    shell.run(&format!("{PRUNE} --dry-run"), &fewer).is(0, "unchanged unchanged pruned kept kept");
    assert!(!shell.live("configmaps/goes").is_null());
    shell.run(PRUNE, &fewer).is(0, "unchanged unchanged pruned kept kept").says("still has objects in it");
    shell.run(PRUNE, &stays).is(0, "unchanged pruned kept pruned");
    let exists = |name| !shell.live(&format!("configmaps/{name}")).is_null();
    assert_eq!(["stranger", "kept", "stays", "goes"].map(exists), [true, true, true, false]);
    assert_eq!(
        json!([record("contains-group-kinds"), record("additional-namespaces")]),
        json!(["ConfigMap", ""])
    );
}

pub(crate) fn nothing_is_pruned_after_a_failure_or_for_no_input(shell: &Shell) {
    shell.run(PRUNE, &config_map("a", "")).is(0, "created");
    shell.run(PRUNE, "# nothing\n").is(1, "").says("holds no objects");
    shell.run(PRUNE, &(config_map("b", "") + "---\n[")).is(1, "created failed").says("nothing was pruned");
    shell.run(PRUNE, &config_map("b", "k: 1")).is(1, "failed").says("nothing was pruned");
    assert_eq!(shell.run("apply - absent.yaml --prune --set shop", &config_map("b", "")).status, Some(2));
    assert!(!shell.live("configmaps/a").is_null());
}

pub(crate) fn other_sets_and_tools_are_left_alone(shell: &Shell) {
    shell.run(PRUNE, &config_map("a", "")).is(0, "created");
    shell
        .run("apply - --prune --set configmap/second", &config_map("a", ""))
        .is(1, "failed")
        .says("belongs to the ApplySet");
    // kubectl gets as far as the tooling, so it has worked out the same parent.
    let refusal = shell.try_kubectl("apply -f - --prune --applyset shop -n NAMESPACE", &config_map("a", ""));
    assert!(refusal.err.contains(r#"managed by tooling "kmanifest""#), "{refusal:?}");

    shell.kubectl("apply -f - --prune --applyset theirs -n NAMESPACE", &config_map("b", ""));
    assert_eq!(
        shell.run("apply - --prune --set theirs", &config_map("c", "")).says("managed by `kubectl`").status,
        Some(2)
    );
    // With only the tool's name changed, we take kubectl's ID and find its members.
    shell.patch(
        "secrets/theirs",
        json!({"metadata": {"annotations": {"applyset.kubernetes.io/tooling": "kmanifest/v0"}}}),
    );
    shell.run("apply - --prune --set theirs", &config_map("c", "")).is(0, "created pruned");
}

pub(crate) fn a_folder_that_was_not_read_whole_prunes_nothing(shell: &Shell) {
    let folder = tempfile::tempdir().unwrap();
    let (file, prune) =
        (|name| folder.path().join(name), format!("apply {} --prune --set shop", folder.path().display()));
    fs::write(file("web.yaml"), config_map("web", "")).unwrap();
    fs::write(file("db.yaml"), config_map("db", "")).unwrap();
    shell.run(&prune, "").is(0, "created created");
    for damaged in ["", "<html>Not Found</html>"] {
        fs::write(file("db.yaml"), damaged).unwrap();
        shell.run(&prune, "").is(1, "unchanged").says("db.yaml").says("--exclude");
        shell.run(&prune.replacen("apply", "diff", 1), "").is(2, "unchanged");
    }
    fs::remove_file(file("db.yaml")).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(file("moved"), file("db")).unwrap();
        shell.run(&prune, "").is(1, "unchanged").says("nothing was pruned");
    }
    assert!(!shell.live("configmaps/db").is_null());
    fs::write(file("values.yaml"), "replicas: 2").unwrap();
    shell.run(&format!("{prune} --exclude values.yaml --exclude db"), "").is(0, "unchanged pruned");
}

pub(crate) fn an_object_under_two_groups_is_not_its_own_leftover(shell: &Shell) {
    let (namespace, common) = (
        &shell.namespace,
        "kind: Event, metadata: {name: e}, type: Normal, reason: r, action: a, \
        eventTime: '2030-01-01T00:00:00.000000Z', reportingInstance: i",
    );
    let about = format!("{{kind: Pod, namespace: {namespace}, name: p}}");
    let core =
        format!("{{apiVersion: v1, {common}, reportingComponent: example.com/c, involvedObject: {about}}}");
    let newer = format!(
        "{{apiVersion: events.k8s.io/v1, {common}, reportingController: example.com/c, regarding: {about}}}"
    );
    shell.run(PRUNE, &core).is(0, "created");
    shell.run(PRUNE, &newer).is(0, "unchanged");
    assert!(!shell.live("events/e").is_null());
}

pub(crate) fn a_namespace_that_cannot_be_listed_stays(shell: &Shell) {
    let name = format!("{}-closed", shell.namespace);
    let namespace = format!("---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}}}}}\n");
    shell.run(PRUNE, &(namespace + &config_map("stays", ""))).is(0, "created created");
    shell.kubectl("create serviceaccount deployer", "");
    shell.kubectl("create clusterrole NAMESPACE --verb * --resource namespaces,configmaps,secrets", "");
    shell.kubectl(
        "create clusterrolebinding NAMESPACE --clusterrole NAMESPACE --serviceaccount NAMESPACE:deployer",
        "",
    );
    let token = shell.kubectl("create token deployer", "").out;
    shell.kubectl(&format!("config set-credentials admin --token {}", token.trim()), "");
    shell.run(PRUNE, &config_map("stays", "")).is(0, "unchanged kept").says("cannot be listed");
    shell.run(&format!("delete --object namespace/{name}"), "").is(1, "failed").says("cannot be checked");
}

pub(crate) fn looking_into_a_namespace_brings_no_warning(shell: &Shell) {
    let namespace =
        format!("---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: {}-empty}}}}\n", shell.namespace);
    shell.run(PRUNE, &(namespace + &config_map("stays", ""))).is(0, "created created");
    shell.run(&format!("{PRUNE} --warnings-as-errors"), &config_map("stays", "")).is(0, "unchanged pruned");
}

pub(crate) fn an_overdrawn_quota_stops_a_recreation(shell: &Shell) {
    shell.run("apply -", &config_map("a", "")).is(0, "created");
    shell.kubectl("create quota few --hard count/configmaps=1", "");
    for (used, status, row) in [(2, 1, "failed"), (1, 0, "configured")] {
        let usage =
            format!(r#"{{"hard":{{"count/configmaps":"1"}},"used":{{"count/configmaps":"{used}"}}}}"#);
        shell.kubectl(
            &format!(r#"patch quota few --subresource status --type merge -p {{"status":{usage}}}"#),
            "",
        );
        std::thread::sleep(std::time::Duration::from_millis(500));
        shell.run("apply - --recreate always --dry-run", &config_map("a", "")).is(status, row);
    }
}

pub(crate) fn a_namespace_flag_must_fit_the_manifests(shell: &Shell) {
    let elsewhere = config_map("a", "") + &config_map("b, namespace: kube-public", "");
    for command in ["apply", "delete", "diff"] {
        let run =
            shell.text(&format!("{command} - -n NAMESPACE"), &elsewhere).says("error[namespace-mismatch]");
        assert_eq!(run.status, Some(2));
    }
    assert!(shell.live("configmaps/a").is_null());
    shell.run("apply - --set kube-public/secret/spread", &elsewhere).is(0, "created created");
    shell.kubectl("get secret spread -n kube-public", "");
}

pub(crate) fn a_preview_says_what_would_happen(shell: &Shell) {
    let kept = config_map("kept, annotations: {helm.sh/resource-policy: keep}", "");
    shell.run(PRUNE, &(config_map("a", "") + &config_map("b", "") + &kept)).is(0, "created created created");
    shell
        .text(&PRUNE.replacen("apply", "diff", 1), &config_map("a", ""))
        .says("it would not be pruned, because it has the keep mark `helm.sh/resource-policy`")
        .says("1 to prune, 1 to keep");
}
