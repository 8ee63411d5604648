//! `edit` and `validate --fix`.

use std::fs;

use crate::settings::{Tree, map};
use crate::{command, finish, run};

const WEB: &str = "# ours\r\napiVersion: v1\r\nkind: Pod\r\nmetadata: {name: web}\r\nspec:\r\n  containers:\r\n  - name: app\r\n    image: 'shop:1' # pinned\r\n";

fn read(tree: &Tree, name: &str) -> String {
    fs::read_to_string(tree.path(name)).unwrap()
}

#[test]
fn an_edit_is_printed_unless_it_is_in_place() {
    let tree = Tree::new(&[("web.yaml", WEB), ("patch.yaml", "metadata: {name: web, namespace: shop}")]);
    let (set, after) = ("--set spec.containers[name=app].image=shop:2=b", WEB.replace("shop:1", "shop:2=b"));
    assert_eq!(tree.run("", &format!("edit web.yaml {set}")).out, after);
    assert_eq!(run(&format!("edit - {set}"), WEB).out, after);
    assert_eq!(read(&tree, "web.yaml"), WEB);
    let patched = tree.run("", "edit web.yaml --patch patch.yaml --delete spec");
    assert!(
        patched.out.ends_with("metadata: {name: web, namespace: shop}\r\n"),
        "{}{}",
        patched.out,
        patched.err
    );
    let written = tree.run("", &format!("edit web.yaml {set} --in-place"));
    assert_eq!((written.status, &*written.out, read(&tree, "web.yaml")), (0, "", after));
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_the_link_to_it() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let tree = Tree::new(&[("real/web.yaml", WEB)]);
    fs::set_permissions(tree.path("real/web.yaml"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real/web.yaml", tree.path("link.yaml")).unwrap();
    assert_eq!(tree.run("", "edit link.yaml -i --set metadata.name=shop").status, 0);
    assert!(tree.path("link.yaml").is_symlink() && read(&tree, "real/web.yaml").contains("{name: shop}"));
    assert_eq!(tree.path("real/web.yaml").metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(tree.path("real")).unwrap().count(), 1);
}

#[test]
fn a_refused_edit_writes_nothing_and_shows_no_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nstringData: {a: &pin correct-horse, b: *pin}\n";
    let tree = Tree::new(&[("a.yaml", secret)]);
    for (set, status) in [("stringData.a=battery-staple", 1), ("[battery-staple", 2)] {
        let run = tree.run("", &format!("edit a.yaml -i --set {set}"));
        assert_eq!((run.status, &*run.out, &*read(&tree, "a.yaml")), (status, "", secret));
        assert!(!run.err.contains("horse") && !run.err.contains("staple"), "{}", run.err);
    }
}

#[test]
fn fix_writes_what_is_safe_and_reports_the_rest() {
    let faulty = WEB.replace("spec", "sepc").replace("image", "imge");
    let tree = Tree::new(&[("web.yaml", &faulty), ("map.yaml", &map("a", "colour: red"))]);
    assert!(tree.run("", "validate .").out.contains("= fix: Rename to `spec`"));
    let fixing = tree.run("", "validate . --fix");
    assert_eq!((fixing.status, read(&tree, "web.yaml")), (1, WEB.to_owned()));
    assert!(fixing.err.contains("web.yaml:8: Rename to `image`"), "{}", fixing.err);
    assert!(fixing.out.contains("`colour`") && fixing.out.contains("1 valid, 1 invalid"), "{}", fixing.out);
    assert_eq!(run("validate - --fix", &faulty).status, 2);
}

#[test]
fn a_misspelt_value_of_a_password_is_not_shown() {
    let run =
        run("validate -", &format!("{WEB}    env:\n    - name: DB_PASSWORD\n      vale: correct-horse\n"));
    assert!(run.out.contains("`vale`") && !run.out.contains("horse"), "{}", run.out);
}

#[test]
fn fix_leaves_alone_what_a_build_relies_on() {
    let Some(path) = crate::repositories::builders() else { return };
    let pod = format!("{WEB}  nodeSelectr: {{a: b}}\n");
    let patch = "{target: {kind: Pod}, patch: '- {op: replace, path: /spec/nodeSelectr/a, value: c}'}";
    let template = format!("{WEB}    livenessProbe:\n      {{{{- toYaml .Values.probe | nindent 6 }}}}\n");
    let values = "probe:\n  exec: {command: [a]}\n  periodSecond: 7\n";
    let tree = Tree::new(&[
        ("patched/kustomization.yaml", &format!("resources: [pod.yaml]\npatches: [{patch}]\n")),
        ("patched/pod.yaml", &pod),
        ("chart/Chart.yaml", "apiVersion: v2\nname: a\nversion: 1.0.0\n"),
        ("chart/values.yaml", values),
        ("chart/templates/pod.yaml", &template),
        ("plain/kustomization.yaml", "resources: [pod.yaml]\n"),
        ("plain/pod.yaml", &pod),
    ]);
    let fix = |folder: &str| {
        finish(command("validate . --fix").current_dir(tree.path(folder)).env("PATH", &path), "")
    };
    assert!(fix("patched").out.contains("`nodeSelectr`") && fix("chart").out.contains("`periodSecond`"));
    assert_eq!((read(&tree, "patched/pod.yaml"), &*read(&tree, "chart/values.yaml")), (pod.clone(), values));
    assert_eq!((fix("plain").status, read(&tree, "plain/pod.yaml")), (0, pod.replace("Selectr", "Selector")));
}
