//! A diff as text, in the unified format.

use serde_json::Value;

use super::hunks::hunks;
use super::report::{Change, DiffReport, DiffStatus, ResourceDiff};
use crate::path::{Path, Segment};
use crate::redact::MASK;
use crate::yaml;

impl DiffReport {
    /// The unified diffs of all the objects that differ.
    pub fn unified(&self) -> String {
        self.resources.iter().map(ResourceDiff::unified).collect()
    }
}

impl ResourceDiff {
    /// The fields concerned as YAML, from live or old (`-`) to desired or new (`+`); empty when nothing differs.
    pub fn unified(&self) -> String {
        let whole = || self.whole.as_ref().map(|whole| yaml::write(&whole.peek())).unwrap_or_default();
        // Among other fields, a long text's hunk would be far from its key.
        let (mut fields, mut texts) = (Vec::new(), String::new());
        for change in &self.changes {
            match change.line_hunks(&format!(" {}", one_line(&change.path.to_string()))) {
                Some(hunks) => texts.push_str(&hunks),
                None => fields.push(change),
            }
        }
        let (live, desired) = match self.status {
            DiffStatus::Unchanged | DiffStatus::Kept => return String::new(),
            DiffStatus::Failed if self.changes.is_empty() => return String::new(),
            DiffStatus::Missing => (String::new(), whole()),
            DiffStatus::Removed => (whole(), String::new()),
            DiffStatus::Changed | DiffStatus::Failed => excerpts(&fields),
        };
        let build = self.id.build.as_ref().map(|build| format!(" in {build}"));
        let name = one_line(&format!("{}{}", self.id, build.unwrap_or_default()));
        let hunks = hunks(&live, &desired, CONTEXT_LINES);
        let (before, after) = if self.is_between_manifests { ("old", "new") } else { ("live", "desired") };
        format!("--- {name} ({before})\n+++ {name} ({after})\n{hunks}{texts}")
    }
}

/// Enough to show the way down to a field of a container in a CronJob.
const CONTEXT_LINES: u32 = 10;

/// Both sides have the keys that lead to each field, so those lines become the context.
fn excerpts(changes: &[&Change]) -> (String, String) {
    let mut changes: Vec<_> = changes.iter().map(|&change| (labels(&change.path), change)).collect();
    changes.sort_by(|(left, _), (right, _)| left.cmp(right));
    let (mut live, mut desired) = (String::new(), String::new());
    let mut open: &[String] = &[];
    for (labels, change) in &changes {
        let Some((field, parents)) = labels.split_last() else { continue };
        let shared = parents.iter().zip(open).take_while(|(new, old)| new == old).count();
        for (text, value) in [&mut live, &mut desired].into_iter().zip(marked_values(change)) {
            for (depth, parent) in parents.iter().enumerate().skip(shared) {
                push_indented(text, depth, &format!("{}:", one_line(parent)));
            }
            if let Some(value) = value {
                push_indented(text, parents.len(), &yaml::write(&Value::from_iter([(field.clone(), value)])));
            }
        }
        open = parents;
    }
    (live, desired)
}

fn push_indented(text: &mut String, depth: usize, lines: &str) {
    let indent = "  ".repeat(depth);
    text.extend(lines.lines().flat_map(|line| [indent.as_str(), line, "\n"]));
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn marked_values(change: &Change) -> [Option<Value>; 2] {
    let mut values = [change.live.clone(), change.desired.clone()];
    if let [Some(before), Some(after)] = &mut values
        && change.masked
        && before == after
    {
        mark(before, "before");
        mark(after, "after");
    }
    values
}

/// Tells two masks apart, since the values behind them differ.
fn mark(value: &mut Value, side: &str) {
    match value {
        Value::String(text) => *text = text.replace(MASK, &format!("{MASK} ({side})")),
        Value::Array(items) => items.iter_mut().for_each(|item| mark(item, side)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mark(field, side)),
        _ => {}
    }
}

/// The keys on the way to a field. A list item joins its list's key, as in `containers[name=app]`.
fn labels(path: &Path) -> Vec<String> {
    let mut labels: Vec<String> = Vec::new();
    for step in path.segments() {
        match (step, labels.last_mut()) {
            (Segment::Key(key), _) => labels.push(key.clone()),
            (item, Some(list)) => list.push_str(&Path::root().with(item.clone()).to_string()),
            (item, None) => labels.push(Path::root().with(item.clone()).to_string()),
        }
    }
    if labels.is_empty() { vec![path.to_string()] } else { labels }
}
