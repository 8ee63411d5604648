use serde_json::json;

use crate::shell::{Shell, config_map, deployment};

const WEB: &str = "apps/v1/deployments/web";
const CONTAINER: &str = "/spec/template/spec/containers/0";

pub(crate) fn creates_changes_and_leaves_alone(shell: &Shell) {
    let (first, second) = (
        config_map("a", "k: one, gone: x") + &deployment(0, ""),
        config_map("a", "k: two") + &deployment(0, ""),
    );
    shell.run("diff -", &first).is(1, "missing missing");
    shell.run("apply - --dry-run", &first).is(0, "created created");
    shell.run("get -", &first).is(1, "absent absent");
    shell.run("apply -", &first).is(0, "created created");
    shell.run("apply -", &first).is(0, "unchanged unchanged");
    shell.run("diff -", &first).is(0, "unchanged unchanged");

    let changes = shell.run("diff -", &second).is(1, "changed unchanged").rows()[0]["changes"].clone();
    let found: Vec<_> =
        changes.as_array().unwrap().iter().map(|it| json!([it["path"], it["live"], it["desired"]])).collect();
    assert_eq!(json!(found), json!([["data.k", "one", "two"], ["data.gone", "x", null]]));
    shell.run("apply -", &second).is(0, "configured unchanged");
    assert_eq!(shell.run("get cm a", "").is(0, "found").rows()[0]["object"]["data"], json!({"k": "two"}));
    shell.run("get deploy -l app=none", "").is(0, "");
    shell.run("delete - --wait", &second).is(0, "deleted deleted");
    shell.run("delete - --object cm/b", &second).is(0, "absent absent absent");
}

pub(crate) fn a_failure_stops_only_its_dependents(shell: &Shell) {
    let after = |name: &str, other: &str| {
        let annotation = format!(
            "annotations: {{config.kubernetes.io/depends-on: /namespaces/{}/ConfigMap/{other}}}",
            shell.namespace
        );
        config_map(&format!("{name}, {annotation}"), "")
    };
    let unknown = "---\n{apiVersion: example.com/v1, kind: Nothing, metadata: {name: a}}\n";
    let input = [
        &after("late", "bad"),
        &config_map("bad", "k: 1"),
        &config_map("good", ""),
        &after("loop", "loop"),
        unknown,
        "---\n[\n",
    ];
    let rows =
        shell.run("apply -", &input.concat()).is(1, "failed failed created failed failed failed").rows();
    let causes: Vec<_> = rows.iter().map(|row| &row["diagnostics"][0]["code"]).collect();
    assert_eq!(
        json!(causes),
        json!(["dependency-failed", "wrong-type", null, "invalid-dependency", "unknown-kind", "syntax"])
    );
    assert_eq!(rows[1]["diagnostics"][0]["line"], 10);
    assert!(shell.live("configmaps/late").is_null());
}

