//! The listings of the public API in `tests/api`.

use std::collections::HashSet;
use std::{env, fs};

use anyhow::{Result, bail};

/// Compares the lines with the committed listing, or writes them there if `KMANIFEST_RECORD` is set.
/// `command` is the one that runs this check.
pub fn check(name: &str, lines: &[String], command: &str) -> Result<()> {
    let relative = format!("tests/api/{name}.txt");
    let file = crate::repository().join(&relative);
    if env::var_os("KMANIFEST_RECORD").is_some() {
        return Ok(fs::write(file, lines.join("\n") + "\n")?);
    }
    let recorded = fs::read_to_string(file)?;
    let (old, new): (Vec<_>, Vec<_>) =
        (recorded.lines().collect(), lines.iter().map(String::as_str).collect());
    if old == new {
        return Ok(());
    }
    let changes = only_in(&old, &new, '-') + &only_in(&new, &old, '+');
    let changes = if changes.is_empty() { "the order of the lines\n" } else { &changes };
    bail!(
        "the public API differs from {relative}:\n{changes}\
         A line that goes or changes may break users. If it is meant, run `KMANIFEST_RECORD=1 {command}`"
    )
}

fn only_in(these: &[&str], others: &[&str], sign: char) -> String {
    let others: HashSet<_> = others.iter().collect();
    these.iter().filter(|line| !others.contains(line)).map(|line| format!("{sign} {line}\n")).collect()
}
