//! Comparing with old manifests, and inputs that hold nothing.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{Run, command, finish, run};

fn prices(pear: &str) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: prices}}\nimmutable: true\ndata: {{pear: {pear}}}\n"
    )
}

/// Two versions of a repository, and a way to run the command beside them.
fn repository(new: &[(&str, &str)]) -> impl Fn(&str, &str) -> Run + use<> {
    let folder = TempDir::new().unwrap();
    for (side, environments) in [("old", &[("prod", "dear"), ("staging", "cheap")][..]), ("new", new)] {
        for (name, pear) in environments {
            let environment = folder.path().join(side).join(name);
            fs::create_dir_all(&environment).unwrap();
            fs::write(environment.join("app.yaml"), prices(pear)).unwrap();
        }
    }
    move |arguments, input| finish(command(arguments).current_dir(&folder), input)
}

#[test]
fn a_repository_with_two_environments_equals_itself() {
    let run = repository(&[("prod", "dear"), ("staging", "cheap")]);
    for sides in ["old --old old", "new --old old", "new/staging new/prod --old old"] {
        let (diff, validate) = (run(&format!("diff {sides}"), ""), run(&format!("validate {sides}"), ""));
        assert_eq!((diff.status, &*diff.err, validate.status), (0, "", 0), "{sides}: {}", diff.out);
    }
    let piped = format!("{}---\n{}", prices("cheap"), prices("dear"));
    assert_eq!([run("diff - --old old", &piped).status, run("validate - --old old", &piped).status], [0, 0]);
}

#[test]
fn environments_are_added_changed_and_removed_one_by_one() {
    let run = repository(&[("dev", "free"), ("prod", "cheap"), ("staging", "cheap")]);
    assert_eq!(
        run("diff new --old old -o json", "").column("status"),
        json!(["missing", "changed", "unchanged"])
    );
    assert_eq!(
        run("validate new --old old -o json", "").column("status"),
        json!(["valid", "invalid", "valid"])
    );
    let text = run("diff new --old old", "").out;
    assert!(text.starts_with("ConfigMap prices is new") && text.ends_with("1 changed, 1 new\n"), "{text}");
    let back = run("diff old --old new -o json", "");
    assert_eq!(back.column("status"), json!(["changed", "unchanged", "removed"]));
    assert!(back.column("file")[2].as_str().unwrap().contains("dev"));
}

#[test]
fn globs_narrow_the_old_side_too() {
    let run = repository(&[("prod", "dear"), ("staging", "free")]);
    for globs in ["--exclude staging", "--include prod/*"] {
        assert_eq!(
            run(&format!("diff new --old old -o json {globs}"), "").column("status"),
            json!(["unchanged"])
        );
    }
}

#[test]
fn a_text_of_several_lines_shows_only_what_changed() {
    let text = repository(&[])("diff - --old old/prod", &prices(r#""dear\nor\e[2J not""#)).out;
    let expected = "    - old: (1 line)
    + new: (2 lines)
      @@ -1 +1,2 @@
      - dear
      \\ No newline at the end
      + dear
      + or\\u{1b}[2J not
";
    assert!(text.contains(expected), "{text}");
}

#[test]
fn a_document_that_does_not_load_is_more_than_a_difference() {
    let run = repository(&[]);
    for arguments in ["diff - --old old/prod", "diff - --live old/prod", "diff old/prod --old -"] {
        assert_eq!(run(arguments, &prices("free")).status, 1);
        for input in [prices("dear") + "---\n[", "[".to_owned()] {
            let broken = run(arguments, &input);
            assert!(broken.status == 2 && !broken.err.contains("no-objects"), "{arguments}: {}", broken.err);
        }
    }
    assert!(run("diff old --old old --additions", "").err.contains("cannot be used with"));
}

#[test]
fn validate_refuses_an_input_with_no_objects_in_every_format() {
    for format in ["text", "json", "sarif", "junit", "github"] {
        let refused = run(&format!("validate - -o {format}"), "# nothing\n---\n");
        let report = if format == "text" { &refused.err } else { &refused.out };
        assert!(
            refused.status == 1 && report.contains("no-objects") && report.contains("--allow-empty"),
            "{report}"
        );
        assert_eq!(run(&format!("validate - --allow-empty -o {format}"), "").status, 0);
    }
    assert_eq!(run("validate - -o json", "").json()["ok"], false);
    assert!(run("validate - -o junit", "").out.contains(r#"tests="1" failures="1""#));
    assert_eq!(run("validate examples/shop --old -", "").status, 0);
}

#[test]
fn diff_refuses_an_input_with_no_objects_but_not_an_empty_other_side() {
    for (side, allowed) in [("--old", 1), ("--live", 0)] {
        for format in ["text", "unified", "json"] {
            let refused = run(&format!("diff - {side} examples/shop -o {format}"), "");
            assert_eq!((refused.status, refused.err.matches("error[no-objects]").count()), (2, 1));
        }
        assert_eq!(run(&format!("diff - {side} examples/shop --allow-empty"), "").status, allowed);
        assert_eq!(run(&format!("diff examples/shop {side} -"), "").status, 1);
    }
}

#[test]
fn every_command_accepts_allow_empty() {
    for name in ["load", "apply", "render", "import", "schemas pull", "completions"] {
        assert_eq!(run(&format!("{name} --allow-empty --help"), "").status, 0, "{name}");
    }
    assert!(run("validate --help", "").out.contains("--allow-empty"));
}