pub(crate) fn a_conflict_names_its_field_and_manager(shell: &Shell) {
    let input = config_map("a", "k: ours");
    shell.run("apply -", &input).is(0, "created");
    shell.patch("configmaps/a", json!({"data": {"k": "theirs"}}));
    let diff = shell.run("diff -", &input).is(2, "failed").says("field-conflict");
    assert_eq!(diff.rows()[0]["changes"][0]["manager"], "other");
    shell.run("apply -", &input).is(1, "failed").says(r#"conflict with \"other\""#).says(".data.k");
    shell.run("apply - --force-conflicts", &input).is(0, "configured");
}

pub(crate) fn an_ignored_field_is_left_to_its_other_writer(shell: &Shell) {
    for mode in ["", " --client-side"] {
        let flags = format!("- --ignore spec.replicas --ignore spec.template.spec.containers[*].image{mode}");
        shell.run(&format!("apply {flags}"), &deployment(2, "")).is(0, "created");
        shell.kubectl("set image deployment/web web=web:2", "");
        let changed = deployment(3, "args: [a]");
        shell.run(&format!("diff {flags}"), &deployment(3, "")).is(0, "unchanged");
        shell.run(&format!("apply {flags}"), &changed).is(0, "configured");
        shell.run(&format!("apply {flags}"), &changed.replace("  replicas: 3\n", "")).is(0, "unchanged");
        let live = shell.live(WEB);
        let container = live.pointer(CONTAINER).unwrap();
        assert_eq!(
            json!([live["spec"]["replicas"], container["image"], container["args"]]),
            json!([2, "web:2", ["a"]])
        );
        shell.run("delete - --wait", &changed).is(0, "deleted");
    }
}

pub(crate) fn an_immutable_field_is_an_error_unless_recreating(shell: &Shell) {
    let frozen = |data| config_map("a", data) + "immutable: true\n";
    let uid = || shell.live("configmaps/a")["metadata"]["uid"].clone();
    shell.run("apply -", &frozen("k: one")).is(0, "created");
    let first = uid();
    shell.run("apply -", &frozen("k: two")).is(1, "failed").says("error[immutable]");
    shell.run("apply - --recreate always", &frozen("k: 2")).is(1, "failed");
    shell.run("apply - --recreate immutable --dry-run", &frozen("k: two")).is(0, "configured");
    shell.run("apply - --recreate immutable", &frozen("k: one")).is(0, "unchanged");
    assert_eq!(uid(), first);
    shell.run("apply - --recreate immutable", &frozen("k: two")).is(0, "configured").says("recreated");
    let second = uid();
    assert_ne!(second, first);

    shell.run("apply - --apply-only", &frozen("k: two")).is(0, "configured");
    shell.run("apply - --recreate always", &frozen("k: three")).is(1, "failed");
    shell.run("delete -", &frozen("")).is(0, "kept");
    assert_eq!(uid(), second);
}

pub(crate) fn a_secret_loses_a_dropped_key_and_is_never_shown(shell: &Shell) {
    let secret = |values: &str| {
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\nstringData: {{{values}}}\n")
    };
    for mode in ["", " --client-side"] {
        let runs = [
            shell
                .run(&format!("apply -{mode}"), &secret("keep: otter-one, drop: otter-two"))
                .is(0, "created"),
            shell.run(&format!("diff -{mode}"), &secret("keep: otter-three")).is(1, "changed"),
            shell
                .run(&format!("apply - --no-validate{mode}"), &secret("keep: otter-four, pin: 990417"))
                .is(1, "failed"),
            shell.run(&format!("apply -{mode}"), &secret("keep: otter-one")).is(0, "configured"),
        ];
        let shown = format!("{runs:?}");
        assert!(["otter-", "b3R0ZXIt", "990417"].iter().all(|secret| !shown.contains(secret)), "{shown}");
        assert_eq!(shell.live("secrets/s")["data"], json!({"keep": "b3R0ZXItb25l"}));
        shell.run("delete -", &secret("")).is(0, "deleted");
    }
}

pub(crate) fn directives_are_carried_out_once(shell: &Shell) {
    let names = || {
        let variables = shell.live(WEB).pointer(CONTAINER).unwrap()["env"].clone();
        variables
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let input = deployment(0, "env: [{name: OURS, value: a}, {name: OLD, $patch: delete}]");
    shell.run("apply -", &input).is(0, "created");
    shell.kubectl("set env deployment/web OLD=1 THEIRS=2", "");
    shell.run("diff -", &input).is(1, "changed");
    shell.run("apply -", &input).is(0, "configured");
    assert_eq!(names(), "OURS THEIRS");
    shell.run("apply -", &input).is(0, "unchanged");
    shell.run("apply -", &input.replace("value: a", "value: b")).is(0, "configured");
    shell.run("apply -", &deployment(0, "env: [{name: OURS, value: c}]")).is(0, "configured");
}

pub(crate) fn objects_are_taken_over_from_kubectl_and_by_it(shell: &Shell) {
    let data = || shell.live("configmaps/a")["data"].clone();
    let both = |data, container| config_map("a", data) + &deployment(0, container);
    shell.kubectl("apply -f -", &both("k: '<1>', first: x", "args: [a]"));
    let version = shell.live("configmaps/a")["metadata"]["resourceVersion"].clone();
    shell.run("apply - --client-side", &both("k: '<1>', first: x", "args: [a]")).is(0, "unchanged unchanged");
    assert_eq!(shell.live("configmaps/a")["metadata"]["resourceVersion"], version);

    shell.run("apply - --client-side", &both("k: '2', second: x", "")).is(0, "configured configured");
    assert_eq!(data(), json!({"k": "2", "second": "x"}));
    shell.kubectl("apply -f -", &both("k: '2', second: x", "")).says("configmap/a unchanged");
    assert_eq!(shell.kubectl("apply -f -", &both("k: '3', third: x", "args: [b]")).err, "");
    assert_eq!(data(), json!({"k": "3", "third": "x"}));

    shell.run("diff -", &both("k: '4'", "args: [b]")).is(1, "changed unchanged");
    shell.run("apply -", &both("k: '4'", "")).is(0, "configured configured");
    assert_eq!(data(), json!({"k": "4"}));
    assert!(shell.live(WEB).pointer(CONTAINER).unwrap()["args"].is_null());
    shell.run("apply -", &both("k: '4'", "")).is(0, "unchanged unchanged");
    shell.kubectl("apply -f -", &both("k: '5'", ""));
    assert_eq!(data(), json!({"k": "5"}));
}

pub(crate) fn a_part_of_an_object_is_not_refused(shell: &Shell) {
    let part = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {team: a}}}";
    shell.run("apply - --field-manager labeller", part).is(1, "failed").says("`selector` is required");
    shell.run("apply -", &deployment(0, "")).is(0, "created");
    shell.run("apply - --field-manager labeller", part).is(0, "configured");
}

