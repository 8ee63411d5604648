//! Checks the GitHub Actions workflows.

use anyhow::Result;
use kmanifest_testkit::tools;

use crate::shell::{Run, command};

pub(crate) fn lint() -> Result<()> {
    match tools::or_skip(tools::conda("actionlint", &["actionlint=1.7.12"])) {
        Some(prefix) => {
            // Named one by one, since actionlint finds them itself only in a git checkout.
            let workflows = std::fs::read_dir(kmanifest_testkit::repository().join(".github/workflows"))?;
            command(prefix.join("bin/actionlint"), "").args(workflows.flatten().map(|file| file.path())).run()
        }
        None => Ok(()),
    }
}
