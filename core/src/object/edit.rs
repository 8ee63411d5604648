//! Changes a value of any shape. A value of the wrong type is left as it is, for validation to find.

use serde_json::{Map, Value};

use super::Read;

/// Places are keys with dots between them.
#[cfg_attr(not(feature = "cluster"), allow(dead_code, reason = "a small build makes few changes"))]
pub(crate) trait Edit: Read {
    fn at_mut(&mut self, keys: &str) -> Option<&mut Value>;

    /// The map at a place, which is made if nothing is there.
    fn map_at(&mut self, keys: &str) -> Option<&mut Map<String, Value>>;

    fn items_mut(&mut self, keys: &str) -> std::slice::IterMut<'_, Value> {
        self.at_mut(keys).and_then(Value::as_array_mut).map(|items| items.iter_mut()).unwrap_or_default()
    }

    /// Null removes the field.
    fn set(&mut self, keys: &str, new: impl Into<Value>) {
        let ((parent, key), new) = (keys.rsplit_once('.').unwrap_or(("", keys)), new.into());
        if new.is_null() {
            self.remove(parent, key);
        } else if let Some(map) = self.map_at(parent) {
            map.insert(key.to_owned(), new);
        }
    }

    /// The key may have dots.
    fn remove(&mut self, parent: &str, key: &str) {
        self.at_mut(parent).and_then(Value::as_object_mut).map(|map| map.shift_remove(key));
    }

    /// Sets a field that is absent.
    fn fill(&mut self, keys: &str, default: impl Into<Value>) {
        if self.at(keys).is_null() {
            self.set(keys, default);
        }
    }

    /// An empty list is left out.
    fn set_list(&mut self, keys: &str, list: Vec<Value>) {
        self.set(keys, Some(list).filter(|list| !list.is_empty()));
    }

    fn retain(&mut self, keys: &str, keeps: impl Fn(&Value) -> bool) {
        let kept = self.at(keys).items().iter().filter(|item| keeps(item)).cloned().collect();
        self.set_list(keys, kept);
    }
}

impl Edit for Value {
    fn at_mut(&mut self, keys: &str) -> Option<&mut Value> {
        keys.split_terminator('.').try_fold(self, |value, key| value.get_mut(key))
    }

    fn map_at(&mut self, keys: &str) -> Option<&mut Map<String, Value>> {
        keys.split_terminator('.').try_fold(self.as_object_mut()?, |map, key| {
            let inner = map.entry(key).or_insert(Value::Null);
            if inner.is_null() {
                *inner = Map::new().into();
            }
            inner.as_object_mut()
        })
    }
}
