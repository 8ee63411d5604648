//! `kmanifest edit`

use kmanifest::Error;

use crate::console::Console;

#[derive(clap::Args)]
pub(crate) struct Arguments {}

pub(super) fn run(_: Arguments, _: &mut Console) -> Result<(), Error> {
    Ok(())
}
