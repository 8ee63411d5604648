//! How time and memory grow with ten times the input.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::alternate;
use super::memory::Usage;
use super::offline::shown;
use super::workload::{Workload, renamed};
use crate::shell::command;

/// An object with this many members, each of which has this text.
type Shape = fn(usize, &str) -> Value;

const SHAPES: [(&str, usize, Shape); 3] =
    [("a List", 100_000, list), ("a map", 100_000, map), ("a keyed list", 10_000, keyed_list)];

pub(super) fn run(ours: &Path, workload: &Workload, rounds: usize) -> Result<()> {
    let count = workload.objects.len();
    let stream = |count| workload.write(&format!("stream-{count}"), &renamed(&workload.objects, count));
    let streams = [stream(count)?, stream(count * 10)?];
    let validate = |file: &PathBuf| workload.validate(ours, file);
    println!("\n| Whole process | A tenth | All | Ratio |\n|---|---|---|---|");
    let name = format!("`validate`, a stream of {}", count * 10);
    print_times(&name, alternate(streams.each_ref().map(validate), workload.status(ours)?, rounds)?);
    let [small, large] =
        [Usage::of(&validate(&streams[0]))?, Usage::of(&validate(&streams[1]))?].map(|it| it.mib);
    println!("| Its peak memory | {small:.0} MiB | {large:.0} MiB | {:.1} |", large / small);

    for (name, size, shape) in SHAPES {
        let version = |size, text| workload.write(&format!("{text}-{size}"), &[shape(size, text)]);
        let versions = |size| anyhow::Ok([version(size, "old")?, version(size, "new")?]);
        let sizes = [versions(size / 10)?, versions(size)?];
        for (verb, status) in [("load", 0), ("merge", 0), ("diff", 1)] {
            let job = |[old, new]: &[PathBuf; 2]| {
                let mut job = command(ours, verb);
                job.arg(old).args((verb == "diff").then_some("--live")).args((verb != "load").then_some(new));
                job
            };
            print_times(
                &format!("`{verb}`, {name} of {size}"),
                alternate(sizes.each_ref().map(job), status, rounds)?,
            );
        }
    }
    Ok(())
}

fn print_times(name: &str, [small, large]: [f64; 2]) {
    println!("| {name} | {} | {} | {:.1} |", shown(small), shown(large), large / small);
}

fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

fn list(size: usize, text: &str) -> Value {
    let items = (0..size).map(|number| config_map(&format!("map-{number}"), json!({"key": text})));
    json!({"apiVersion": "v1", "kind": "List", "items": items.collect::<Value>()})
}

fn map(size: usize, text: &str) -> Value {
    config_map(
        "map",
        (0..size).map(|number| (format!("key-{number}"), text.into())).collect::<Map<_, _>>().into(),
    )
}

fn keyed_list(size: usize, text: &str) -> Value {
    let env: Value =
        (0..size).map(|number| json!({"name": format!("KEY_{number}"), "value": text})).collect();
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "pod"}, "spec": {"containers": [{"name": "app", "env": env}]}})
}
