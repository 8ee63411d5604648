//! Answers recorded from kubectl and the API server.

use kmanifest::merge::{PatchType, apply_patch, three_way_patch};
use kmanifest_testkit::recorded;
use serde_json::Value;

use crate::support::server_schemas;

fn case(file: &str) -> Option<Value> {
    let text = std::fs::read_to_string(recorded::path("cases")?.join(file)).unwrap();
    Some(serde_yaml::from_str(&text).unwrap())
}

#[test]
fn recorded_patches_agree() {
    let Some(rows) = recorded::rows("strategic-merge.jsonl") else { return };
    for row in rows {
        let ours = apply_patch(&row["original"], &row["patch"], PatchType::Strategic, &server_schemas());
        assert_eq!(ours.as_ref().ok(), row.get("result"), "{}: {ours:?}", row["patch"]);
    }
}

#[test]
fn directive_cases_agree() {
    let Some(base) = case("merge-base.yaml") else { return };
    for name in ["delete-two", "delete-map", "delete-primitive", "replace-list"] {
        let patch = case(&format!("merge-{name}.yaml")).unwrap();
        let ours = apply_patch(&base, &patch, PatchType::Strategic, &server_schemas()).unwrap();
        assert_eq!(Some(ours), case(&format!("merge-{name}.expected.json")), "{name}");
    }
}

#[test]
fn client_side_apply_cases_end_as_the_manifest_says() {
    for name in ["port-protocol", "duplicate-env"] {
        let Some(before) = case(&format!("merge-{name}.before.yaml")) else { return };
        let desired = case(&format!("merge-{name}.yaml")).unwrap();
        let patch = three_way_patch(Some(&before), &desired, &before, &server_schemas()).unwrap();
        assert_eq!(apply_patch(&before, &patch.body, patch.patch_type, &server_schemas()), Ok(desired));
    }
}
