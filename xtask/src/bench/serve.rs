//! The time until a fresh cluster gives its first object, beside etcd with kube-apiserver.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use kmanifest_testkit::control_plane::ControlPlane;
use tempfile::TempDir;

use super::{median, time};
use crate::shell::command;

pub(super) fn run(ours: &Path, rounds: usize) -> Result<()> {
    // The first start may have to install the programs.
    drop(ControlPlane::start()?);
    let (mut own, mut real) = (Vec::new(), Vec::new());
    for _ in 0..rounds {
        own.push(first_answer(ours)?);
        let start = Instant::now();
        let _plane = ControlPlane::start()?;
        real.push(start.elapsed());
    }
    let (own, real) = (median(own), median(real));
    println!("| | kmanifest serve | etcd and kube-apiserver | Ratio |\n|---|---|---|---|");
    println!("| First answer | {:.1} ms | {:.0} ms | {:.0} |", own * 1e3, real * 1e3, real / own);
    Ok(())
}

fn first_answer(ours: &Path) -> Result<Duration> {
    let folder = TempDir::new()?;
    let (kubeconfig, start) = (folder.path().join("kubeconfig"), Instant::now());
    let mut server =
        command(ours, "serve --write-kubeconfig").arg(&kubeconfig).stderr(Stdio::null()).spawn()?;
    while !kubeconfig.exists() {
        ensure!(server.try_wait()?.is_none(), "the server has ended");
        std::thread::sleep(Duration::from_millis(1));
    }
    let answer = time(command(ours, "get namespace/default --kubeconfig").arg(&kubeconfig), folder.path(), 0);
    let elapsed = start.elapsed();
    server.kill()?;
    server.wait()?;
    answer.map(|_| elapsed)
}
