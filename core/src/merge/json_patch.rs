//! JSON Patch (RFC 6902) through the `json-patch` crate, with key order, limits and messages added.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use json_patch::jsonptr::{Pointer, PointerBuf};
use json_patch::{
    AddOperation, PatchErrorKind, PatchOperation, RemoveOperation, ReplaceOperation, TestOperation,
};
use serde_json::Value;

use super::Object;
use super::error::{MergeError, Outcome, as_map};
use super::limits::{allow_depth, measure};
use crate::diagnostic::quote;

/// `copy` can double a document with each operation. Copies may total this many times the input,
const COPY_FACTOR: usize = 10;
/// or this many MiB if that is more.
const COPY_FLOOR_MIB: usize = 16;

pub(super) fn apply(original: &Value, patch: &Value) -> Outcome<Value> {
    let operations = patch
        .as_array()
        .ok_or_else(|| MergeError::wrong_type("a JSON Patch", "a list of operations", patch))?;
    let input = measure(original).bytes.saturating_add(measure(patch).bytes);
    let mut document = Document {
        root: original.clone(),
        copy_allowance: input.saturating_mul(COPY_FACTOR).max(COPY_FLOOR_MIB << 20),
        key_orders: BTreeMap::new(),
    };
    for (index, operation) in operations.iter().enumerate() {
        as_map("an operation", operation)
            .and_then(|operation| document.run(operation))
            .map_err(|error| error.at(index))?;
    }
    document.restore_key_orders(Pointer::root());
    Ok(document.root)
}

pub(super) fn create(original: &Value, modified: &Value) -> Outcome<Value> {
    serde_json::to_value(json_patch::diff(original, modified))
        .map_err(|error| MergeError::new(error.to_string()))
}

struct Document {
    root: Value,
    copy_allowance: usize,
    /// The crate removes a key by moving the last one into its place. This holds the right order of each
    /// map so disturbed, by pointer. It is restored late, so that many removals from one map stay linear.
    key_orders: BTreeMap<String, Vec<String>>,
}

impl Document {
    fn run(&mut self, operation: &Object) -> Outcome<()> {
        let name = text(operation, "op")?;
        let path = || pointer(operation, "path");
        let value = || member(operation, "value").cloned();
        match name {
            "add" => self.add(path()?, value()?),
            "remove" => self.remove(path()?).map(drop),
            "replace" => self.replace(path()?, value()?),
            "move" => self.relocate(pointer(operation, "from")?, path()?),
            "copy" => self.copy(&pointer(operation, "from")?, path()?),
            "test" => self.perform(PatchOperation::Test(TestOperation { path: path()?, value: value()? })),
            _ => Err(MergeError::new(format!("unknown operation {}", quote(name)))
                .with_help("use `add`, `remove`, `replace`, `move`, `copy` or `test`")
                .under("op")),
        }
    }

    fn add(&mut self, path: PointerBuf, value: Value) -> Outcome<()> {
        allow_depth(path.count() + measure(&value).depth)?;
        self.before_change(&path);
        if let Some((parent, key)) = path.split_back()
            && let Some(order) = self.key_orders.get_mut(parent.as_str())
            && self.root.pointer(path.as_str()).is_none()
        {
            order.push(key.decoded().into_owned());
        }
        self.perform(PatchOperation::Add(AddOperation { path, value }))
    }

    fn remove(&mut self, path: PointerBuf) -> Outcome<Value> {
        self.before_change(&path);
        if let Some(parent) = path.parent()
            && let Some(Value::Object(map)) = self.root.pointer(parent.as_str())
        {
            self.key_orders.entry(parent.to_string()).or_insert_with(|| map.keys().cloned().collect());
        }
        let removed = self.root.pointer_mut(path.as_str()).map(Value::take).unwrap_or_default();
        self.perform(PatchOperation::Remove(RemoveOperation { path }))?;
        Ok(removed)
    }

