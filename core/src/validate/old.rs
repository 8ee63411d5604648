//! The objects that manifests would replace.

use std::collections::HashMap;

use serde_json::Value;

use crate::schema::group;

/// Group, kind and name.
type Key = [String; 3];

/// By name, and then by namespace.
#[derive(Clone, Default)]
pub(super) struct OldObjects(HashMap<Key, HashMap<String, Value>>);

impl OldObjects {
    pub(super) fn add(&mut self, object: Value) {
        if let Some(key) = key(&object) {
            self.0.entry(key).or_default().insert(namespace(&object).to_owned(), object);
        }
    }

    /// Where either side names no namespace, the only object of that name is meant.
    pub(super) fn find(&self, object: &Value, is_namespaced: bool) -> Option<&Value> {
        if self.0.is_empty() {
            return None;
        }
        let (namesakes, wanted) = (self.0.get(&key(object)?)?, namespace(object));
        let is_vague = wanted.is_empty() || !is_namespaced;
        let only = namesakes.values().next().filter(|_| is_vague && namesakes.len() == 1);
        namesakes.get(wanted).or(only).or_else(|| namesakes.get(if is_vague { "default" } else { "" }))
    }
}

/// Shows no object, since they may hold secrets.
impl std::fmt::Debug for OldObjects {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
    }
}

fn key(object: &Value) -> Option<Key> {
    let name = object["metadata"]["name"].as_str().filter(|name| !name.is_empty())?;
    Some([group(object["apiVersion"].as_str()?), object["kind"].as_str()?, name].map(str::to_owned))
}

fn namespace(object: &Value) -> &str {
    object["metadata"]["namespace"].as_str().unwrap_or_default()
}
