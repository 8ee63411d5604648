//! Outputs recorded from `crossplane render`.

use std::path::{Path, PathBuf};

use kmanifest::manifest::Manifest;
use kmanifest::render::{Profile, RenderInputs, RenderOptions, Renderer};
use kmanifest_testkit::recorded;
use serde_json::Value;

use crate::support::load;

fn folders(name: &str) -> Vec<PathBuf> {
    let Some(parent) = recorded::path(&format!("render/{name}")) else { return Vec::new() };
    let found = entries(&parent);
    assert!(!found.is_empty());
    found
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn read(path: &Path) -> Vec<Manifest> {
    match path.is_dir() {
        true => entries(path).iter().flat_map(|file| read(file)).collect(),
        false => load(std::fs::read(path).unwrap()).into_manifests().unwrap(),
    }
}

fn render(folder: &Path, profile: Profile) -> Result<Vec<Value>, kmanifest::Error> {
    let (mut inputs, mut options) = (RenderInputs::default(), RenderOptions::default());
    options.profile = profile;
    inputs.composite = read(&folder.join("xr.yaml")).pop();
    inputs.compositions = read(&folder.join("composition.yaml"));
    inputs.functions = read(&folder.join("functions.yaml"));
    let arguments = std::fs::read_to_string(folder.join("args")).unwrap();
    let mut words = arguments.split_whitespace();
    while let Some(flag) = words.next() {
        let mut given = || read(&folder.join(words.next().unwrap()));
        match flag {
            "--extra-resources" | "--required-resources" => inputs.required.extend(given()),
            "--observed-resources" => inputs.observed.extend(given()),
            "--function-credentials" => inputs.credentials.extend(given()),
            "--xrd" => inputs.xrds.extend(given()),
            "--include-context" => options.include_context = true,
            "--include-full-xr" => options.include_full_xr = true,
            "--include-function-results" => options.include_function_results = true,
            _ => panic!("unknown flag {flag}"),
        }
    }
    Ok(Renderer::default().render_now(&inputs, &options)?.documents)
}

fn is_part(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(fields), _) => fields.iter().all(|(key, value)| is_part(value, &whole[key])),
        (Value::Array(some), Value::Array(all)) => {
            some.len() == all.len() && some.iter().zip(all).all(|(part, whole)| is_part(part, whole))
        }
        _ => part == whole,
    }
}

fn agree(rule: &str, mut ours: Vec<Value>, mut theirs: Vec<Value>) -> bool {
    if rule.starts_with("subset") {
        return ours.len() == theirs.len()
            && theirs.iter().all(|part| ours.iter().any(|it| is_part(part, it)));
    }
    for documents in [&mut ours, &mut theirs] {
        if rule.contains("ignoring status.conditions") {
            let xr = documents[0].as_object_mut().unwrap();
            xr.get_mut("status").and_then(Value::as_object_mut).map(|it| it.shift_remove("conditions"));
            xr.retain(|_, value| value.as_object().is_none_or(|map| !map.is_empty()));
        } else if rule.contains("ignoring labels") {
            let labels = documents[1..].iter_mut().filter_map(|it| it["metadata"]["labels"].as_object_mut());
            labels.for_each(|labels| labels.retain(|key, _| !key.starts_with("crossplane.io/claim-")));
        } else {
            assert_eq!(rule, "documents");
        }
    }
    ours == theirs
}

#[test]
fn recorded_cases_agree() {
    let mut disagreeing = Vec::new();
    for folder in folders("cases") {
        let source = std::fs::read_to_string(folder.join("SOURCE")).unwrap();
        let field = |name| source.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let profile = if field("profile: ") == "current" { Profile::Current } else { Profile::Classic };
        for (file, profile) in [("expected.yaml", profile), ("expected-classic.yaml", Profile::Classic)] {
            let Ok(expected) = std::fs::read_to_string(folder.join(file)) else { continue };
            let (ours, theirs) = (render(&folder, profile), kmanifest::yaml::read(&expected).unwrap());
            if !ours.clone().is_ok_and(|ours| agree(field("compare: "), ours, theirs)) {
                let shown = ours.map_or_else(|error| error.to_string(), |it| kmanifest::yaml::write_all(&it));
                eprintln!("=== {}\n{shown}", folder.join(file).display());
                disagreeing.push(folder.join(file));
            }
        }
    }
    assert_eq!(disagreeing, Vec::<PathBuf>::new());
}

#[test]
fn inputs_with_no_recorded_output_render() {
    for folder in folders("inputs-only") {
        for profile in [Profile::Current, Profile::Classic] {
            let failure = render(&folder, profile).err().map(|error| error.to_string());
            // Its condition reads a field that its XR lacks, which is fatal in function-sequencer too.
            if folder.ends_with("sequencer-conditional") {
                assert!(failure.unwrap().contains("it reads `enableOptional`, which is not set"));
            } else {
                assert_eq!(failure, None, "{folder:?}, {profile:?}");
            }
        }
    }
}
