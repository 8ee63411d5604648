//! Real programs and recorded data for the tests and the xtask.

pub mod api;
pub mod control_plane;
pub mod docs;
pub mod fault_proxy;
pub mod http_server;
pub mod language_client;
pub mod listing;
pub mod recorded;
pub mod tools;

use std::io::Write;
use std::path::{Path, PathBuf};

/// The root of the repository.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("the crate is two levels down").to_owned()
}

/// Says that a check did not run, past the test harness's output capture.
pub fn report_skip(reason: &str) {
    let thread = std::thread::current();
    let _ = writeln!(std::io::stderr(), "{SKIPPED} {}: {reason}", thread.name().unwrap_or("a check"));
}

/// The reason in a line of output that [`report_skip`] has written, perhaps after the start of another line.
pub fn reason_for_skip(line: &str) -> Option<&str> {
    Some(line.split_once(SKIPPED)?.1.split_once(": ")?.1)
}

const SKIPPED: &str = "SKIPPED";
