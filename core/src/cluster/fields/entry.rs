//! The entries of `managedFields`, and the conflicts with them.

use serde_json::{Value, json};

use super::set::{self, FieldSet};
use crate::object::{Edit, Read};

#[derive(Clone)]
pub(in crate::cluster) struct Entry {
    pub(in crate::cluster) manager: String,
    pub(in crate::cluster) is_apply: bool,
    pub(in crate::cluster) api_version: String,
    pub(in crate::cluster) subresource: String,
    pub(super) time: String,
    pub(in crate::cluster) fields: FieldSet,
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
        entry.set("time", Some(self.time.as_str()).filter(|time| !time.is_empty()));
        entry.set("fieldsType", "FieldsV1");
        entry.set("fieldsV1", set::write(&self.fields));
        entry.set("subresource", Some(self.subresource.as_str()).filter(|name| !name.is_empty()));
        entry
    }
}

/// `None` if one is malformed.
pub(in crate::cluster) fn read(object: &Value) -> Option<Vec<Entry>> {
    let entry = |entry: &Value| {
        let word = |name| entry.at(name).text().to_owned();
        matches!(entry.at("operation").text(), "Apply" | "Update").then(|| Entry {
            manager: word("manager"),
            is_apply: entry["operation"] == "Apply",
            api_version: word("apiVersion"),
            subresource: word("subresource"),
            time: word("time"),
            fields: set::read(&entry["fieldsV1"]),
        })
    };
    object.at("metadata.managedFields").items().iter().map(entry).collect()
}

/// The server keeps one entry for each writer.
pub(in crate::cluster) fn united(entries: Vec<Entry>) -> Vec<Entry> {
    let mut united: Vec<Entry> = Vec::new();
    for entry in entries {
        match united.iter_mut().find(|known| known.is_same_writer(&entry)) {
            Some(known) => known.fields.extend(entry.fields),
            None => united.push(entry),
        }
    }
    united
}

pub(in crate::cluster) fn write(object: &mut Value, mut entries: Vec<Entry>) {
    entries.retain(|entry| !entry.fields.is_empty());
    entries
        .sort_by_cached_key(|it| (!it.is_apply, it.time.clone(), it.manager.clone(), it.subresource.clone()));
    object.set_list("metadata.managedFields", entries.iter().map(Entry::to_json).collect());
}

/// The fields that an apply would take from other managers. The words are the server's, because programs read them.
pub(in crate::cluster) struct Conflicts(Vec<(String, Vec<String>)>);

impl Conflicts {
    pub(super) fn among(others: &[Entry], contested: &FieldSet) -> Option<Self> {
        let rivals = others.iter().filter(|other| !other.fields.is_disjoint(contested));
        let of_rival =
            |other: &Entry| (other.title(), other.fields.intersection(contested).map(set::spell).collect());
        Some(Self(rivals.map(of_rival).collect())).filter(|conflicts| !conflicts.0.is_empty())
    }

    /// Each field, and the words about it.
    pub(in crate::cluster) fn causes(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().flat_map(|(rival, fields)| {
            fields.iter().map(move |field| (field.as_str(), format!("conflict with {rival}")))
        })
    }

    pub(in crate::cluster) fn message(&self) -> String {
        let lines = |(rival, fields): &(String, Vec<String>)| {
            format!("conflicts with {rival}:\n- {}", fields.join("\n- "))
        };
        match self.causes().collect::<Vec<_>>().as_slice() {
            [(field, words)] => format!("Apply failed with 1 conflict: {words}: {field}"),
            all => format!(
                "Apply failed with {} conflicts: {}",
                all.len(),
                self.0.iter().map(lines).collect::<Vec<_>>().join("\n")
            ),
        }
    }
}
