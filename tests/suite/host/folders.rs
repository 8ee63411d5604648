use std::fs;

use kmanifest::manifest::Loaded;
use kmanifest::{Code, Severity};
use kmanifest_host::Source;
use tempfile::TempDir;

use super::load;
use crate::support::{codes, config_map, names};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn a_folder_is_walked_in_name_order_within_its_globs() {
    let [a, b, c] = ["a", "b", "c"].map(config_map);
    let folder =
        folder(&[("c.yaml", &c), ("b/deep.YML", &b), ("a.yml", &a), ("notes.txt", &a), (".git/x.yaml", &a)]);
    let sources = [Source::parse(folder.path())];
    assert_eq!(names(&load(&sources, |_| {})), ["a", "b", "c"]);
    assert_eq!(names(&load(&sources, |read| read.exclude = vec!["b".into()])), ["a", "c"]);
    assert_eq!(
        names(&load(&sources, |read| read.include = vec!["b/**".into(), "*.yaml".into()])),
        ["b", "c"]
    );
}

#[test]
fn other_tools_files_are_skipped_in_a_folder_and_refused_by_name() {
    let words = "- a\n".repeat(1100);
    let others = [
        ("words.yaml", &*words),
        ("Chart.yaml", "apiVersion: v2\nname: shop\n"),
        ("kustomization.yaml", "resources: [a.yaml]\n"),
        ("package.json", "{\"name\": \"shop\"}"),
        ("tsconfig.json", "{\n  // strict\n  \"strict\": true, /* a: b: c */ \"x\": [}"),
    ];
    let folder = folder(&others);
    assert_eq!(codes(&load(&[Source::parse(folder.path())], |_| {})), [Code::SkippedFile; 5]);
    for (name, _) in others {
        assert!(load(&[Source::parse(folder.path().join(name))], |_| {}).into_objects().is_err(), "{name}");
    }
}

#[test]
fn broken_and_missing_files_do_not_stop_the_others() {
    let folder =
        folder(&[("a.yaml", "a: ["), ("b.yaml", "kind: Pod\nspec: {}"), ("c.yaml", &config_map("c"))]);
    let loaded =
        load(&[Source::parse(folder.path().join("absent.yaml")), Source::parse(folder.path())], |_| {});
    assert_eq!(codes(&loaded), [Code::Unreadable, Code::Syntax, Code::MissingType]);
    assert_eq!(names(&loaded), ["c"]);
}

#[cfg(unix)]
#[test]
fn a_link_loop_ends_and_a_dangling_link_is_reported() {
    let folder = folder(&[("a.yaml", &config_map("a"))]);
    std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
    std::os::unix::fs::symlink("gone", folder.path().join("b.yaml")).unwrap();
    let loaded = load(&[Source::parse(folder.path())], |_| {});
    assert_eq!((names(&loaded), codes(&loaded)), (vec!["a".to_owned()], vec![Code::Unreadable]));
}

#[cfg(unix)]
#[test]
fn a_folder_that_several_links_lead_to_is_read_once() {
    let (outside, folder) =
        (folder(&[("b.yaml", &config_map("b"))]), folder(&[("releases/2/a.yaml", &config_map("a"))]));
    for (target, link) in
        [("releases/2".as_ref(), "current"), (outside.path(), "one"), (outside.path(), "two")]
    {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let files = |exclude: &[&str]| {
        let loaded = load(&[Source::parse(folder.path())], |it| {
            it.exclude.extend(exclude.iter().map(|it| it.to_string()))
        });
        let start = folder.path().as_os_str().len() + 1;
        loaded.manifests().map(|it| it.id().file.unwrap()[start..].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(files(&[]), ["one/b.yaml", "releases/2/a.yaml"]);
    assert_eq!(files(&["releases", "one"]), ["current/a.yaml", "two/b.yaml"]);
    assert_eq!(files(&["releases/*/*.yaml", "one"]), ["current/a.yaml", "two/b.yaml"]);
}

fn notes(loaded: &Loaded) -> Vec<(Code, &str)> {
    assert!(loaded.diagnostics().all(|found| found.severity == Severity::Note), "{loaded:?}");
    let names = loaded.diagnostics().map(|found| found.file.as_deref().unwrap().rsplit(['/', '\\']).next());
    codes(loaded).into_iter().zip(names.flatten()).collect()
}

#[test]
fn a_file_or_folder_with_no_objects_gets_a_note() {
    let padded = format!("---\n---\n{}---\n# end\n", config_map("a"));
    for empty in ["", "\u{FEFF}\r\n", "# soon\n", "---\n---\n", "null", "[]", "kind: List\nitems: []"] {
        let folder = folder(&[("a.yaml", &padded), ("db.yaml", empty), ("docs/notes.txt", "words")]);
        let sources = ["", "db.yaml", "docs"].map(|name| Source::parse(folder.path().join(name)));
        let expected = ["db.yaml", "db.yaml", "docs"].map(|name| (Code::NoObjects, name));
        assert_eq!(notes(&load(&sources, |_| {})), expected, "{empty:?}");
        assert_eq!(notes(&load(&sources[..1], |read| read.exclude = vec!["db.yaml".into()])), []);
    }
}

#[cfg(unix)]
#[test]
fn a_dangling_link_of_any_name_gets_a_note_unless_it_is_excluded() {
    let folder = folder(&[("a.yaml", &config_map("a"))]);
    for (name, target) in [("base", "gone"), ("b.yaml", "gone"), ("knot", "knot"), (".git", "gone")] {
        std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    }
    let without = |globs: &[&str]| {
        load(&[Source::parse(folder.path())], |read| {
            read.include = vec!["*.yaml".into()];
            read.exclude = globs.iter().map(ToString::to_string).collect();
        })
    };
    assert_eq!(notes(&without(&["b.yaml"])), [(Code::SkippedFile, "base"), (Code::SkippedFile, "knot")]);
    assert_eq!(notes(&without(&["b.yaml", "base/", "kn*"])), []);
}