    fn replace(&mut self, path: PointerBuf, value: Value) -> Outcome<()> {
        allow_depth(path.count() + measure(&value).depth)?;
        self.restore_key_orders(&path);
        self.perform(PatchOperation::Replace(ReplaceOperation { path, value }))
    }

    fn relocate(&mut self, from: PointerBuf, path: PointerBuf) -> Outcome<()> {
        self.source(&from)?;
        if from == path {
            return Ok(());
        }
        if path.starts_with(&from) {
            return Err(MergeError::new("a value cannot move into itself").under("path"));
        }
        let value = self.remove(from)?;
        self.add(path, value)
    }

    fn copy(&mut self, from: &Pointer, path: PointerBuf) -> Outcome<()> {
        self.restore_key_orders(from);
        let value = self.source(from)?.clone();
        self.copy_allowance = self.copy_allowance.checked_sub(measure(&value).bytes).ok_or_else(|| {
            MergeError::limit(format!(
                "`copy` operations exceed the limit of {COPY_FACTOR} times the input or {COPY_FLOOR_MIB} MiB"
            ))
        })?;
        self.add(path, value)
    }

    fn source(&self, from: &Pointer) -> Outcome<&Value> {
        self.root.pointer(from.as_str()).ok_or_else(|| no_such_place(from).under("from"))
    }

    fn perform(&mut self, operation: PatchOperation) -> Outcome<()> {
        json_patch::patch_unsafe(&mut self.root, &[operation]).map_err(|error| match error.kind {
            PatchErrorKind::TestFailed => {
                let place = quote(error.path.as_str());
                MergeError::new(format!("the test failed: {place} has another value")).under("value")
            }
            _ => no_such_place(&error.path).under("path"),
        })
    }

    /// Settles the maps whose pointers stop being valid when `path` is added or removed.
    fn before_change(&mut self, path: &Pointer) {
        let list =
            path.parent().filter(|parent| self.root.pointer(parent.as_str()).is_some_and(Value::is_array));
        self.restore_key_orders(list.unwrap_or(path));
    }

    /// Puts the keys of every map at or below `scope` back in order.
    fn restore_key_orders(&mut self, scope: &Pointer) {
        // `0` is the character after `/`.
        let below = self.key_orders.range(format!("{scope}/")..format!("{scope}0"));
        let places: Vec<String> = below.map(|(place, _)| place.clone()).chain([scope.to_string()]).collect();
        for place in places {
            if let Some(order) = self.key_orders.remove(&place)
                && let Some(Value::Object(map)) = self.root.pointer_mut(&place)
            {
                // A key that was removed and added again is listed twice, and takes the later rank.
                let ranks: HashMap<&String, usize> = order.iter().zip(1..).collect();
                let mut entries: Vec<_> = mem::take(map).into_iter().collect();
                entries.sort_by_cached_key(|(key, _)| ranks.get(key).copied().unwrap_or(0));
                map.extend(entries);
            }
        }
    }
}

fn no_such_place(path: &Pointer) -> MergeError {
    MergeError::new(format!("there is no place {}", quote(path.as_str())))
}

fn member<'a>(operation: &'a Object, name: &str) -> Outcome<&'a Value> {
    operation.get(name).ok_or_else(|| MergeError::new(format!("the operation lacks `{name}`")))
}

fn text<'a>(operation: &'a Object, name: &str) -> Outcome<&'a str> {
    let value = member(operation, name)?;
    value.as_str().ok_or_else(|| MergeError::wrong_type(&quote(name), "a string", value).under(name))
}

fn pointer(operation: &Object, name: &str) -> Outcome<PointerBuf> {
    let text = text(operation, name)?;
    PointerBuf::parse(text).map_err(|_| {
        MergeError::new(format!("{} is not a JSON pointer", quote(text)))
            .with_help("start with `/`, and inside a key write `~` as `~0` and `/` as `~1`")
            .under(name)
    })
}
