//! The table of required fields is generated apart from the versions that have a server, and so can fall behind.

use kmanifest::schema::Schemas;

#[test]
fn required_fields_are_listed_for_every_bundled_version() {
    let header = include_str!("../../../core/src/schema/required.txt").lines().next().unwrap();
    let versions = Vec::from_iter(Schemas::bundled_versions()).join(",");
    assert!(
        header.ends_with(&format!(": {versions}")),
        "regenerate it, as docs/internals/generated-data.md says"
    );
}
