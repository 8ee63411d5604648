//! Which live object each manifest is compared with.

use kmanifest::Code;
use kmanifest::drift::{DiffOptions, DiffStatus, ResourceDiff, diff};
use kmanifest::manifest::Manifest;
use kmanifest::schema::Schemas;

use super::object;

/// Each object is `apiVersion kind metadata`. A live one is marked with its position.
fn rows(desired: &[&str], live: &[&str]) -> Vec<ResourceDiff> {
    let build = |text: &str, mark: String| {
        let [version, kind, metadata] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{text}") };
        Manifest::from(object(
            version,
            kind,
            &format!("metadata: {{{metadata}, labels: {{mark: '{mark}'}}}}"),
        ))
    };
    let desired: Vec<_> = desired.iter().map(|text| build(text, "desired".to_owned())).collect();
    let live: Vec<_> = live.iter().enumerate().map(|(index, text)| build(text, index.to_string())).collect();
    diff(&desired, &live, &Schemas::default(), &DiffOptions::default()).resources
}

fn partners(desired: &[&str], live: &[&str]) -> Vec<Option<usize>> {
    let partner = |row: &ResourceDiff| match &row.changes[..] {
        [] => None,
        [mark] => mark.live.as_ref()?.as_str()?.parse().ok(),
        more => panic!("{more:?}"),
    };
    rows(desired, live).iter().map(partner).collect()
}

#[test]
fn group_kind_namespace_and_name_all_count() {
    let live = ["v1 Pod name: a, namespace: x", "v1 Pod name: a, namespace: z", "other.io/v1 Pod name: b"];
    let desired = [
        live[1],
        "v1 Pod name: b",
        "v1 Service name: a, namespace: x",
        "v1 Pod name: a, namespace: w",
        live[0],
    ];
    assert_eq!(partners(&desired, &live), [Some(1), None, None, None, Some(0)]);
}

#[test]
fn a_manifest_without_a_namespace_takes_default_or_the_only_candidate() {
    let [bare, x, z, default] = [
        "v1 Pod name: a",
        "v1 Pod name: a, namespace: x",
        "v1 Pod name: a, namespace: z",
        "v1 Pod name: a, namespace: default",
    ];
    assert_eq!(partners(&[bare], &[x]), [Some(0)]);
    assert_eq!(partners(&[bare], &[x, default]), [Some(1)]);
    assert_eq!(partners(&[bare, x], &[x, z]), [Some(1), Some(0)]);
    let row = &rows(&[bare], &[x, z])[0];
    assert_eq!((row.status, row.diagnostics[0].code), (DiffStatus::Missing, Code::AmbiguousMatch));
}

#[test]
fn a_cluster_scoped_object_has_no_namespace() {
    let desired = ["v1 Node name: a, namespace: x", "other.io/v1 Zone name: a, namespace: x"];
    assert_eq!(partners(&desired, &["v1 Node name: a", "other.io/v1 Zone name: a"]), [Some(0), Some(1)]);
}

#[test]
fn generated_names_pair_in_order_with_objects_that_nothing_else_names() {
    let live = ["v1 Pod generateName: a-, name: a-1", "v1 Pod generateName: a-, name: a-2"];
    let desired = ["v1 Pod generateName: a-", "v1 Pod generateName: a-", "v1 Pod name: a-1"];
    assert_eq!(partners(&desired, &live), [Some(1), None, Some(0)]);
}

#[test]
fn duplicates_meet_the_last_live_copy_with_a_warning() {
    let twice = ["v1 Pod name: a"; 2];
    assert_eq!(partners(&twice, &twice), [Some(1), Some(1)]);
    assert_eq!(rows(&twice, &twice).iter().map(|row| row.diagnostics.len()).collect::<Vec<_>>(), [0, 1]);
}

#[test]
fn another_version_is_compared_with_a_warning() {
    let (one, two) = (
        ["autoscaling/v1 HorizontalPodAutoscaler name: a"],
        ["autoscaling/v2 HorizontalPodAutoscaler name: a"],
    );
    assert_eq!(partners(&one, &two), [Some(0)]);
    assert_eq!(rows(&one, &two)[0].diagnostics[0].code, Code::VersionMismatch);
}
