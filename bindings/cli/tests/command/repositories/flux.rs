use serde_json::json;

use super::{DEPLOYMENT, NONE, Tree};

const ENCRYPTED: &str = "ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]";
const QUIET: &str = "--silence unknown-kind";

fn flux(name: &str, path: &str, rest: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}}}\nspec:\n  \
         sourceRef: {{kind: GitRepository, name: flux-system}}\n  path: {path}\n{rest}"
    )
}

fn settings(replicas: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: settings}}\ndata: {{REPLICAS: '{replicas}'}}\n"
    )
}

fn web() -> String {
    format!("{}  replicas: ${{REPLICAS}}\n", DEPLOYMENT.replace("name: web", "name: ${APP:=web}"))
}

#[test]
fn each_cluster_fills_in_its_own_variables() {
    let reads =
        flux("apps", "./apps/web", "  postBuild:\n    substituteFrom: [{kind: ConfigMap, name: settings}]\n");
    let Some(tree) = Tree::new(&[
        ("apps/web/web.yaml", &web()),
        ("clusters/a/apps.yaml", &reads),
        ("clusters/a/settings.yaml", &settings("2")),
        ("clusters/b/apps.yaml", &reads),
        ("clusters/b/settings.yaml", &settings("-1")),
    ]) else {
        return;
    };
    let found = tree.diagnostics(&format!(". {QUIET}"));
    assert_eq!(tree.findings(&format!(". {QUIET}")), ["error out-of-range apps/web/web.yaml:15"]);
    assert_eq!(found[0]["source"], "apps/web via clusters/b/apps.yaml");
    assert_eq!(tree.findings(&format!(". {QUIET} --var REPLICAS=1")), NONE);
}

#[test]
fn a_flux_kustomization_that_is_built_asks_for_builds_of_its_own() {
    let child = "  targetNamespace: shop\n  components: [../../parts/scaler]\n  postBuild: {substitute: {APP: shop, REPLICAS: '1'}}\n";
    let patch = "  patches:\n  - target: {kind: Kustomization}\n    patch: |\n      - {op: replace, path: /spec/postBuild/substitute/APP, value: patched}\n";
    let Some(tree) = Tree::new(&[
        ("clusters/root.yaml", &flux("root", "./teams", patch)),
        ("teams/shop/kustomization.yaml", "resources: [ks.yaml]\n"),
        ("teams/shop/ks.yaml", &flux("web", "./apps/web", child)),
        ("apps/web/kustomization.yaml", "resources: [web.yaml]\n"),
        ("apps/web/web.yaml", &web()),
        (
            "parts/scaler/kustomization.yaml",
            "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [a.yaml]\n",
        ),
        ("parts/scaler/a.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: ${APP}-scaler\n"),
    ]) else {
        return;
    };
    let run = tree.run("validate . -o json");
    assert_eq!(run.column("name"), json!(["root", "web", "patched", "patched-scaler"]));
    assert_eq!((run.status, &run.column("namespace")[2]), (0, &json!("shop")));
}

#[test]
fn a_cluster_that_manages_itself_is_built_once() {
    let Some(tree) = Tree::new(&[
        ("clusters/a/flux-system/kustomization.yaml", "resources: [sync.yaml]\n"),
        ("clusters/a/flux-system/sync.yaml", &flux("flux-system", "./clusters/a", "")),
        ("clusters/a/web.yaml", DEPLOYMENT),
    ]) else {
        return;
    };
    assert_eq!(tree.run("validate . -o json").column("name"), json!(["flux-system", "web"]));
}

#[test]
fn an_unknown_value_is_unchecked_and_the_rest_is_checked() {
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: '${APP}'}\nspec:\n  type: ${TYPE}\n  ports: [{port: '${PORT}', nodePort: 30080}]\n";
    let Some(tree) = Tree::new(&[("web.yaml", &web()), ("service.yaml", service)]) else { return };
    let run = tree.run("validate .");
    assert!(
        run.status == 0 && run.err.contains("no known value: `APP`, `PORT`, `REPLICAS`, `TYPE`"),
        "{}{}",
        run.out,
        run.err
    );
    for (text, wanted) in [
        (web().replace("replicas:", "replica:"), "error unknown-field web.yaml:15"),
        (web().replace("${REPLICAS}", "${REPLICAS:=many}"), "error wrong-type web.yaml:15"),
        (web().replace("name: app", "name: App"), "error invalid-value web.yaml:13"),
        (
            web().replace(
                "metadata:\n  name",
                "metadata:\n  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}\n  name",
            ),
            "error invalid-value web.yaml:5",
        ),
    ] {
        tree.write("web.yaml", &text);
        assert_eq!(tree.findings("web.yaml")[0], wanted, "{text}");
    }
}

