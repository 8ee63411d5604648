use std::collections::BTreeMap;
use std::path::Path;

use kmanifest::Code;
use kmanifest::manifest::{LoadOptions, Loaded};
use kmanifest::schema::Schemas;
use kmanifest_host::{ReadOptions, Source};
use kmanifest_testkit::recorded;
use serde_json::Value;

use crate::support::kubectl::Kubectl;
use crate::support::{codes, same_by_value};

fn load_path(path: &Path) -> Loaded {
    let sources = [Source::parse(path)];
    kmanifest_host::load(&sources, &ReadOptions::default(), &LoadOptions::default(), &Schemas::default())
        .unwrap()
}

#[test]
fn real_files_load_as_kubectl_loads_them() {
    let (Some(data), Some(kubectl)) = (recorded::path(""), Kubectl::find()) else { return };
    let mut objects_by_file = BTreeMap::<String, Vec<Value>>::new();
    for entry in
        ["manifests", "crds", "cases"].iter().flat_map(|folder| load_path(&data.join(folder)).entries)
    {
        let file = entry
            .manifest()
            .map_or_else(|| entry.diagnostics()[0].file.clone(), |manifest| manifest.id().file);
        objects_by_file
            .entry(file.unwrap())
            .or_default()
            .extend(entry.manifest().map(|found| found.object().clone()));
    }
    // kubectl loses an object of the first. The second holds an integer that its own output rounds.
    objects_by_file.retain(|file, _| {
        !["parse-document-end.yaml", "parse-numbers.yaml"].iter().any(|name| file.ends_with(name))
    });
    let mut compared = 0;
    for (file, ours) in objects_by_file {
        if let Ok(theirs) = kubectl.read_file(file.as_ref()) {
            assert!(same_by_value(&ours.into(), &theirs.into()), "{file}");
            compared += 1;
        }
    }
    assert!(compared > 400, "kubectl read only {compared} files");
}

#[test]
fn cases_where_we_depart_from_kubectl_hold() {
    let Some(cases) = recorded::path("cases") else { return };
    for (case, objects, findings) in [
        ("parse-duplicate-key", 1, &[Code::DuplicateKey][..]),
        ("parse-separator-content", 2, &[Code::DocumentSeparator]),
        ("parse-document-end", 2, &[Code::DocumentSeparator]),
        ("flatten-nested-list", 1, &[]),
        ("flatten-null-items", 1, &[]),
        ("flatten-items-not-list-kind", 1, &[]),
    ] {
        let loaded = load_path(&cases.join(case).with_extension("yaml"));
        assert_eq!((loaded.manifests().count(), &*codes(&loaded)), (objects, findings), "{case}");
    }
    let numbers = load_path(&cases.join("parse-numbers.yaml")).into_objects().unwrap().remove(0);
    assert_eq!(numbers["spec"]["above2p53"], 9007199254740993i64);
    assert_eq!(numbers["spec"]["maxI64"], i64::MAX);
}
