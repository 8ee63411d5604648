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
    shell.run("diff - --prune --set shop", &fewer).is(1, "unchanged unchanged removed");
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
        .says("belongs to the set");
    // kubectl gets as far as the tooling, so it has worked out the same parent.
    let refusal = shell.try_kubectl("apply -f - --prune --applyset shop", &config_map("a", ""));
    assert!(refusal.err.contains(r#"managed by tooling "kmanifest""#), "{refusal:?}");

    shell.kubectl("apply -f - --prune --applyset theirs", &config_map("b", ""));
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
