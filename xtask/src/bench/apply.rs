//! Applies and compares many objects on a real API server, beside kubectl.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools;
use serde_json::json;
use tempfile::TempDir;

use super::{median, time};
use crate::shell::command;

const OBJECTS: usize = 500;

/// One job for both programs: its name, the verb, which version of the manifests, and the exit status.
const JOBS: [(&str, &str, usize, i32); 5] = [
    ("apply, all new", "apply", 0, 0),
    ("apply, none changed", "apply", 0, 0),
    ("diff, none changed", "diff", 0, 0),
    ("diff, all changed", "diff", 1, 1),
    ("apply, all changed", "apply", 1, 0),
];

pub(super) fn run(ours: PathBuf, rounds: usize) -> Result<()> {
    let programs = [(ours, ""), (tools::kubernetes("kubectl")?, "--server-side -f")];
    let (plane, folder) = (ControlPlane::start()?, TempDir::new()?);
    for version in 0..2 {
        fs::write(folder.path().join(format!("{version}.yaml")), config_maps(version))?;
    }
    let mut times = JOBS.map(|_| [Vec::new(), Vec::new()]);
    for round in 0..rounds {
        for (side, (program, flags)) in programs.iter().enumerate() {
            let namespace = format!("bench-{round}-{side}");
            plane.post("/api/v1/namespaces", &json!({"metadata": {"name": namespace}}))?;
            for (job, (_, verb, version, status)) in JOBS.iter().enumerate() {
                let mut command = command(program, &format!("{verb} -n {namespace} {flags} {version}.yaml"));
                times[job][side].push(time(
                    command.env("KUBECONFIG", plane.kubeconfig()),
                    folder.path(),
                    *status,
                )?);
            }
        }
    }
    println!("| {OBJECTS} ConfigMaps | kmanifest | kubectl --server-side | Ratio |\n|---|---|---|---|");
    for ((name, ..), sides) in JOBS.iter().zip(times) {
        let [ours, theirs] = sides.map(median);
        println!("| {name} | {ours:.2} s | {theirs:.2} s | {:.1} |", theirs / ours);
    }
    Ok(())
}

fn config_maps(version: usize) -> String {
    let data = format!("data:\n  mode: version-{version}\n  endpoint: https://shop.example.com/api\n");
    (0..OBJECTS)
        .map(|number| {
            format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: map-{number}\n{data}")
        })
        .collect()
}
