//! `cargo xtask cluster`

use anyhow::Result;
use kmanifest_testkit::control_plane::{ControlPlane, Options};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Another Kubernetes release than that of the tests, such as 1.30.3
    #[arg(long)]
    release: Option<String>,
    /// Also run the controllers of namespaces, garbage collection and workloads
    #[arg(long)]
    controllers: bool,
}

pub(crate) fn run(Arguments { release, controllers }: Arguments) -> Result<()> {
    let plane = ControlPlane::start_with(&Options { release, controllers, ..Options::default() })?;
    println!("{}", plane.kubeconfig().display());
    std::io::stdin().read_line(&mut String::new())?;
    Ok(())
}