pub(crate) fn a_preview_shows_what_kubectl_leaves_behind(shell: &Shell) {
    shell.kubectl("apply -f -", &config_map("a", "kept: x, dropped: x"));
    let fewer = config_map("a", "kept: x");
    shell.run("diff -", &fewer).is(1, "changed").says("data.dropped");
    shell.text("apply - --dry-run", &fewer).says("configured").says("data.dropped");
    shell.run("apply -", &fewer).is(0, "configured");
    shell.patch("configmaps/a", json!({"data": {"theirs": "x"}}));
    shell.run("diff -", &fewer).is(0, "unchanged");
    shell.run("diff - --additions", &fewer).is(1, "changed").says("data.theirs");
    shell.run("diff -", &(fewer + &config_map("Not_a_name", ""))).is(2, "unchanged failed");
    shell.run("diff -", "").is(2, "");
    shell.run("apply -", "").is(1, "").says("--allow-empty");
    shell.run("apply - --allow-empty", "").is(0, "");
}

pub(crate) fn a_client_side_secret_keeps_its_keys_beside_kubectl(shell: &Shell) {
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {ours: x}}";
    shell.run("apply - --client-side", secret).is(0, "created");
    shell.patch("secrets/s", json!({"data": {"theirs": "eQ=="}}));
    shell.kubectl("apply -f -", secret);
    shell.run("apply - --client-side", secret).is(0, "unchanged");
    assert_eq!(shell.live("secrets/s")["data"], json!({"ours": "eA==", "theirs": "eQ=="}));
}

pub(crate) fn a_recreation_can_leave_the_pods(shell: &Shell) {
    let input = |service: &str| {
        let with_service = format!("spec:\n  serviceName: {service}\n");
        deployment(1, "").replace("Deployment", "StatefulSet").replacen("spec:\n", &with_service, 1)
    };
    shell.run("apply -", &input("a")).is(0, "created");
    shell.run("wait pod/web-0 --for exists", "").is(0, "ready");
    let uid = |name| shell.live(name)["metadata"]["uid"].clone();
    let before = ["apps/v1/statefulsets/web", "pods/web-0"].map(uid);
    shell
        .run("diff - --recreate immutable --cascade orphan", &input("b"))
        .is(1, "changed")
        .says("spec.serviceName");
    shell.run("apply - --recreate immutable --cascade orphan", &input("b")).is(0, "configured");
    assert!(uid("apps/v1/statefulsets/web") != before[0] && uid("pods/web-0") == before[1]);
}
