//! `diff --since`, with real git, and the comment that a diff makes.

use std::fs;
use std::process::Command;

use serde_json::json;

use crate::settings::{Tree, map};
use crate::{command, finish, piped};

fn git(tree: &Tree, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(arguments.split(' '));
    git.env("GIT_CONFIG_GLOBAL", tree.path("absent")).env("GIT_CONFIG_NOSYSTEM", "1");
    let run = finish(piped(git.current_dir(tree.path("."))), "");
    assert_eq!(run.status, 0, "git {arguments}: {}", run.err);
    run.out
}

fn commit(tree: &Tree) {
    git(tree, "add -A");
    git(tree, "commit -qm change");
}

fn shop() -> Tree {
    let tree = Tree::new(&[
        ("apps/a.yaml", &map("a", "data: {mode: slow}")),
        ("apps/b.yaml", &map("b", "")),
        ("gone/c.yaml", &map("c", "")),
    ]);
    git(&tree, "init -q");
    commit(&tree);
    tree
}

#[test]
fn both_sides_have_the_paths_of_the_repository() {
    let tree = shop();
    tree.write("kmanifest.toml", "paths = ['apps']\n");
    assert_eq!(tree.run(".", "diff --since HEAD").status, 0);
    tree.write("apps/a.yaml", map("a", "data: {mode: fast}"));
    fs::remove_file(tree.path("apps/b.yaml")).unwrap();
    let before = (git(&tree, "status --porcelain"), fs::read(tree.path(".git/index")).unwrap());
    for (folder, path) in [(".", "apps"), ("apps", "."), ("gone", tree.path("apps").to_str().unwrap())] {
        let run = tree.run(folder, &format!("diff {path} --since HEAD -o json"));
        assert_eq!((run.status, run.column("status")), (1, json!(["changed", "removed"])));
        assert_eq!(run.column("file"), json!(["apps/a.yaml", "apps/b.yaml"]));
    }
    let of_the_root = tree.run(".", "diff . --since HEAD -o json");
    assert_eq!(of_the_root.column("file"), json!(["apps/a.yaml", "gone/c.yaml", "apps/b.yaml"]));
    assert_eq!(fs::read(tree.path(".git/index")).unwrap(), before.1);
    assert_eq!(git(&tree, "status --porcelain"), before.0);
}

#[test]
fn a_path_may_be_new_or_gone_but_not_both() {
    let tree = shop();
    tree.write("new/d.yaml", map("d", ""));
    fs::remove_dir_all(tree.path("gone")).unwrap();
    for (path, status) in [("new", "missing"), ("gone", "removed")] {
        let run = tree.run(".", &format!("diff {path} --since HEAD -o json"));
        assert_eq!((run.status, run.column("status")), (1, json!([status])), "{}", run.err);
    }
    assert_eq!(tree.run(".", "diff never --since HEAD").status, 2);
}

#[cfg(unix)]
#[test]
fn links_and_submodules_are_exported_and_attributes_have_no_effect() {
    let (tree, inner) = (shop(), shop());
    std::os::unix::fs::symlink("../gone/c.yaml", tree.path("apps/link.yaml")).unwrap();
    tree.write(".gitattributes", "*.yaml export-ignore filter=mark\n");
    git(
        &tree,
        &format!("-c protocol.file.allow=always submodule add -q {} vendor", inner.path(".").display()),
    );
    commit(&tree);
    git(&tree, "config filter.mark.smudge false");
    git(&tree, "config filter.mark.required true");
    let run = tree.run(".", "diff . --since HEAD -o json");
    assert_eq!((run.status, &run.json()["summary"]["unchanged"]), (0, &json!(7)), "{}", run.err);
}

#[test]
fn a_revision_that_cannot_be_had_is_explained() {
    let tree = shop();
    tree.write("apps/b.yaml", map("b", "data: {}"));
    commit(&tree);
    git(&tree, &format!("clone -q --depth 1 file://{} shallow", tree.path(".").display()));
    let outside = Tree::new(&[("a.yaml", &map("a", ""))]);
    let mut without_git = command("diff apps --since HEAD");
    for (run, words) in [
        (tree.run(".", "diff apps --since absent"), "has no commit `absent`"),
        (tree.run(".", "diff apps --since=--all"), "has no commit `--all`"),
        (tree.run(".", "diff apps --since HEAD~1..HEAD"), "one branch, tag or commit"),
        (tree.run(".", "diff apps --since HEAD:apps"), "has no commit"),
        (tree.run("shallow", "diff apps --since HEAD~1"), "fetch-depth: 0"),
        (tree.run(".", "diff - --since HEAD"), "no earlier revision"),
        (tree.run(".", "diff apps .. --since HEAD"), "outside the repository"),
        (tree.run(".", "diff apps --since HEAD --old gone"), "cannot be used with"),
        (outside.run(".", "diff a.yaml --since HEAD"), "not in the work tree"),
        (finish(without_git.current_dir(tree.path(".")).env("PATH", tree.path("apps")), ""), "not on PATH"),
    ] {
        assert!(run.status == 2 && run.err.contains(words), "{words}: {}", run.err);
    }
}

#[test]
fn a_comment_is_masked_and_tells_of_what_did_not_load() {
    let tree = shop();
    let secret = |value| {
        format!("{{apiVersion: v1, kind: Secret, metadata: {{name: s}}, stringData: {{key: {value}}}}}")
    };
    tree.write("apps/s.yaml", secret("hunter2-before"));
    tree.write("apps/b.yaml", map("b", "data: ["));
    commit(&tree);
    tree.write("apps/s.yaml", secret("hunter2-after"));
    tree.write("apps/b.yaml", map("b", r#"data: {note: "```\n@all <b>\n"}"#));
    let run = tree.run(".", "diff apps --since HEAD -o markdown");
    for part in [
        "### kmanifest diff of 3 objects: 1 changed, 1 new, 1 unchanged\n",
        "**warning** `syntax` in `apps/b.yaml:",
        "```text\nin HEAD: ",
        "**changed** `Secret s` in `apps/s.yaml:1`\n\n```diff\n",
        "**new** `ConfigMap b` in `apps/b.yaml:1`\n\n````diff\n",
    ] {
        assert!(run.out.contains(part), "{part}\n{}", run.out);
    }
    assert!(run.status == 1 && !run.out.contains("hunter2"), "{}", run.out);
    tree.write("apps/b.yaml", map("b", "data: ["));
    let broken = tree.run(".", "diff apps --since HEAD -o markdown");
    assert!(broken.status == 2 && broken.out.contains("(incomplete, because of errors)"), "{}", broken.out);
    let refused = tree.run(".", "diff apps --since HEAD -o markdown --show-secrets");
    assert_eq!((refused.status, &*refused.out), (2, ""));
}

#[test]
fn a_large_object_is_cut_before_a_small_one_is_dropped() {
    let tree = shop();
    let keys: String = (0..6000).map(|number| format!("\n  key-{number}: value")).collect();
    tree.write("apps/c.yaml", map("large", &format!("data:{keys}")));
    tree.write("apps/d.yaml", map("small", ""));
    let comment = tree.run(".", "diff apps --since HEAD -o markdown").out;
    assert!((40_000..=64_000).contains(&comment.len()), "{}", comment.len());
    let left_out = 6000 - comment.matches(": value\n").count();
    assert!(comment.contains(&format!("_Left out here: {left_out} more lines._")), "{left_out}");
    assert!(comment.contains("name: small"));
}
