use std::io::BufReader;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use kmanifest_testkit::http_server::{Incoming, reply};
use kmanifest_testkit::tools;
use serde_json::json;

use super::{DEPLOYMENT, NONE, Tree};

const PATCH: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n";

fn overlays() -> Option<Tree> {
    Tree::new(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", DEPLOYMENT),
        (
            "prod/kustomization.yaml",
            "namePrefix: prod-\nresources: [../base]\npatches: [{path: scale.yaml}]\n",
        ),
        ("prod/scale.yaml", &format!("{PATCH}  replicas: 3\n")),
        ("staging/Kustomization", "nameSuffix: -staging\nresources: [../base]\n"),
    ])
}

#[test]
fn only_the_outermost_kustomizations_are_built() {
    let Some(tree) = overlays() else { return };
    let run = tree.run("validate . -o json");
    assert_eq!((run.status, run.column("name")), (0, json!(["prod-web", "web-staging"])));
    assert_eq!(
        (run.column("build"), run.column("file")),
        (json!(["prod", "staging"]), json!(["./base/web.yaml", "./base/web.yaml"]))
    );
    assert_eq!(tree.findings("."), NONE);
    assert_eq!(tree.run("validate prod -o json").column("file"), json!(["base/web.yaml"]));
    assert_eq!(tree.run("validate . --exclude prod -o json").column("name"), json!(["web-staging"]));
}

#[test]
fn a_fault_in_a_base_is_one_finding_that_names_every_overlay() {
    let Some(tree) = overlays() else { return };
    let text =
        format!("# The shop\r\n{}        imagePullPolcy: Always\r\n", DEPLOYMENT.replace('\n', "\r\n"));
    tree.write("base/web.yaml", format!("\u{FEFF}{text}"));
    assert_eq!(tree.findings("."), ["error unknown-field base/web.yaml:16"]);
    assert_eq!(tree.diagnostics(".")[0]["source"], "prod, staging");
    assert_eq!(tree.run("validate . -o json").column("status"), json!(["invalid", "invalid"]));
}

#[test]
fn a_finding_is_at_the_line_that_wrote_the_field() {
    let Some(tree) = overlays() else { return };
    tree.write(
        "parts/kustomization.yaml",
        "kind: Component\napiVersion: kustomize.config.k8s.io/v1alpha1\npatches: [{path: a.yaml}]\n",
    );
    tree.write("parts/a.yaml", format!("{PATCH}  pased: true\n"));
    tree.write(
        "prod/ops.yaml",
        "- op: add\n  path: /spec/template/spec/containers/0/env\n  value:\n  - name: A\n    valu: b\n",
    );
    tree.write("prod/sidecar.yaml", format!("{PATCH}  template:\n    spec:\n      containers:\n      - name: proxy\n        image: envoy\n        tty: maybe\n"));
    let inline = "patches:\n- patch: |\n    apiVersion: apps/v1\n    kind: Deployment\n    metadata: {name: web}\n    spec:\n      replica: 2\n";
    let pointer = "patches:\n- target: {kind: Deployment}\n  patch: |\n    - op: add\n      path: /spec/replica\n      value: 2\n";
    for (settings, wanted) in [
        ("patches: [{path: sidecar.yaml}]\n", "error wrong-type prod/sidecar.yaml:10"),
        ("patchesStrategicMerge: [sidecar.yaml]\n", "error wrong-type prod/sidecar.yaml:10"),
        ("patches: [{path: ops.yaml, target: {name: web}}]\n", "error unknown-field prod/ops.yaml:5"),
        (inline, "error unknown-field prod/kustomization.yaml:8"),
        (pointer, "error unknown-field prod/kustomization.yaml:6"),
        ("components: [../parts]\n", "error unknown-field parts/a.yaml:5"),
        ("namespace: Prod\n", "error invalid-value prod/kustomization.yaml:2"),
        ("namePrefix: Prod_\n", "error invalid-value prod/kustomization.yaml:2"),
        ("labels:\n- pairs:\n    team: a b\n", "error invalid-value prod/kustomization.yaml:4"),
        ("replicas:\n- name: web\n  count: -1\n", "error out-of-range prod/kustomization.yaml:4"),
        (
            "configMapGenerator:\n- name: a\n  literals:\n  - a=b\n  - c/d=e\n",
            "error invalid-value prod/kustomization.yaml:6",
        ),
    ] {
        tree.write("prod/kustomization.yaml", format!("resources: [../base]\n{settings}"));
        let globs = "--exclude scale.yaml --exclude sidecar.yaml --exclude ops.yaml";
        assert_eq!(tree.findings(&format!("prod {globs}")), [wanted], "{settings}");
    }
}