#[test]
fn variables_are_filled_in_as_flux_does() {
    let data = "a: ${N}\n  b: x${N}\n  c: $${N}\n  d: ${M:=${N}0}\n  e: ${M}\n  f: ${Q}\n  g: |\n    ${N}\n  ${N}h: $N ${a.b}\n";
    let Some(tree) = Tree::new(&[(
        "a.yaml",
        &format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  {data}"),
    )]) else {
        return;
    };
    let filled = tree.run("load a.yaml --var N=1 --var Q='2' -o json").json()[0]["data"].take();
    let wanted = json!({"a": 1, "b": "x1", "c": "${N}", "d": 10, "e": "${M}", "f": "2", "g": "1\n", "1h": "$N ${a.b}"});
    assert_eq!(filled, wanted);
}

#[test]
fn in_a_sops_file_all_but_the_encrypted_values_is_checked() {
    let secret = format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ndata:\n  a: {ENCRYPTED}\nsops: {{mac: '{ENCRYPTED}', version: 3.9.0}}\n"
    );
    let Some(tree) = Tree::new(&[("a.yaml", &secret)]) else { return };
    assert_eq!(tree.findings("."), ["note encrypted-value a.yaml:5"]);
    tree.write("a.yaml", format!("{}immutble: true\n", secret.replace("name: a", "name: A")));
    assert_eq!(tree.findings(".")[..2], ["error invalid-value a.yaml:3", "error unknown-field a.yaml:7"]);
    tree.write("a.yaml", secret.replace("Secret", ENCRYPTED).replace("v1", ENCRYPTED));
    let run = tree.run("validate . -o json");
    assert_eq!((run.status, run.column("status")), (0, json!(["skipped"])));
}

#[test]
fn flux_is_followed_across_the_named_folders_but_not_into_another_repository() {
    let source = |name: &str| {
        format!(
            "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {{name: {name}}}\nspec: {{url: 'https://git.example/a/{name}'}}\n"
        )
    };
    let own = flux("apps", "./apps", "  postBuild: {substitute: {REPLICAS: '-2'}}\n");
    let Some(tree) = Tree::new(&[
        ("apps/web.yaml", &web()),
        ("apps/old/web.yaml", &web()),
        (".sourceignore", "old/\n"),
        ("clusters/apps.yaml", &own),
        ("clusters/sources.yaml", &[source("flux-system"), source("theirs")].join("---\n")),
    ]) else {
        return;
    };
    let arguments = format!("apps clusters {QUIET},unresolved-variable");
    assert_eq!(tree.findings(&arguments), ["error out-of-range apps/web.yaml:15"]);
    tree.write("clusters/apps.yaml", own.replace("flux-system", "theirs"));
    assert_eq!(tree.findings(&format!("{arguments},duplicate-object")), NONE);
}

#[test]
fn a_variable_that_is_encrypted_does_not_take_its_default() {
    let secret = format!(
        "apiVersion: v1\nkind: Secret\nmetadata: {{name: settings}}\nstringData:\n  REPLICAS: {ENCRYPTED}\n"
    );
    let Some(tree) = Tree::new(&[
        ("apps/web.yaml", &web().replace("REPLICAS", "REPLICAS:=changeme")),
        (
            "apps.yaml",
            &flux("apps", "./apps", "  postBuild: {substituteFrom: [{kind: Secret, name: settings}]}\n"),
        ),
        ("settings.yaml", &secret),
    ]) else {
        return;
    };
    assert_eq!(tree.findings(&format!(". {QUIET}")), ["note unresolved-variable apps/web.yaml:15"]);
}

#[test]
fn a_patch_within_a_patch_is_found_at_its_line() {
    let patch = "  patches:\n  - target: {kind: Kustomization}\n    patch: |\n      apiVersion: kustomize.toolkit.fluxcd.io/v1\n      kind: Kustomization\n      \
        metadata: {name: _}\n      spec:\n        patches:\n        - patch: |\n            apiVersion: apps/v1\n            kind: Deployment\n            \
        metadata: {name: web}\n            spec:\n              pased: true\n";
    let Some(tree) = Tree::new(&[
        ("root.yaml", &flux("root", "./teams", patch)),
        ("teams/ks.yaml", &flux("web", "./apps", "")),
        ("apps/web.yaml", DEPLOYMENT),
    ]) else {
        return;
    };
    assert_eq!(tree.findings(&format!(". {QUIET}")), ["error unknown-field root.yaml:20"]);
}
