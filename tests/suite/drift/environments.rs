//! Which old manifest each new one is compared with, when several files have one object.

use kmanifest::Code;
use kmanifest::drift::{DiffOptions, DiffReport, DiffStatus, ResourceDiff, diff, diff_manifests};
use kmanifest::manifest::{Input, LoadOptions, Manifest, load_all};
use kmanifest::schema::Schemas;

use crate::support::options;

/// Each word is `FILE=VALUE`, or only a value for an input with no name.
fn side(words: &str, metadata: &str) -> Vec<Manifest> {
    let input = |word: &str| {
        let (file, value) = word.split_once('=').map_or((None, word), |(file, value)| (Some(file), value));
        let text =
            format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{{metadata}}}\ndata: {{a: '{value}'}}");
        file.into_iter().fold(Input::from(text), Input::named)
    };
    let inputs = words.split_whitespace().map(input);
    load_all(inputs, &LoadOptions::default(), &Schemas::default()).into_manifests().unwrap()
}

fn report(new: &str, old: &str, metadata: &str) -> DiffReport {
    diff_manifests(&side(new, metadata), &side(old, metadata), &Schemas::default(), &DiffOptions::default())
}

/// A word for each row, with `?` after a warning.
fn summary(report: &DiffReport) -> String {
    let word = |row: &ResourceDiff| {
        let verdict = match row.status {
            DiffStatus::Unchanged => "same".to_owned(),
            DiffStatus::Missing => "new".to_owned(),
            DiffStatus::Removed => format!("removed:{}", row.id.file.as_deref().unwrap_or_default()),
            _ => format!("was:{}", row.changes[0].live.as_ref().unwrap().as_str().unwrap()),
        };
        assert!(row.diagnostics.iter().all(|found| found.code == Code::AmbiguousMatch));
        verdict + &"?".repeat(row.diagnostics.len())
    };
    report.resources.iter().map(word).collect::<Vec<_>>().join(" ")
}

fn check(metadata: &str, cases: &[[&str; 3]]) {
    for [new, old, expected] in cases {
        assert_eq!(summary(&report(new, old, metadata)), *expected, "{new} against {old}");
    }
}

#[test]
fn any_input_equals_itself() {
    for metadata in ["name: a", "generateName: a-"] {
        for files in ["prod=1 staging=2", "a/app=1 app=2 b/a/app=3", "app=1 app=2", "1 2 3", "a=1 b=2 a=3"] {
            let report = report(files, files, metadata);
            assert!(
                report.is_unchanged() && report.diagnostics().next().is_none(),
                "{files}: {}",
                summary(&report)
            );
        }
    }
}

#[test]
fn files_pair_by_their_relative_paths() {
    let cases = [
        ["new/prod=2 new/staging=1", "old/prod=1 old/staging=2", "was:1 was:2"],
        ["./staging=x ./prod=y", "/tmp/old/prod=1 /tmp/old/staging=2", "was:2 was:1"],
        [r"new\staging\app=x new\prod\app=y", "old/prod/app=1 old/staging/app=2", "was:2 was:1"],
        ["new/prod=1", "old/prod=1 old/staging=1", "same removed:old/staging"],
        ["new/staging=1", "old/prod=1 old/staging=2", "was:2 removed:old/prod"],
        ["new/dev=1 new/prod=x", "old/prod=1", "new was:1"],
        ["new/app=2", "old/app=1 old/base/app=2", "was:1 removed:old/base/app"],
        ["new/base/app=1", "old/app=1 old/base/app=2", "was:2 removed:old/app"],
        ["new/eu/prod/app=1 new/prod/app=x", "old/prod/app=1", "new was:1"],
        ["shop/app=x shop/shop/app=y", "old/app=1 old/shop/app=2", "was:1 was:2"],
    ];
    check("name: a", &cases);
    check("generateName: a-", &cases);
}

#[test]
fn an_object_that_moved_is_still_paired() {
    check(
        "name: a",
        &[
            ["new/b=x", "old/a=1", "was:1"],
            ["<stdin>=x", "old/a=1", "was:1"],
            ["new/production=x new/staging=2", "old/prod=1 old/staging=2", "was:1 same"],
            ["n/dev/b=x n/prod/b=y n/test/b=z", "o/prod/a=1 o/test/a=2", "new was:1 was:2"],
            ["new/dev=x new/production=1", "old/prod=1", "new same"],
            ["<stdin>=2", "old/prod=1 old/staging=2", "same removed:old/prod"],
            ["<stdin>=2 <stdin>=x", "old/prod=1 old/staging=2", "same was:1"],
        ],
    );
}

#[test]
fn a_guess_comes_with_a_warning() {
    check(
        "name: a",
        &[
            ["prod-2/app=x test-2/app=y", "prod-1/app=1 test-1/app=2", "was:1? was:2?"],
            ["<stdin>=x", "prod=1 staging=2", "new? removed:prod removed:staging"],
            ["a=x b=y", "dump=1", "was:1 was:1?"],
        ],
    );
}

#[test]
fn the_last_of_a_file_is_what_counts_unless_names_are_generated() {
    check(
        "name: a",
        &[
            ["app=1", "app=1 app=2", "was:2"],
            ["app=2", "app=1 app=2", "same"],
            ["app=1 app=2", "app=1", "same was:1?"],
        ],
    );
    check(
        "generateName: a-",
        &[["app=1", "app=1 app=2", "same removed:app"], ["app=1 app=2", "app=1", "same new"]],
    );
}

#[test]
fn manifests_with_no_objects_are_an_error_unless_that_is_allowed() {
    let (one, schemas) = (side("app=1", "name: a"), Schemas::default());
    let allowing = options!(DiffOptions { allow_empty: true });
    for compare in [diff, diff_manifests] {
        let refused = compare(&[], &[], &schemas, &DiffOptions::default());
        assert_eq!(refused.notes.iter().map(|note| note.code).collect::<Vec<_>>(), [Code::NoObjects]);
        assert!(refused.has_errors() && !refused.is_unchanged());
        assert!(compare(&[], &[], &schemas, &allowing).is_unchanged());
        assert!(!compare(&one, &[], &schemas, &DiffOptions::default()).has_errors());
    }
}

#[test]
fn a_kept_row_is_no_difference_and_a_failed_one_shows_its_changes() {
    let with = |status| {
        let mut row = report("app=2", "app=1", "name: a").resources.remove(0);
        row.status = status;
        DiffReport::from_iter([row])
    };
    let (kept, failed) = (with(DiffStatus::Kept), with(DiffStatus::Failed));
    assert!(kept.is_unchanged() && kept.summary.kept == 1 && kept.unified().is_empty());
    assert!(failed.has_errors() && failed.unified().contains("+  a: \"2\"\n"));
}