#[test]
fn a_patch_that_moves_an_item_or_mends_a_value_leaves_the_rest_in_the_base() {
    let Some(tree) = overlays() else { return };
    tree.write("base/web.yaml", format!("{DEPLOYMENT}        tty: maybe\n  replicas: many\n"));
    let sidecar =
        "  replicas: 2\n  template: {spec: {containers: [{name: proxy, image: envoy, tty: true}]}}\n";
    tree.write("prod/scale.yaml", format!("{PATCH}{sidecar}"));
    assert_eq!(tree.findings("prod"), ["error wrong-type base/web.yaml:15"]);
}

#[test]
fn a_build_failure_is_one_finding_at_its_file_and_shows_no_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {a: hunter2}\n";
    for (file, text, wanted) in [
        (
            "base/kustomization.yaml",
            "resources:\n- web.yaml\n- gone.yaml\n",
            "error build-failed base/kustomization.yaml:3",
        ),
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\nnamePrefx: a\n",
            "error unknown-field base/kustomization.yaml:2",
        ),
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\ncolour: red\n",
            "error build-failed base/kustomization.yaml:2",
        ),
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\nsecretGenerator: [{name: a, literals: [hunter2]}]\n",
            "error build-failed base/kustomization.yaml:1",
        ),
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\npatches:\n- patch: 'stringData: {a: hunter2}'\n",
            "error build-failed base/kustomization.yaml:3",
        ),
        ("base/web.yaml", "kind: Pod\nspec:\n\ta: b\n", "error syntax base/web.yaml:3"),
        (
            "base/web.yaml",
            &format!("{DEPLOYMENT}        image: nginx:2\n"),
            "error duplicate-key base/web.yaml:15",
        ),
        (
            "base/kustomization.yaml",
            "resources:\n- web.yaml\n- web.yaml/a/b.yaml\n",
            "error build-failed base/kustomization.yaml:3",
        ),
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\nimages:\n- name: nginx\n  newTag: 1.25\n",
            "error build-failed base/kustomization.yaml:4",
        ),
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\npatches:\n- target: {name: web}\n  patch: '- {op: add, path: /a/b, value: hunter2}'\n",
            "error build-failed base/kustomization.yaml:4",
        ),
        ("prod/scale.yaml", secret, "error build-failed prod/scale.yaml:3"),
    ] {
        let Some(tree) = overlays() else { return };
        tree.write(file, text);
        assert_eq!(tree.findings(". --silence duplicate-key"), [wanted], "{text}");
        let run = tree.run("validate .");
        assert!(
            run.status == 1 && !(run.out.clone() + &run.err).contains("hunter2"),
            "{}{}",
            run.out,
            run.err
        );
    }
}

#[test]
fn the_source_of_a_secret_is_not_shown() {
    let Some(tree) = Tree::new(&[
        (
            "kustomization.yaml",
            "resources: [a.yaml]\npatches: [{path: b.yaml, target: {kind: Secret, name: a}}]\nsecretGenerator:\n- {name: Bad_, literals: [pin=4711]}\n",
        ),
        ("a.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"),
        ("b.yaml", "- {op: add, path: /data, value: {pin: '47!1'}}\n"),
    ]) else {
        return;
    };
    assert_eq!(
        tree.findings("."),
        ["error invalid-base64 b.yaml:1", "error invalid-value kustomization.yaml:4"]
    );
    let printed = tree.run("validate .").out;
    assert!(!printed.contains("4711") && !printed.contains("47!1"), "{printed}");
}

#[test]
fn nothing_is_fetched_unless_that_is_allowed() {
    let Some(tree) = overlays() else { return };
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&requests);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/a.yaml", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            counter.fetch_add(1, Ordering::SeqCst);
            Incoming::read(&mut BufReader::new(&stream));
            let _ = reply(&mut stream, 200, &[], "apiVersion: v1\nkind: Namespace\nmetadata: {name: far}\n");
        }
    });
    tree.write("base/web.yaml", format!("{DEPLOYMENT}        tty: maybe\n"));
    tree.write(
        "base/patcher.yaml",
        format!("apiVersion: builtin\nkind: PatchTransformer\nmetadata: {{name: a}}\npath: {url}\n"),
    );
    for (settings, place) in [
        ("transformers: [patcher.yaml]".to_owned(), "patcher.yaml:4"),
        (format!("Bases: [{url}]"), "kustomization.yaml:2"),
        (format!("patches: [{{path: '{url}'}}]"), "kustomization.yaml:2"),
        (format!("configMapGenerator: [{{name: a, files: ['a={url}']}}]"), "kustomization.yaml:2"),
        (format!("bases: [{url}]"), "kustomization.yaml:2"),
    ] {
        tree.write("base/kustomization.yaml", format!("resources: [web.yaml]\n{settings}\n"));
        let wanted = ["error wrong-type base/web.yaml:15".to_owned(), format!("note not-built base/{place}")];
        assert_eq!(tree.findings(". --exclude patcher.yaml"), wanted, "{settings}");
    }
    assert_eq!(requests.load(Ordering::SeqCst), 0);
    assert_eq!(
        tree.run("validate staging --allow-remote-bases -o json").column("name"),
        json!(["far", "web-staging"])
    );
}

