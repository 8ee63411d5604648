//! Renders the example beside function-pythonic, which composes the same resources with its own function.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use kmanifest_testkit::tools;
use serde_json::Value;

use super::alternate;
use crate::shell::{Run, command};

const XR: &str = "examples/composition/xr.yaml";

pub(super) fn run(ours: &Path, rounds: usize) -> Result<()> {
    // The classic profile is the one that function-pythonic follows.
    let mut commands = [
        command(ours, &format!("render {XR} examples/composition/composition.yaml --profile classic")),
        command(
            tools::pythonic()?.join("function-pythonic"),
            &format!("render {XR} xtask/src/bench/pythonic.yaml"),
        ),
    ];
    // This also fills the caches of both.
    let (mine, theirs) = (composed(&mut commands[0])?, composed(&mut commands[1])?);
    ensure!(!mine.is_empty() && mine == theirs, "the composed resources differ:\n{mine:#?}\n{theirs:#?}");

    let [ours, theirs] = alternate(commands, 0, rounds)?.map(|seconds| seconds * 1e3);
    println!("| Whole process | kmanifest render | function-pythonic render | Ratio |\n|---|---|---|---|");
    println!("| {} composed resources | {ours:.1} ms | {theirs:.0} ms | {:.0} |", mine.len(), theirs / ours);
    Ok(())
}

fn composed(render: &mut Command) -> Result<Vec<Value>> {
    let output = render.read()?;
    // function-pythonic logs ahead of its documents, and gives each resource a `ready` that is no field of it.
    let mut documents = kmanifest::yaml::read(output.split_once("---\n").unwrap_or_default().1)?;
    documents
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .for_each(|object| drop(object.shift_remove("ready")));
    Ok(documents.into_iter().skip(1).collect())
}
