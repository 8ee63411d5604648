//! Compares strategic merge with `kubectl patch --local`.
//! `KMANIFEST_MERGE_ROUNDS` sets the number of patches.

use std::collections::HashMap;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use kmanifest::merge::{PatchType, apply_patch, create_patch};
use kmanifest_testkit::tools;
use serde_json::Value;

use super::generate;
use crate::support::server_schemas;

const OBJECTS_PER_PATCH: usize = 25;

fn rounds() -> u64 {
    std::env::var("KMANIFEST_MERGE_ROUNDS").map_or(16, |rounds| rounds.parse().unwrap())
}

/// The patched objects by name. Those for which kubectl refuses the patch are missing.
fn kubectl_patch(kubectl: &Path, objects: &[Value], patch: &Value) -> HashMap<String, Value> {
    let folder = tempfile::tempdir().unwrap();
    let input: String = objects.iter().map(|object| format!("{object}\n")).collect();
    std::fs::write(folder.path().join("objects.json"), input).unwrap();
    std::fs::write(folder.path().join("config"), "").unwrap();
    let output = Command::new(kubectl)
        .current_dir(folder.path())
        .args(["--kubeconfig=config", "patch", "--local", "-f", "objects.json", "-o", "json", "-p"])
        .arg(patch.to_string())
        .output()
        .unwrap();
    let patched =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map(Result::unwrap);
    patched.map(|object| (object["metadata"]["name"].as_str().unwrap().to_owned(), object)).collect()
}

/// kubectl leaves directives behind in a value that it takes over whole. We never do.
fn without_leftovers(value: &Value) -> Value {
    match value {
        Value::Object(map) => map
            .iter()
            .filter(|(key, child)| !key.starts_with('$') && child["$patch"] != "delete")
            .map(|(key, child)| (key.clone(), without_leftovers(child)))
            .collect(),
        Value::Array(items) => {
            items.iter().filter(|item| item["$patch"].is_null()).map(without_leftovers).collect()
        }
        _ => value.clone(),
    }
}

#[test]
fn kubectl_too_refuses_to_replace_a_list_of_a_kind_with_no_schema() {
    let Some(kubectl) = tools::or_skip(tools::kubernetes("kubectl")) else { return };
    let patch = serde_json::json!({"spec": {"containers": super::named("a")}});
    for (kind, is_taken) in [("Pod", true), ("Unknown", false)] {
        let object = super::object(kind, serde_json::json!({"containers": super::named("ab")}));
        let ours = apply_patch(&object, &patch, PatchType::Strategic, &server_schemas());
        let theirs = kubectl_patch(&kubectl, &[object], &patch);
        assert_eq!((ours.is_ok(), theirs.contains_key("web")), (is_taken, is_taken), "{kind}");
    }
}

#[test]
fn random_patches_give_what_kubectl_gives() {
    let Some(kubectl) = tools::or_skip(tools::kubernetes("kubectl")) else { return };
    let schemas = server_schemas();
    let (mut accepted, mut refused, mut disagreements) = (0, 0, Vec::new());
    for seed in 0..rounds() {
        let mut rng = Rng::with_seed(seed);
        let patch = generate::pod_patch(&mut rng, true);
        let pods: Vec<_> = (0..OBJECTS_PER_PATCH).map(|n| generate::pod(&mut rng, &n.to_string())).collect();
        let answers = kubectl_patch(&kubectl, &pods, &patch);
        for (name, pod) in pods.iter().enumerate() {
            let theirs = answers.get(&name.to_string()).map(without_leftovers);
            let ours = apply_patch(pod, &patch, PatchType::Strategic, &schemas);
            *(if theirs.is_some() { &mut accepted } else { &mut refused }) += 1;
            if ours.as_ref().ok() != theirs.as_ref() {
                let ours = ours.unwrap_or_else(|error| error.to_string().into());
                let theirs = theirs.unwrap_or_default();
                disagreements
                    .push(format!("seed {seed}\npod {pod}\npatch {patch}\nours {ours}\nkubectl {theirs}"));
            }
        }
    }
    disagreements.sort_by_key(String::len);
    println!("kubectl accepted {accepted} and refused {refused}");
    assert!(disagreements.is_empty(), "{} disagree; the shortest: {}", disagreements.len(), disagreements[0]);
    assert!(accepted > refused);
}

#[test]
fn kubectl_follows_generated_patches() {
    let Some(kubectl) = tools::or_skip(tools::kubernetes("kubectl")) else { return };
    for seed in 0..rounds() / 2 {
        let mut rng = Rng::with_seed(seed);
        let (before, after) = (generate::pod(&mut rng, "web"), generate::pod(&mut rng, "web"));
        let patch = create_patch(&before, &after, PatchType::Strategic, &server_schemas()).unwrap();
        assert_eq!(
            kubectl_patch(&kubectl, &[before], &patch).get("web"),
            Some(&after),
            "seed {seed}: {patch}"
        );
    }
}
