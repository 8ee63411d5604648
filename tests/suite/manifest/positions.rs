use kmanifest::diagnostic::ColumnUnit;
use kmanifest::manifest::{Input, Manifest};
use kmanifest::{Code, Diagnostic};

use crate::support::{load, load_with};

fn place(manifest: &Manifest, path: &str) -> [usize; 4] {
    let found = manifest.place(Diagnostic::error(Code::WrongType, "").with_path(path.parse().unwrap()));
    [found.line, found.column, found.end_line, found.end_column].map(Option::unwrap)
}

#[test]
fn values_keep_their_place_through_aliases_merges_and_lists() {
    let text = "\
# one
---
apiVersion: v1
kind: PodList
items:
- metadata: &shared
    labels: {app: web}
- metadata:
    <<: *shared
    name: second
  spec:
    containers:
    - name: app
      image:
";
    let pods = load(Input::from(text).named("pods.yaml")).into_manifests().unwrap();
    assert_eq!((pods[1].id().file.as_deref(), pods[1].id().line), (Some("pods.yaml"), Some(8)));
    assert_eq!(place(&pods[1], "metadata.labels.app"), [7, 19, 7, 22]);
    assert_eq!(place(&pods[1], "metadata.name"), [10, 11, 10, 17]);
    assert_eq!(place(&pods[1], "spec.containers[name=app].image"), [14, 7, 14, 12]);
    assert_eq!(place(&pods[1], "spec.containers[0].absent"), [13, 7, 13, 11]);
    assert_eq!(place(&pods[1], "spec.absent.deeper"), [11, 3, 11, 7]);
}

#[test]
fn columns_count_characters_or_utf16_units_even_far_along_a_line() {
    let text = format!(r#"{{"apiVersion":"v1","kind":"Pod","a":"{}","b":true}}"#, "😀".repeat(1000));
    for (unit, column) in [(ColumnUnit::Characters, 1044), (ColumnUnit::Utf16, 2044)] {
        let pods = load_with(&*text, |options| options.columns = unit).into_manifests().unwrap();
        assert_eq!(place(&pods[0], "b"), [1, column, 1, column + 4]);
    }
}