#[test]
fn a_plugin_and_an_ignored_file_are_notes() {
    let Some(tree) = overlays() else { return };
    tree.write(
        "base/kustomization.yaml",
        "resources: [web.yaml]\ngenerators: [ksops.yaml]\nsecretGenerator:\n- {name: a, envs: [.env]}\n",
    );
    tree.write("base/ksops.yaml", "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: a}\n");
    tree.write(".gitignore", ".env\n");
    assert_eq!(
        tree.findings("."),
        ["note not-built base/kustomization.yaml:2", "note not-built base/kustomization.yaml:4"]
    );
}

#[test]
fn kubectl_stands_in_and_with_neither_program_the_sources_are_checked() {
    let (Some(mut tree), Some(kubectl)) = (overlays(), tools::or_skip(tools::kubernetes("kubectl"))) else {
        return;
    };
    // The overlay adds the image.
    tree.write(
        "base/web.yaml",
        DEPLOYMENT.replace("image: nginx:1", "tty: maybe") + "      subdomain: $(DOMAIN)\n",
    );
    tree.write(
        "prod/scale.yaml",
        format!("{PATCH}  template: {{spec: {{containers: [{{name: app, image: a}}]}}}}\ngone:\n"),
    );
    tree.path = kubectl.parent().unwrap().display().to_string();
    assert_eq!(tree.run("validate prod -o json").column("name"), json!(["prod-web"]));
    tree.path = tree.folder.path().display().to_string();
    assert_eq!(tree.findings("prod"), ["error wrong-type base/web.yaml:14", "note not-built :0"]);
    assert_eq!(tree.findings(".").iter().filter(|it| it.contains("not-built")).count(), 1);
    tree.write("prod/scale.yaml", format!("{PATCH}  replica: 3\n"));
    assert_eq!(tree.findings("prod")[0], "error unknown-field prod/scale.yaml:5");
}

#[test]
fn a_patch_that_is_named_or_switched_off_is_no_whole_object() {
    let Some(tree) = overlays() else { return };
    assert_eq!(tree.findings("prod/scale.yaml"), NONE);
    tree.write("prod/kustomization.yaml", "resources: [../base]\n# patches: [{path: scale.yaml}]\n");
    assert_eq!(tree.findings("."), NONE);
    tree.write("prod/scale.yaml", format!("{PATCH}  replica: 3\n"));
    assert_eq!(tree.findings("."), ["warning unknown-field prod/scale.yaml:5"]);
    tree.write("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: scale.yaml}]\n");
    assert_eq!(tree.findings("prod/scale.yaml"), ["error unknown-field prod/scale.yaml:5"]);
}

#[test]
fn each_build_is_a_cluster_of_its_own_but_knows_every_kind() {
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}\n";
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: default, labels: {pod-security.kubernetes.io/enforce: restricted}}\n";
    let Some(tree) = overlays() else { return };
    tree.write("base/kustomization.yaml", "resources: [web.yaml, service.yaml]\n");
    tree.write("base/service.yaml", service);
    assert_eq!(tree.findings("."), NONE);
    tree.write("prod/namespace.yaml", namespace);
    tree.write(
        "prod/kustomization.yaml",
        "resources: [../base, namespace.yaml]\npatches: [{path: scale.yaml}]\n",
    );
    assert_eq!(tree.run("validate . -o json").json()["summary"]["invalid"], 1);
}

#[test]
fn a_comment_in_a_base_waives_its_fault_in_every_overlay() {
    let Some(tree) = overlays() else { return };
    let waiver = "# kmanifest: waive unknown-field: our own tool removes it";
    tree.write("base/web.yaml", format!("{DEPLOYMENT}        colour: red {waiver}\n"));
    assert_eq!((tree.run("validate .").status, tree.findings(".")), (0, vec!["note waived :0".to_owned()]));
    tree.write("base/web.yaml", format!("{DEPLOYMENT}        tty: true {waiver}\n"));
    assert_eq!(tree.findings("."), ["warning unused-waiver base/web.yaml:15"]);
}

#[test]
fn a_reference_is_checked_within_each_build() {
    let Some(tree) = overlays() else { return };
    tree.write(
        "base/web.yaml",
        format!("{DEPLOYMENT}        envFrom: [{{configMapRef: {{name: prices}}}}]\n"),
    );
    tree.write(
        "staging/Kustomization",
        "resources: [../base]\nconfigMapGenerator: [{name: prices, literals: [a=b]}]\n",
    );
    assert_eq!(tree.findings("."), ["warning missing-object base/web.yaml:15"]);
    assert_eq!(tree.diagnostics(".")[0]["source"], "prod");
}
