//! The `kmanifest` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    kmanifest_cli::run(std::env::args_os()).into()
}
