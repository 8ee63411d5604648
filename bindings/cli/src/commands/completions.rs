//! `kmanifest completions`

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::console::Console;

const EXAMPLES: &str = "\
Examples:
  source <(kmanifest completions bash)
  kmanifest completions zsh > ~/.zfunc/_kmanifest
  kmanifest completions fish > ~/.config/fish/completions/kmanifest.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The shell to write a script for
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments, console: &mut Console) {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "kmanifest", &mut script);
    console.print(String::from_utf8_lossy(&script));
}
