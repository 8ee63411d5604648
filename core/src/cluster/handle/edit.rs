//! Temporary edits: changes of live objects, and their undoing.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Undo, Undos};
use crate::cluster::client::is_builtin;
use crate::cluster::{Client, ObjectRef, WriteOptions};
use crate::diagnostic::{Code, Error};
use crate::merge::{self, After, PatchType};
use crate::schema::Schemas;
use crate::stored;

const MOST_CONFLICTS: u32 = 10;
/// After these failures, a write may have taken effect.
const IN_DOUBT: [Code; 4] = [Code::Unreachable, Code::Timeout, Code::ServerError, Code::ServerWarning];
/// The server sets these, whatever a write says.
const SERVER_FIELDS: [&str; 3] = ["generation", "managedFields", "resourceVersion"];

/// How an edit changes its object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) enum EditAction {
    /// The patch is merged into the object.
    #[default]
    Update,
    /// The patch takes the place of the whole object.
    Replace,
}

/// An action together with its type of patch.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Method {
    Merge,
    Strategic,
    Replace,
}

impl Method {
    pub(crate) fn of(action: EditAction, patch_type: Option<PatchType>) -> Result<Self, Error> {
        let message = match (action, patch_type) {
            (EditAction::Update, Some(PatchType::Merge)) => return Ok(Self::Merge),
            (EditAction::Update, None | Some(PatchType::Strategic)) => return Ok(Self::Strategic),
            (EditAction::Replace, None) => return Ok(Self::Replace),
            (EditAction::Update, Some(PatchType::Json)) => {
                "the patch type of an edit is `merge` or `strategic`"
            }
            (EditAction::Replace, Some(_)) => "an edit that replaces whole objects takes no patch type",
        };
        Err(Error::new(Code::InvalidArgument, message))
    }
}

/// All that it takes to undo one edit. It holds whole objects, and so has no `Debug`.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub(super) target: ObjectRef,
    method: Method,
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
        (method, patch): (Method, &Value),
        backup: Option<Value>,
        undos: &mut Undos,
    ) -> Result<(), Error> {
        let target = self.resolve_named(target).await?;
        let schemas = match method {
            Method::Strategic => self.schemas_for_edit(&target).await?,
            Method::Merge | Method::Replace => Schemas::default(),
        };
        let mut before = Value::Null;
        let change = |live: &Value| {
            before = live.clone();
            Ok(Some(patch.clone()))
        };
        let written = self.change(&target, method, &schemas, change).await;
        let is_in_doubt = |error: &Error| IN_DOUBT.contains(&error.code());
        if !before.is_null() && written.as_ref().err().is_none_or(is_in_doubt) {
            let after = written.as_ref().ok().cloned();
            let edit = Edit { target, method, before, after, patch: patch.clone(), backup };
            undos.0.push(Undo::Edited(Box::new(edit)));
        }
        written.map(drop)
    }

    /// Puts back what the edit changed, and keeps what others have changed since. Gives `false` if the object is gone.
    pub(super) async fn revert(&self, edit: &Edit) -> Result<bool, Error> {
        let schemas = self.schemas_for_edit(&edit.target).await?;
        // What we work out has whole lists, which only a merge patch sets exactly.
        let is_worked_out = edit.method == Method::Strategic && edit.backup.is_none();
        let method = if is_worked_out { Method::Merge } else { edit.method };
        let mut is_same_object = true;
        let change = |live: &Value| {
            is_same_object = live["metadata"]["uid"] == edit.before["metadata"]["uid"];
            if is_same_object { edit.change_of(live, &schemas) } else { Ok(None) }
        };
        match self.change(&edit.target, method, &schemas, change).await {
            Err(error) if matches!(error.code(), Code::NotFound | Code::MissingNamespace) => Ok(false),
            written => written.map(|_| is_same_object),
        }
    }

    /// The merge keys of a custom resource's lists are in its CRD.
    async fn schemas_for_edit(&self, target: &ObjectRef) -> Result<Schemas, Error> {
        if is_builtin(target) {
            return Ok(Schemas::default());
        }
        self.schemas_for(&[&json!({"apiVersion": target.api_version, "kind": target.kind})]).await
    }

    /// Writes what `change` makes of the live object, provided that this is still as it was read.
    async fn change(
        &self,
        target: &ObjectRef,
        method: Method,
        schemas: &Schemas,
        mut change: impl FnMut(&Value) -> Result<Option<Value>, Error>,
    ) -> Result<Value, Error> {
        let (options, mut conflicts) = (WriteOptions::default(), 0);
        loop {
            let live = self.get(target).await?.ok_or_else(|| target.not_found())?;
            let Some(body) = change(&live)? else { return Ok(live) };
            let written = match method {
                Method::Merge | Method::Strategic => {
                    let (patch, patch_type) = match method {
                        Method::Strategic if is_builtin(target) => (body, PatchType::Strategic),
                        Method::Strategic => (as_merge_patch(&body, &live, schemas)?, PatchType::Merge),
                        _ => (body, PatchType::Merge),
                    };
                    let patch = overlaid(patch, &live, &[], &["resourceVersion"])?;
                    self.patch(target, &patch, patch_type, &options).await
                }
                Method::Replace => {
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

impl Edit {
    /// `None` if there is nothing to undo.
    fn change_of(&self, live: &Value, schemas: &Schemas) -> Result<Option<Value>, Error> {
        if self.backup.is_some() {
            return Ok(self.backup.clone());
        }
        let mut restored = live.clone();
        // The server's answer, unlike the patch, shows what it defaulted and where a Secret's `stringData` went.
        let (after, source) = match (&self.after, self.method) {
            (Some(after), _) => (after.clone(), After::Answered),
            (None, Method::Merge) => (self.with_patched_fields_of(live), After::Answered),
            (None, Method::Strategic) => (self.presumed_result(schemas), After::Presumed),
            (None, Method::Replace) => (live.clone(), After::Answered),
        };
        let [before, after] = [self.before.clone(), after].map(without_server_fields);
        merge::revert(&mut restored, [&before, &after], source, schemas);
        Ok(match self.method {
            _ if restored == *live => None,
            Method::Replace => Some(restored),
            _ => Some(merge::create_patch(live, &restored, PatchType::Merge, schemas)?),
        })
    }

    /// What a strategic patch has made of the object, if it arrived. One that does not fit has made nothing.
    fn presumed_result(&self, schemas: &Schemas) -> Value {
        let patched = merge::apply_unguarded(&self.before, &self.patch, PatchType::Strategic, schemas);
        let mut result = patched.unwrap_or_else(|_| self.before.clone());
        stored::fold_string_data(&mut result);
        result
    }

    /// The object before the edit, with the live values of the fields that a merge patch is about.
    fn with_patched_fields_of(&self, live: &Value) -> Value {
        let mut touched = self.patch.as_object().cloned().unwrap_or_default();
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

/// The server takes no strategic patch for a custom resource, so it is carried out here.
fn as_merge_patch(strategic: &Value, live: &Value, schemas: &Schemas) -> Result<Value, Error> {
    let patched = merge::apply_patch(live, strategic, PatchType::Strategic, schemas)?;
    merge::create_patch(live, &patched, PatchType::Merge, schemas)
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
