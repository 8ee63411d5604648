//! Development tasks.

mod bench;
mod cluster;
mod differential;
mod ecosystem;
mod features;
mod fuzz;
mod generate;
mod installs;
mod npm;
mod python;
mod rust;
mod schemas;
mod shell;
mod test;
mod uniffi;
mod wasm;
mod workflow;

use std::process::ExitCode;

use clap::Parser;

/// Development tasks for kmanifest.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the linters and every test, installing the tools that they need
    Test(test::Arguments),
    /// Installs the packages in every way that users do, and runs the main job with each
    Installs,
    /// Times the release build beside its peers
    Bench(bench::Arguments),
    /// Runs the fuzz targets, for five minutes each
    Fuzz(fuzz::Arguments),
    /// Compares validation with a real API server, on the cases of tests/validation and on random changes
    Differential(differential::Arguments),
    /// Validates checkouts of other repositories, plants typos in copies of them, and prints a table
    Ecosystem(ecosystem::Arguments),
    /// Runs a control plane on loopback until Enter is pressed, and prints its kubeconfig's path
    Cluster(cluster::Arguments),
    /// Regenerates the bindings' types from the table of operations
    Generate(generate::Arguments),
    /// Builds and tests the npm package
    #[command(subcommand)]
    Npm(npm::Task),
    /// Regenerates the field numbers by which `kmanifest serve` reads protobuf, from published sources
    Protobuf(schemas::protobuf::Arguments),
    /// Regenerates the bundled Kubernetes schemas from real API servers, or from published sources
    Schemas(schemas::Arguments),
    /// Builds the library for Kotlin, Swift and Ruby, and writes their sources
    Uniffi(uniffi::Arguments),
    /// Builds the browser workbench, and serves it on loopback until Ctrl-C is pressed
    Workbench(npm::workbench::Arguments),
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> anyhow::Result<()> {
    match task {
        Task::Test(arguments) => test::run(&arguments),
        Task::Installs => installs::run(),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Fuzz(arguments) => fuzz::run(&arguments),
        Task::Differential(arguments) => differential::run(&arguments),
        Task::Ecosystem(arguments) => ecosystem::run(&arguments),
        Task::Cluster(arguments) => cluster::run(arguments),
        Task::Generate(arguments) => generate::run(&arguments),
        Task::Npm(task) => npm::run(&task),
        Task::Protobuf(arguments) => schemas::protobuf::run(&arguments),
        Task::Schemas(arguments) => schemas::run(&arguments),
        Task::Uniffi(arguments) => uniffi::run(&arguments),
        Task::Workbench(arguments) => npm::workbench::run(&arguments),
    }
}
