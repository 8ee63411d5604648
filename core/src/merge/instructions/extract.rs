//! Splits a manifest into data and instructions.

use serde_json::Value;

use super::{Action, Extracted, Instruction, Step};
use crate::diagnostic::Error;
use crate::merge::directive::{self, DELETE_VALUES, Marker, SET_ORDER};
use crate::merge::error::Outcome;
use crate::merge::identity::Identity;
use crate::merge::selector::{Finder, Selector};
use crate::merge::{Object, field_of, item_of, limits, schema_of};
use crate::schema::{Node, Schemas};

/// Gives `manifest` without its strategic merge directives, and those directives as instructions.
///
/// ```
/// use kmanifest::merge::{apply_instructions, extract_instructions};
/// use kmanifest::schema::Schemas;
/// use serde_json::json;
///
/// let pod = |containers| json!({"apiVersion": "v1", "kind": "Pod", "spec": {"containers": containers}});
/// let manifest = pod(json!([{"name": "app"}, {"name": "log", "$patch": "delete"}]));
/// let found = extract_instructions(&manifest, &Schemas::default())?;
/// assert_eq!(found.clean, pod(json!([{"name": "app"}])));
///
/// let live = pod(json!([{"name": "log"}, {"name": "app"}, {"name": "mesh"}]));
/// let applied = apply_instructions(&found.instructions, &found.clean, &live)?;
/// assert_eq!(applied.object, pod(json!([{"name": "app"}, {"name": "mesh"}])));
/// # Ok::<(), kmanifest::Error>(())
/// ```
///
/// # Errors
/// A directive is malformed, or sits in a list item that nothing identifies.
/// The error names the object, and its path is a place in the manifest.
pub fn extract_instructions(manifest: &Value, schemas: &Schemas) -> Result<Extracted, Error> {
    let mut found = Found::default();
    let clean = limits::check_depth(&[manifest])
        .and_then(|()| directive::check("a manifest", manifest))
        .and_then(|map| found.map(map, schema_of(manifest, schemas)))
        .map_err(|error| error.about("read the directives of", manifest))?;
    found.0.iter_mut().for_each(|instruction| instruction.path.reverse());
    Ok(Extracted { clean: Value::Object(clean), instructions: found.0 })
}

/// The instructions so far. Their paths are innermost first, and grow as the walk returns.
#[derive(Default)]
struct Found(Vec<Instruction>);

impl Found {
    fn add(&mut self, step: Option<Step>, action: Action) {
        self.0.push(Instruction { path: Vec::from_iter(step), action });
    }

    /// Puts the instructions from `start` on below one more step.
    fn nest(&mut self, start: usize, step: &Step) {
        self.0.iter_mut().skip(start).for_each(|instruction| instruction.path.push(step.clone()));
    }

    /// Gives the clean value, or `None` where there is nothing but deletions.
    fn value(&mut self, value: &Value, node: Option<&Node>) -> Outcome<Option<Value>> {
        match value {
            _ if Marker::of(value) == Some(Marker::Delete) => {
                self.add(None, Action::Delete);
                Ok(None)
            }
            Value::Object(map) => Ok(Some(Value::Object(self.map(map, node)?))),
            Value::Array(items) => Ok(self.list(items, node)?.map(Value::Array)),
            _ => Ok(Some(value.clone())),
        }
    }

    fn map(&mut self, map: &Object, node: Option<&Node>) -> Outcome<Object> {
        if Marker::of_map(map) == Some(Marker::Replace) {
            self.add(None, Action::Replace);
            return Found::default().fields(map, node);
        }
        if let Some(keys) = directive::retained_keys(map)? {
            self.add(None, Action::RetainKeys(keys.into_iter().map(str::to_owned).collect()));
        }
        let clean = self.fields(map, node)?;
        for (field, values) in directive::for_lists(map, DELETE_VALUES) {
            self.add(Some(Step::Key(field.to_owned())), Action::DeleteValues(values.to_vec()));
        }
        for (field, entries) in directive::for_lists(map, SET_ORDER) {
            let action = order(entries, field_of(node, field))
                .map_err(|error| error.under(&format!("{SET_ORDER}{field}")))?;
            self.add(Some(Step::Key(field.to_owned())), action);
        }
        Ok(clean)
    }

    fn fields(&mut self, map: &Object, node: Option<&Node>) -> Outcome<Object> {
        let mut clean = Object::new();
        for (key, child) in directive::data(map) {
            let start = self.0.len();
            let value = self.value(child, field_of(node, key)).map_err(|error| error.under(key))?;
            self.nest(start, &Step::Key(key.clone()));
            clean.extend(value.map(|value| (key.clone(), value)));
        }
        Ok(clean)
    }

    fn list(&mut self, items: &[Value], node: Option<&Node>) -> Outcome<Option<Vec<Value>>> {
        let identity = Identity::of(node);
        let select =
            |index: usize, item| Selector::of(item, identity.as_ref()).map_err(|error| error.at(index));
        let replaced = items.iter().any(is_list_marker);
        let first = self.0.len();
        let (mut clean, mut deleted) = (Vec::new(), Vec::new());
        for (index, item) in items.iter().enumerate().filter(|(_, item)| !is_list_marker(item)) {
            if Marker::of(item) == Some(Marker::Delete) {
                deleted.push(select(index, item)?);
                continue;
            }
            let start = self.0.len();
            clean.extend(self.value(item, item_of(node)).map_err(|error| error.at(index))?);
            if self.0.len() > start && !replaced {
                self.nest(start, &Step::Item(select(index, item)?));
            }
        }
        if replaced {
            self.0.truncate(first);
            self.add(None, Action::Replace);
            return Ok(Some(clean));
        }
        // An empty list would ask the server to clear the field, which deletions alone do not.
        let only_deletions = clean.is_empty() && !deleted.is_empty();
        self.deletions(&deleted, &clean);
        Ok((!only_deletions).then_some(clean))
    }

    /// An item that is deleted and also given anew is replaced.
    fn deletions(&mut self, deleted: &[Selector], clean: &[Value]) {
        let mut finder = Finder::new(clean);
        for selector in deleted {
            let action = if finder.find(selector).is_empty() { Action::Delete } else { Action::Replace };
            self.add(Some(Step::Item(selector.clone())), action);
        }
    }
}

/// `- $patch: replace` alone stands for the list. Beside fields, it stands for its item.
fn is_list_marker(item: &Value) -> bool {
    Marker::of(item) == Some(Marker::Replace) && item.as_object().is_some_and(|map| map.len() == 1)
}

fn order(entries: &[Value], node: Option<&Node>) -> Outcome<Action> {
    if !entries.iter().any(Value::is_object) {
        return Ok(Action::OrderValues(entries.to_vec()));
    }
    let identity = Identity::of(node);
    let select = |(index, entry)| Selector::of(entry, identity.as_ref()).map_err(|error| error.at(index));
    entries.iter().enumerate().map(select).collect::<Outcome<_>>().map(Action::OrderItems)
}
