//! `kmanifest serve`

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;

use kmanifest::{Code, Error};
use kmanifest_host::Building;
use kmanifest_host::serve::{ServeOptions, Server};

use crate::arguments::{Reading, SchemaArguments, sources};
use crate::console::{Console, printable};

const EXAMPLES: &str = "\
The server runs until it is interrupted, and then removes the kubeconfig.

Examples:
  kmanifest serve --write-kubeconfig test.kubeconfig &
  kmanifest serve --write-kubeconfig test.kubeconfig crds/ fixtures/ --ready";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Manifests to apply first: files, folders, URLs, or - for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<OsString>,
    /// Write the kubeconfig to this file once the server is ready
    #[arg(long, value_name = "FILE")]
    write_kubeconfig: PathBuf,
    /// Make workloads, Jobs, Pods, PersistentVolumeClaims and load balancers ready at once
    #[arg(long)]
    ready: bool,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) -> Result<(), Error> {
    let (reading, mut options) = (&arguments.reading, ServeOptions::default());
    (options.memory.schemas, options.memory.ready_at_once) =
        (arguments.schemas.load(reading)?, arguments.ready);
    if !arguments.paths.is_empty() {
        let (read, loading) = (reading.building(Building::Named), reading.load_options());
        options.manifests =
            kmanifest_host::load(&sources(&arguments.paths), &read, &loading, &options.memory.schemas)?;
        console.learn(&options.manifests);
    }
    let failure =
        |error: io::Error| Error::new(Code::Internal, format!("signals cannot be watched: {error}"));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
    // Before the file appears, since whoever waits for it may send the signal at once.
    let stopped = runtime.block_on(async { stop_signal() }).map_err(failure)?;
    let server = Server::start(options)?;
    server.write_kubeconfig(&arguments.write_kubeconfig)?;
    let file = printable(&arguments.write_kubeconfig.to_string_lossy());
    console.remark(format_args!("serving {}; its kubeconfig is {file}", server.url()));
    runtime.block_on(stopped);
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
