//! With the real Helm, Kustomize and pre-commit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use kmanifest_testkit::{repository, tools};
use serde_json::json;
use tempfile::TempDir;

use crate::{Run, finish, piped, run};

const CONFIG_MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: prices\ndata:\n  pear: ";

fn installed(program: &str, package: &str) -> Option<PathBuf> {
    tools::or_skip(tools::conda(program, &[package])).map(|prefix| prefix.join("bin").join(program))
}

fn call(program: impl AsRef<Path>, words: &str, folder: &TempDir) -> Run {
    let programs = Path::new(env!("CARGO_BIN_EXE_kmanifest")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(program.as_ref());
    command
        .args(words.split(' '))
        .current_dir(folder)
        .env_clear()
        .env("HOME", folder.path())
        .env("PATH", path);
    finish(piped(&mut command), "")
}

fn write(folder: &TempDir, name: &str, text: &str) {
    let file = folder.path().join(name);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();
}

#[test]
fn findings_on_a_chart_name_its_template() {
    let (Some(helm), folder) =
        (tools::or_skip(tools::helm()).map(|it| it.join("helm")), TempDir::new().unwrap())
    else {
        return;
    };
    assert_eq!(call(&helm, "create shop", &folder).status, 0);
    let starter = run("validate -", &call(&helm, "template a shop", &folder).out);
    assert!(starter.status == 0 && starter.out.contains("4 valid"), "{}", starter.out);

    write(
        &folder,
        "shop/templates/prices.yaml",
        &format!("{CONFIG_MAP}a\n---\n{}1\n", CONFIG_MAP.replace("prices", "more")),
    );
    let rendered = call(&helm, "template a shop --set replicaCount=-1", &folder).out;
    let report = run("validate - -o json", &rendered).json();
    let findings =
        report["resources"].as_array().unwrap().iter().flat_map(|row| row["diagnostics"].as_array().unwrap());
    assert_eq!(
        findings.map(|found| json!([found["source"], found["path"]])).collect::<Vec<_>>(),
        [
            json!(["shop/templates/prices.yaml", "data.pear"]),
            json!(["shop/templates/deployment.yaml", "spec.replicas"])
        ]
    );
    for format in ["text", "sarif", "junit", "github"] {
        let run = run(&format!("validate - -o {format}"), &rendered);
        assert!(run.status == 1 && run.out.contains("shop/templates/deployment.yaml"), "{}", run.out);
    }
}

#[test]
fn findings_on_a_charts_crds_name_their_file() {
    let (Some(helm), folder) = (installed("helm", "kubernetes-helm=4.2.0"), TempDir::new().unwrap()) else {
        return;
    };
    let crd = |name| {
        format!(
            "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {{name: {name}}}\n"
        )
    };
    write(&folder, "shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
    write(&folder, "shop/crds/all.yaml", &(crd("a") + &crd("b")));
    write(&folder, "shop/templates/prices.yaml", &format!("{CONFIG_MAP}1\n"));
    let rendered = call(&helm, "template a shop --include-crds", &folder).out;
    let findings = run("validate - -o json", &(rendered + &crd("c"))).column("diagnostics");
    let sources: Vec<_> = findings.as_array().unwrap().iter().map(|found| &found[0]["source"]).collect();
    assert_eq!(
        json!(sources),
        json!(["shop/crds/all.yaml", "shop/crds/all.yaml", "shop/templates/prices.yaml", null])
    );
}

#[test]
fn what_kustomize_builds_is_checked() {
    let (Some(kustomize), folder) =
        (tools::or_skip(tools::kustomize()).map(|it| it.join("kustomize")), TempDir::new().unwrap())
    else {
        return;
    };
    write(
        &folder,
        "app.yaml",
        &fs::read_to_string(repository().join("examples/shop/storefront.yaml")).unwrap(),
    );
    let statuses = |prefix: &str| {
        let generator = "secretGenerator: [{name: database, literals: [password=pear]}]";
        write(
            &folder,
            "kustomization.yaml",
            &format!("resources: [app.yaml]\nnamePrefix: {prefix}\n{generator}\n"),
        );
        run("validate - -o json", &call(&kustomize, "build .", &folder).out).column("status")
    };
    assert_eq!(statuses("test-"), json!(["valid", "valid", "valid"]));
    // Of the three kinds, only a Service may have no dot in its name.
    assert_eq!(statuses("test."), json!(["valid", "invalid", "valid"]));
}

#[test]
fn the_hook_checks_manifests_and_leaves_other_files_alone() {
    let Some(pre_commit) = installed("pre-commit", "pre-commit=4.7.0") else { return };
    let (hooks, project) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let commit = |folder: &TempDir| {
        for words in ["init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm files"]
        {
            assert_eq!(call("git", words, folder).status, 0);
        }
    };
    fs::copy(repository().join(".pre-commit-hooks.yaml"), hooks.path().join(".pre-commit-hooks.yaml"))
        .unwrap();
    commit(&hooks);
    write(&project, "values.yaml", "replicas: 1\n");
    write(&project, "chart/templates/app.yaml", "kind: {{ .Values.kind }}\n");
    write(&project, "prices.yaml", &format!("{CONFIG_MAP}a\n"));
    commit(&project);
    let words = format!("try-repo {} kmanifest-validate-system --all-files", hooks.path().display());
    let passed = call(&pre_commit, &words, &project);
    assert!(passed.status == 0 && passed.out.contains("Passed"), "{}{}", passed.out, passed.err);
    let no_manifests = call(&pre_commit, &words.replace("--all-files", "--files values.yaml"), &project);
    assert!(no_manifests.status == 0 && no_manifests.out.contains("Passed"), "{}", no_manifests.out);
    write(&project, "prices.yaml", &format!("{CONFIG_MAP}1\n"));
    let failed = call(&pre_commit, &words, &project);
    assert!(failed.status == 1 && failed.out.contains("prices.yaml:6:9"), "{}", failed.out);
}
