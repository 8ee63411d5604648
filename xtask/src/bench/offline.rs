//! Loading, validation and start-up in each front end, beside their peers.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use kmanifest_testkit::repository;
use serde_json::Value;

use super::workload::{Workload, read};
use super::{alternate, library};
use crate::shell::{Run, command};
use crate::{npm, python};

/// A process that takes milliseconds is timed this many times more often.
const SHORT: usize = 10;

pub(super) fn run(ours: &Path, workload: &Workload, rounds: usize) -> Result<()> {
    npm::build::for_browsers()?;
    npm::build::add_addon(&library("kmanifest_node"))?;
    let python = python_with_package(workload.folder.path())?;
    let deployment =
        workload.write("deployment", &read(&repository().join("examples/shop/storefront.yaml"))?[..1])?;
    let in_process = |mut script: Command| -> Result<Value> {
        Ok(serde_json::from_str(&script.arg(rounds.to_string()).args([&workload.file, &deployment]).read()?)?)
    };
    let in_node = |engine| {
        let mut node = command("node", "xtask/src/bench/peers/node.js");
        node.env("KMANIFEST_ENGINE", engine);
        in_process(node)
    };

    // The script runs the command too, so that a busy spell hits it and its peer alike.
    let validate = workload.validate(ours, &workload.file);
    let mut script = python(&["xtask/src/bench/peers/python.py"]);
    let words: Vec<_> = [validate.get_program()]
        .into_iter()
        .chain(validate.get_args())
        .map(|it| it.to_string_lossy())
        .collect();
    script.arg(serde_json::to_string(&words)?).arg(workload.status(ours)?.to_string());
    let of_python = in_process(script)?;
    let rows = [
        (
            "`kmanifest validate`, whole process",
            "PyYAML's C loader, parsing only",
            pair(&of_python["command"])?,
        ),
        ("Python `load`", "PyYAML's C loader", pair(&of_python["load"])?),
        ("Python `validate`, one Deployment", "kubernetes-validate", pair(&of_python["validate"])?),
        ("Node `load`, addon", "js-yaml", pair(&in_node("addon")?)?),
        ("Node `load`, wasm", "js-yaml", pair(&in_node("wasm")?)?),
    ];
    println!(
        "| {} objects | kmanifest | Peer | | Times as fast |\n|---|---|---|---|---|",
        workload.objects.len()
    );
    for (name, peer, [ours, theirs]) in rows {
        println!("| {name} | {} | {peer} | {} | {:.1} |", shown(ours), shown(theirs), theirs / ours);
    }

    let mut one = command(ours, "validate");
    one.arg(&deployment);
    let starts = [
        ("`kmanifest validate`, one Deployment", "`kmanifest --version`", [one, command(ours, "--version")]),
        (
            "`kmanifest validate`, five objects, with the CRDs given and unused",
            "The same without them",
            [workload.validate(ours, Path::new("examples/shop")), command(ours, "validate examples/shop")],
        ),
        (
            "`import kmanifest`",
            "a bare interpreter",
            [python(&["-c", "import kmanifest"]), python(&["-c", "pass"])],
        ),
    ];
    println!("\n| Whole process | | Against | | Times as long |\n|---|---|---|---|---|");
    for (name, base, commands) in starts {
        let [ours, bare] = alternate(commands, 0, rounds * SHORT)?;
        println!("| {name} | {} | {base} | {} | {:.2} |", shown(ours), shown(bare), ours / bare);
    }
    Ok(())
}

/// Lays the package out as its wheel has it, and gives a way to run Python with it.
fn python_with_package(folder: &Path) -> Result<impl Fn(&[&str]) -> Command> {
    let (program, package) = (python::with_peers()?, folder.join("kmanifest"));
    npm::copy_folder(&repository().join("python/kmanifest"), &package)?;
    fs::copy(library("kmanifest_python"), package.join("_native.abi3.so"))?;
    command(&program, "-m compileall -q").arg(package).run()?;
    Ok(move |arguments: &[&str]| {
        let mut python = command(&program, "");
        python.args(arguments).env("PYTHONPATH", folder);
        python
    })
}

/// Our seconds, and the peer's.
fn pair(times: &Value) -> Result<[f64; 2]> {
    serde_json::from_value(times.clone()).context("a script printed no pair of times")
}

pub(super) fn shown(seconds: f64) -> String {
    let decimals = if seconds < 1e-3 { 3 } else { usize::from(seconds < 0.1) };
    format!("{:.decimals$} ms", seconds * 1e3)
}
