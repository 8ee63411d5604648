//! Temporary edits: changes of live objects, and their undoing.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Client, ObjectRef, WriteOptions};
use crate::diagnostic::{Code, Error};
use crate::merge::{self, PatchType};
use crate::schema::Schemas;

const MOST_CONFLICTS: u32 = 10;
/// The server sets these, whatever a write says.
const SERVER_FIELDS: [&str; 3] = ["generation", "managedFields", "resourceVersion"];

/// How an edit changes its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) enum EditAction {
    /// The patch is a JSON merge patch.
    #[default]
    Update,
    /// The patch takes the place of the whole object.
    Replace,
}

/// All that it takes to undo one edit. It holds whole objects, and so has no `Debug`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Undo {
    pub(crate) target: ObjectRef,
    action: EditAction,
    before: Value,
    /// `None` if the write may or may not have happened.
    after: Option<Value>,
    patch: Value,
    backup: Option<Value>,
}

impl Client {
    /// Leaves in `undos` how to undo it, even after a failure that the server may have acted on.
    pub(crate) async fn edit(
        &self,
        target: &ObjectRef,
        (action, patch): (EditAction, &Value),
        backup: Option<Value>,
        undos: &mut Vec<Undo>,
    ) -> Result<(), Error> {
        let target = self.resolve_named(target).await?;
        let mut before = Value::Null;
        let change = |live: &Value| {
            before = live.clone();
            Ok(Some(patch.clone()))
        };
        let written = self.change(&target, action, change).await;
        let is_in_doubt =
            |error: &Error| matches!(error.code(), Code::Unreachable | Code::Timeout | Code::ServerError);
        if !before.is_null() && written.as_ref().err().is_none_or(is_in_doubt) {
            let after = written.as_ref().ok().cloned();
            undos.push(Undo { target, action, before, after, patch: patch.clone(), backup });
        }
        written.map(drop)
    }

    /// Puts back what the edit changed, and keeps what others have changed since. Gives `false` if the object is gone.
    pub(crate) async fn undo(&self, undo: &Undo) -> Result<bool, Error> {
        let mut is_same_object = true;
        let change = |live: &Value| {
            is_same_object = live["metadata"]["uid"] == undo.before["metadata"]["uid"];
            if is_same_object { undo.change_of(live) } else { Ok(None) }
        };
        match self.change(&undo.target, undo.action, change).await {
            Err(error) if matches!(error.code(), Code::NotFound | Code::MissingNamespace) => Ok(false),
            written => written.map(|_| is_same_object),
        }
    }

    /// Writes what `change` makes of the live object, provided that this is still as it was read.
    async fn change(
        &self,
        target: &ObjectRef,
        action: EditAction,
        mut change: impl FnMut(&Value) -> Result<Option<Value>, Error>,
    ) -> Result<Value, Error> {
        let (options, mut conflicts) = (WriteOptions::default(), 0);
        loop {
            let live = self.get(target).await?.ok_or_else(|| target.not_found())?;
            let Some(body) = change(&live)? else { return Ok(live) };
            let written = match action {
                EditAction::Update => {
                    let patch = overlaid(body, &live, &[], &["resourceVersion"])?;
                    self.patch(target, &patch, PatchType::Merge, &options).await
                }
                EditAction::Replace => {
                    let identity = ["name", "namespace", "resourceVersion"];
                    self.replace(&overlaid(body, &live, &["apiVersion", "kind"], &identity)?, &options).await
                }
            };
            match written {
                Err(error) if error.code() == Code::Conflict && conflicts < MOST_CONFLICTS => {
                    self.sleep(self.options().retry.delay(conflicts, self.now()) / 8).await;
                    conflicts += 1;
                }
                written => return written.map(|written| written.object),
            }
        }
    }
}

impl Undo {
    /// `None` if there is nothing to undo.
    fn change_of(&self, live: &Value) -> Result<Option<Value>, Error> {
        if self.backup.is_some() {
            return Ok(self.backup.clone());
        }
        let mut restored = live.clone();
        // The server's answer, unlike the patch, shows what it defaulted and where a Secret's `stringData` went.
        let after = self.after.clone().unwrap_or_else(|| self.presumed_result(live));
        revert(&mut restored, &without_server_fields(self.before.clone()), &without_server_fields(after));
        Ok(match self.action {
            _ if restored == *live => None,
            EditAction::Update => {
                Some(merge::create_patch(live, &restored, PatchType::Merge, &Schemas::default())?)
            }
            EditAction::Replace => Some(restored),
        })
    }

    /// The object before the edit, with the live values of the fields that the patch is about.
    fn presumed_result(&self, live: &Value) -> Value {
        let mut touched = match self.action {
            EditAction::Update => self.patch.as_object().cloned().unwrap_or_default(),
            EditAction::Replace => return live.clone(),
        };
        if let Some(keys) = touched.shift_remove("stringData").filter(|_| self.target.kind == "Secret") {
            let data = touched.shift_remove("data").into_iter().chain([keys]);
            let data = data.filter_map(|map| map.as_object().cloned()).flatten().collect::<Map<_, _>>();
            touched.insert("data".to_owned(), data.into());
        }
        let mut result = self.before.clone();
        copy_fields(&mut result, &touched, live);
        result
    }
}

fn copy_fields(result: &mut Value, touched: &Map<String, Value>, live: &Value) {
    let Some(result) = result.as_object_mut() else { return };
    for (key, inner) in touched {
        match (inner.as_object(), result.get_mut(key), live.get(key)) {
            (Some(inner), Some(old @ Value::Object(_)), Some(new @ Value::Object(_))) => {
                copy_fields(old, inner, new)
            }
            (_, _, Some(new)) => drop(result.insert(key.clone(), new.clone())),
            (_, _, None) => drop(result.shift_remove(key)),
        }
    }
}

/// Where `before` and `after` differ, gives `live` the value of `before`.
fn revert(live: &mut Value, before: &Value, after: &Value) {
    let Some(live) = live.as_object_mut() else { return };
    let added = after.as_object().into_iter().flat_map(Map::keys).filter(|key| before.get(key).is_none());
    for key in before.as_object().into_iter().flat_map(Map::keys).chain(added) {
        let (old, new) = (before.get(key), after.get(key));
        let is_map = |value: Option<&Value>| value.is_none_or(Value::is_object);
        match (live.get_mut(key), old) {
            _ if old == new => {}
            (Some(map @ Value::Object(_)), _) if is_map(old) && is_map(new) => {
                revert(map, &before[key], &after[key]);
                if old.is_none() && map.as_object().is_some_and(Map::is_empty) {
                    live.shift_remove(key);
                }
            }
            (_, Some(old)) => drop(live.insert(key.clone(), old.clone())),
            (_, None) => drop(live.shift_remove(key)),
        }
    }
}

fn without_server_fields(mut object: Value) -> Value {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|key, _| !SERVER_FIELDS.contains(&key.as_str()));
    }
    object
}

/// `body` with these fields of the live object, and of its metadata.
fn overlaid(mut body: Value, live: &Value, fields: &[&str], metadata: &[&str]) -> Result<Value, Error> {
    if !body.is_object() || !(body["metadata"].is_object() || body["metadata"].is_null()) {
        return Err(Error::new(Code::InvalidPatch, "the patch of an edit and its `metadata` must be maps"));
    }
    for field in fields {
        body[field] = live[field].clone();
    }
    for field in metadata.iter().filter(|field| !live["metadata"][field].is_null()) {
        body["metadata"][field] = live["metadata"][field].clone();
    }
    Ok(body)
}
