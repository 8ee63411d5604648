//! Answers recorded from real programs. They live beside the repository, and are optional.

use std::path::PathBuf;

use serde_json::Value;

/// A file or folder of the recorded data, or `None` (reported as a skip) when the data is absent.
pub fn path(relative: &str) -> Option<PathBuf> {
    let data = crate::repository().parent()?.join("shared/data");
    if !data.is_dir() {
        crate::report_skip("there is no ../shared/data");
        return None;
    }
    Some(data.join(relative))
}

/// The rows of a JSON Lines file of the recorded data.
pub fn rows(relative: &str) -> Option<Vec<Value>> {
    let text = std::fs::read_to_string(path(relative)?).expect("the recorded file is readable");
    let rows: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).expect("a JSON row")).collect();
    assert!(!rows.is_empty(), "{relative} has no rows");
    Some(rows)
}
