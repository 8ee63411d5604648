//! The entries of `managedFields`, and the conflicts with them.

use serde_json::{Value, json};

use super::set::{self, FieldSet};
use crate::cluster::memory::json::{items, set, set_list, text};
use crate::cluster::memory::refusal::{Cause, Outcome, Refusal};

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) manager: String,
    pub(super) is_apply: bool,
    pub(super) api_version: String,
    pub(super) subresource: String,
    pub(super) time: String,
    pub(super) fields: FieldSet,
}

impl Entry {
    /// A manager has one entry for its applies, and one for its updates in each version.
    pub(super) fn is_same_writer(&self, other: &Self) -> bool {
        (&self.manager, self.is_apply, &self.subresource)
            == (&other.manager, other.is_apply, &other.subresource)
            && (self.is_apply || self.api_version == other.api_version)
    }

    fn title(&self) -> String {
        let mut title = format!("\"{}\"", self.manager);
        if !self.subresource.is_empty() {
            title += &format!(" with subresource \"{}\"", self.subresource);
        }
        if self.is_apply { title } else { format!("{title} using {}", self.api_version) }
    }

    fn to_json(&self) -> Value {
        let operation = if self.is_apply { "Apply" } else { "Update" };
        let mut entry =
            json!({"manager": self.manager, "operation": operation, "apiVersion": self.api_version});
        set(&mut entry, "time", Some(self.time.as_str()).filter(|time| !time.is_empty()));
        set(&mut entry, "fieldsType", "FieldsV1");
        set(&mut entry, "fieldsV1", set::write(&self.fields));
        set(&mut entry, "subresource", Some(self.subresource.as_str()).filter(|name| !name.is_empty()));
        entry
    }
}

/// `None` if one is malformed.
pub(super) fn read(object: &Value) -> Option<Vec<Entry>> {
    let entry = |entry: &Value| {
        let word = |name| text(entry, name).to_owned();
        matches!(text(entry, "operation"), "Apply" | "Update").then(|| Entry {
            manager: word("manager"),
            is_apply: entry["operation"] == "Apply",
            api_version: word("apiVersion"),
            subresource: word("subresource"),
            time: word("time"),
            fields: set::read(&entry["fieldsV1"]),
        })
    };
    items(object, "metadata.managedFields").iter().map(entry).collect()
}

pub(super) fn write(object: &mut Value, mut entries: Vec<Entry>) {
    entries.retain(|entry| !entry.fields.is_empty());
    entries
        .sort_by_cached_key(|it| (!it.is_apply, it.time.clone(), it.manager.clone(), it.subresource.clone()));
    set_list(object, "metadata.managedFields", entries.iter().map(Entry::to_json).collect());
}

/// The words are the server's, because programs read them.
pub(super) fn check_conflicts(others: &[Entry], changed: &FieldSet) -> Outcome<()> {
    let (mut causes, mut lines) = (Vec::new(), Vec::new());
    for other in others.iter().filter(|other| !other.fields.is_disjoint(changed)) {
        lines.push(format!("conflicts with {}:", other.title()));
        for field in other.fields.intersection(changed).map(set::spell) {
            lines.push(format!("- {field}"));
            let message = format!("conflict with {}", other.title());
            causes.push(Cause { reason: "FieldManagerConflict", field, message });
        }
    }
    let message = match causes.as_slice() {
        [] => return Ok(()),
        [only] => format!("Apply failed with 1 conflict: {}: {}", only.message, only.field),
        _ => format!("Apply failed with {} conflicts: {}", causes.len(), lines.join("\n")),
    };
    Err(Refusal::new(409, message).with_causes(&causes))
}
