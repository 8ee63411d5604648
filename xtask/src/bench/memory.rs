//! The peak memory of the command on inputs as large as the dump of a real cluster.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use kmanifest::yaml;
use serde_json::{Value, json};

use super::workload::{Workload, renamed};
use crate::shell::{Run, command};

const INPUT_BYTES: usize = 100_000_000;
const CRDS: usize = 1500;
const CAP: &str = "ulimit -v 524288";
const UNDER_CAP: [&str; 5] = ["validate", "load", "redact", "query $..image", "fingerprint --unkeyed"];

/// A child's peak counts that of its parent, so a small process starts it.
const MEASURE: &str = "import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
start = time.monotonic()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
kib = usage.ru_maxrss / (1024 if sys.platform == 'darwin' else 1)
print([os.waitstatus_to_exitcode(status), kib / 1024, time.monotonic() - start, usage.ru_utime + usage.ru_stime])";

pub(super) struct Usage {
    status: f64,
    pub(super) mib: f64,
    seconds: f64,
    cores: f64,
}

impl Usage {
    pub(super) fn of(job: &Command) -> Result<Self> {
        let printed =
            command("python3", "-S -c").arg(MEASURE).arg(job.get_program()).args(job.get_args()).read()?;
        let [status, mib, seconds, busy]: [f64; 4] = serde_json::from_str(&printed)?;
        ensure!(status == 0.0 || status == 1.0, "{job:?} ended with status {status}");
        Ok(Self { status, mib, seconds, cores: busy / seconds })
    }
}

type Form = fn(Vec<Value>) -> String;

const FORMS: [(&str, Form); 4] = [
    ("YAML List", |objects| yaml::write(&list(objects))),
    ("YAML stream", |objects| yaml::write_all(&objects)),
    ("JSON List", |objects| format!("{:#}\n", list(objects))),
    ("JSON stream", |objects| objects.iter().map(|object| format!("{object}\n")).collect()),
];

pub(super) fn run(ours: &Path, workload: &Workload) -> Result<()> {
    let patch = workload.write("patch", &[json!({"metadata": {"labels": {"team": "shop"}}})])?;
    println!(
        "\n| 100 MB | {} | `diff` | `merge` |",
        UNDER_CAP.map(|words| format!("`{}`", verb(words))).join(" | ")
    );
    println!("|---|---|---|---|---|---|---|---|");
    for (name, form) in FORMS {
        let count = INPUT_BYTES * workload.objects.len() / form(workload.objects.clone()).len();
        let file = workload.folder.path().join("large");
        fs::write(&file, form(renamed(&workload.objects, count)))?;
        let mut cells = Vec::new();
        for words in UNDER_CAP {
            let mut job = command("sh", "-c");
            job.arg(format!("{CAP} && exec \"$@\"")).arg("-").arg(ours).args(words.split(' ')).arg(&file);
            let Usage { status, mib, seconds, cores } = Usage::of(&job)?;
            // A refusal would take little memory too.
            ensure!(status == 0.0 || words == "validate", "`{words}` has refused the {name}");
            cells.push(format!("{mib:.0} MiB, {seconds:.1} s, {cores:.1} cores"));
        }
        let diff = Usage::of(command(ours, "diff").arg(&file).arg("--live").arg(&file))?;
        let merge = Usage::of(command(ours, "merge --all").args([&file, &patch]))?;
        ensure!(merge.status == 0.0, "`merge` has refused the {name}");
        let bytes = fs::metadata(&file)?.len() as f64;
        let times = |usage: Usage, inputs: f64| usage.mib * f64::from(1 << 20) / (bytes * inputs);
        println!(
            "| {name} | {} | {:.1} times | {:.1} times |",
            cells.join(" | "),
            times(diff, 2.0),
            times(merge, 1.0)
        );
    }

    let (crds, bytes) = many_crds(workload)?;
    println!("\n| With {CRDS} CRDs as schemas, {} MB | Peak memory |\n|---|---|", bytes / 1_000_000);
    for verb in ["validate", "load"] {
        let usage = Usage::of(command(ours, verb).arg("examples/shop").arg("--schema").arg(&crds))?;
        println!("| `{verb}` | {:.0} MiB |", usage.mib);
    }
    Ok(())
}

fn verb(words: &str) -> &str {
    words.split(' ').next().unwrap_or(words)
}

fn list(items: Vec<Value>) -> Value {
    json!({"apiVersion": "v1", "items": items, "kind": "List", "metadata": {"resourceVersion": ""}})
}

/// A folder of copies of the workload's CRDs, each in a group of its own, and its size.
fn many_crds(workload: &Workload) -> Result<(PathBuf, usize)> {
    let schema = workload.schema.as_deref().context("`--file` needs `--schema` here")?;
    let files: Vec<_> = match schema.is_dir() {
        true => fs::read_dir(schema)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?,
        false => vec![schema.to_owned()],
    };
    let mut crds = Vec::new();
    for file in files {
        let text = fs::read_to_string(file)?;
        crds.extend(text.split("\n---\n").filter(|text| text.contains("\n  group: ")).map(str::to_owned));
    }
    let (folder, mut bytes) = (workload.folder.path().join("crds"), 0);
    fs::create_dir_all(&folder)?;
    for (number, crd) in (0..CRDS).zip(crds.iter().cycle()) {
        let copy = crd.replacen("\n  group: ", &format!("\n  group: copy{number}."), 1);
        bytes += copy.len();
        fs::write(folder.join(format!("{number}.yaml")), copy)?;
    }
    Ok((folder, bytes))
}
