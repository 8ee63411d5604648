//! A diff as text, in the unified format.

use serde_json::{Map, Value};
use similar::TextDiff;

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
    /// The fields concerned as YAML, from live (`-`) to desired (`+`); empty when nothing differs.
    pub fn unified(&self) -> String {
        let whole = || self.whole.as_ref().map(yaml::write).unwrap_or_default();
        let (live, desired) = match self.status {
            DiffStatus::Unchanged => return String::new(),
            DiffStatus::Missing => (String::new(), whole()),
            DiffStatus::Removed => (whole(), String::new()),
            DiffStatus::Changed => excerpts(&self.changes),
        };
        let name = self.id.to_string().replace(char::is_control, " ");
        let hunks =
            TextDiff::from_lines(&live, &desired).unified_diff().context_radius(CONTEXT_LINES).to_string();
        format!("--- {name} (live)\n+++ {name} (desired)\n{hunks}")
    }
}

/// Enough to show the way down to a field of a container in a CronJob.
const CONTEXT_LINES: usize = 10;

fn excerpts(changes: &[Change]) -> (String, String) {
    let (mut live, mut desired) = (Map::new(), Map::new());
    for change in changes {
        let mut values = [change.live.clone(), change.desired.clone()];
        if let [Some(before), Some(after)] = &mut values
            && change.masked
            && before == after
        {
            mark(before, "before");
            mark(after, "after");
        }
        let labels = labels(&change.path);
        for (excerpt, value) in [&mut live, &mut desired].into_iter().zip(values) {
            insert(excerpt, &labels, value);
        }
    }
    (text_of(live), text_of(desired))
}

/// A parent whose fields are all on the other side is written as a bare key, so that its line is context.
fn text_of(excerpt: Map<String, Value>) -> String {
    if excerpt.is_empty() {
        return String::new();
    }
    yaml::write(&excerpt.into()).replace(&format!(": {NO_FIELDS}\n"), ":\n")
}

const NO_FIELDS: &str = "kmanifest-no-fields-on-this-side";

/// Tells two masks apart, since the values behind them differ.
fn mark(value: &mut Value, side: &str) {
    match value {
        Value::String(text) if text == MASK => *text = format!("{MASK} ({side})"),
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

fn insert(excerpt: &mut Map<String, Value>, labels: &[String], value: Option<Value>) {
    match labels {
        [] => {}
        [last] => excerpt.extend(value.map(|value| (last.clone(), value))),
        [first, rest @ ..] => {
            let parent = excerpt.entry(first).or_insert(Value::Null);
            let mut fields = match parent.take() {
                Value::Object(fields) => fields,
                _ => Map::new(),
            };
            insert(&mut fields, rest, value);
            *parent = if fields.is_empty() { NO_FIELDS.into() } else { fields.into() };
        }
    }
}
