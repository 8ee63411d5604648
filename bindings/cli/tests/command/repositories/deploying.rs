use serde_json::json;

use super::{DEPLOYMENT, Tree};

fn overlays() -> Option<Tree> {
    Tree::new(&[
        ("base/kustomization.yaml", "resources: [web.yaml]\n"),
        ("base/web.yaml", DEPLOYMENT),
        ("prod/kustomization.yaml", "namePrefix: prod-\nresources: [../base]\n"),
        ("prod/unlisted.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: unlisted}\n"),
        ("chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n"),
    ])
}

#[test]
fn the_folder_of_a_kustomization_stands_for_its_build() {
    let Some(tree) = overlays() else { return };
    for verb in ["apply", "diff", "delete"] {
        assert_eq!(
            tree.run(&format!("{verb} prod --in-memory -o json")).column("name"),
            json!(["prod-web"]),
            "{verb}"
        );
    }
    tree.write("base/kustomization.yaml", "namePrefix: base-\nresources: [web.yaml]\n");
    assert_eq!(
        tree.run("apply base --include web.yaml --in-memory -o json").column("name"),
        json!(["base-web"])
    );
    assert_eq!(
        tree.run("apply base --exclude kustomization.yaml --in-memory -o json").column("name"),
        json!(["web"])
    );
}

#[test]
fn nothing_is_done_if_the_build_cannot_be_had_or_is_not_named() {
    let Some(mut tree) = overlays() else { return };
    let refuses = |tree: &Tree, folder: &str, reason: &str| {
        for verb in ["apply", "diff", "delete"] {
            let run = tree.run(&format!("{verb} {folder} --in-memory"));
            assert!(
                run.status == 2 && run.out.is_empty() && run.err.contains(reason),
                "{verb} {folder}: {}{}",
                run.out,
                run.err
            );
        }
    };
    refuses(&tree, ". --exclude chart", "has a kustomization in it");
    refuses(&tree, "chart", "helm template");
    let path = std::mem::replace(&mut tree.path, tree.folder.path().display().to_string());
    refuses(&tree, "prod", "neither `kustomize` nor `kubectl`");
    tree.path = path;
    tree.write("base/kustomization.yaml", "resources: [web.yaml, 'https://git.example/a/b']\n");
    refuses(&tree, "prod", "--allow-remote-bases");
}

#[test]
fn an_apply_sends_no_encrypted_value_and_no_variable_that_cannot_be_meant() {
    let object =
        |kind: &str, rest: &str| format!("apiVersion: v1\nkind: {kind}\nmetadata: {{name: a}}\n{rest}\n");
    let encrypted =
        object("Secret", "stringData: {a: 'ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]'}");
    let image = DEPLOYMENT.replace("nginx:1", "nginx:${TAG:=1}");
    for (text, flags, code) in [
        (encrypted, "--no-validate", Some("encrypted-value")),
        (image.clone(), "--no-validate", Some("unresolved-variable")),
        (image.clone(), "--var TAG=2", None),
        (format!("{DEPLOYMENT}        args: ['${{HOME}}']\n"), "--dry-run", None),
        (object("ConfigMap", "data: {run.sh: 'cd ${HOME:=/}'}"), "--dry-run", None),
    ] {
        let Some(tree) = Tree::new(&[("a.yaml", &text)]) else { return };
        let run = tree.run(&format!("apply a.yaml --in-memory {flags} -o json"));
        let found = run.column("diagnostics")[0][0]["code"].clone();
        assert_eq!((run.status, found), (i32::from(code.is_some()), json!(code)), "{text}");
    }
}

#[test]
fn two_trees_are_compared_overlay_by_overlay() {
    let Some(tree) = Tree::new(&[]) else { return };
    for (side, overlays) in [("old", [("b", 2), ("c", 3)]), ("new", [("a", 3), ("c", 4)])] {
        tree.write(&format!("{side}/base/kustomization.yaml"), "resources: [web.yaml]\n");
        tree.write(&format!("{side}/base/web.yaml"), DEPLOYMENT);
        for (name, count) in overlays.into_iter().chain([("d", 5)]) {
            let settings = format!("resources: [../base]\nreplicas:\n- {{name: web, count: {count}}}\n");
            tree.write(&format!("{side}/{name}/kustomization.yaml"), settings);
        }
    }
    let run = tree.run("diff new --old old -o json");
    assert_eq!(run.column("build"), json!(["new/a", "new/c", "new/d"]));
    let change = &run.column("changes")[1][0];
    assert_eq!((&change["live"], &change["desired"]), (&json!(3), &json!(4)));
    assert_eq!((&change["file"], &change["line"]), (&json!("new/c/kustomization.yaml"), &json!(3)));
    assert_eq!(run.column("status")[2], "unchanged");
}

#[test]
fn a_revision_is_built_too_and_what_cannot_be_built_fails_the_comparison() {
    let Some(mut tree) = overlays() else { return };
    let git = |tree: &Tree, words: &str| {
        let mut git = std::process::Command::new("git");
        assert!(git.args(words.split(' ')).current_dir(&tree.folder).status().unwrap().success());
    };
    for words in ["init -q", "add .", "-c user.name=test -c user.email=test@example.com commit -qm files"] {
        git(&tree, words);
    }
    tree.path += &format!(":{}", std::env::var("PATH").unwrap());
    assert_eq!(tree.run("diff . --since HEAD").status, 0);
    tree.write("base/web.yaml", DEPLOYMENT.replace("nginx:1", "nginx:2"));
    let run = tree.run("diff prod --since HEAD -o markdown");
    assert!(
        run.status == 1 && run.out.contains("prod-web` of `prod`") && run.out.contains("image: nginx:2"),
        "{}",
        run.out
    );
    tree.write("base/kustomization.yaml", "resources: [web.yaml, 'https://git.example/a/b']\n");
    assert_eq!(tree.run("diff prod --since HEAD").status, 2);
    git(&tree, "-c user.name=test -c user.email=test@example.com commit -qam broken");
    tree.write("base/kustomization.yaml", "resources: [web.yaml]\n");
    assert_eq!(tree.run("diff prod --since HEAD").status, 1);
}

#[test]
fn the_settings_for_checks_reach_neither_an_apply_nor_its_preview() {
    let settings = "[variables]\nTAG = \"example\"\n";
    let Some(tree) =
        Tree::new(&[("kmanifest.toml", settings), ("a.yaml", &DEPLOYMENT.replace(":1", ":${TAG}"))])
    else {
        return;
    };
    for verb in ["apply", "diff"] {
        assert_eq!(
            tree.run(&format!("{verb} a.yaml --in-memory -o json")).column("status"),
            json!(["failed"]),
            "{verb}"
        );
    }
}
