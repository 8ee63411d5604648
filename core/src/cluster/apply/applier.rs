//! Applies one object.

use serde_json::{Map, Value};

use super::{ApplyOptions, lacks_home};
use crate::cluster::batch::{Batch, Item};
use crate::cluster::set::{self, Parent};
use crate::cluster::snapshot::Snapshot;
use crate::cluster::{Client, Event, ObjectRef, Status, WriteOptions, Written};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::drift::{DiffOptions, diff_object, stored};
use crate::manifest::Manifest;
use crate::merge::{Extracted, Instruction, extract_instructions};
use crate::schema::Schemas;
use crate::validate::{ValidateOptions, Validator};

/// How often a write is worked out anew because another writer came between our read and it.
const MOST_CONFLICTS: u32 = 8;

/// What all the objects of one apply or diff share.
#[derive(Clone)]
pub(in crate::cluster) struct Applier<'a> {
    pub(in crate::cluster) client: &'a Client,
    pub(in crate::cluster) options: &'a ApplyOptions,
    pub(in crate::cluster) schemas: Schemas,
    validator: Option<Validator>,
    set_id: Option<String>,
}

/// The result for one object.
pub(in crate::cluster) struct Applied {
    pub(in crate::cluster) status: Status,
    pub(in crate::cluster) diagnostics: Vec<Diagnostic>,
    /// The object as it was before, and as it is now or would be.
    pub(in crate::cluster) before: Option<Value>,
    pub(in crate::cluster) object: Value,
}

/// One try to write an object.
pub(super) struct Attempt<'a> {
    pub(super) target: &'a ObjectRef,
    /// The manifest as the server is to have it, with no directives.
    pub(super) desired: &'a Value,
    pub(super) instructions: &'a [Instruction],
    pub(super) write: WriteOptions,
}

impl<'a> Applier<'a> {
    pub(in crate::cluster) async fn new(
        client: &'a Client,
        batch: &Batch<'_>,
        options: &'a ApplyOptions,
        parent: Option<&Parent>,
    ) -> Result<Self, Error> {
        let objects: Vec<_> = batch.items.iter().map(|item| item.manifest.object()).collect();
        let schemas = client.schemas_for(&objects).await?;
        let checks = ValidateOptions {
            sensitive: client.options().sensitive.clone(),
            show_secrets: client.options().show_secrets,
            ..ValidateOptions::default()
        };
        let validator = options.validate.then(|| Validator::new(&schemas, &checks));
        Ok(Self { client, options, schemas, validator, set_id: parent.map(|parent| parent.id.clone()) })
    }

    pub(in crate::cluster) fn with_options(&self, options: &'a ApplyOptions) -> Self {
        Self { options, ..self.clone() }
    }

    /// Fails with the findings that say why.
    pub(in crate::cluster) async fn apply(
        &self,
        item: &Item<'_>,
        snapshot: &Snapshot,
    ) -> Result<Applied, Vec<Diagnostic>> {
        let refusal = |error: Error| vec![item.place(error)];
        let Extracted { clean, instructions } =
            extract_instructions(item.manifest.object(), &self.schemas).map_err(refusal)?;
        let mut faults = self.faults(item, (!instructions.is_empty()).then_some(&clean));
        let desired = self.desired(clean, &item.target).map_err(refusal)?;
        let attempt = |dry_run| {
            let write = WriteOptions {
                dry_run,
                force_conflicts: self.options.force_conflicts,
                ..WriteOptions::default()
            };
            Attempt { target: &item.target, desired: &desired, instructions: &instructions, write }
        };
        let read = snapshot.get(self.client, &item.target).await;
        let was_absent = matches!(read, Ok(None));
        let live = match read {
            // The right to apply does not take the right to read.
            Err(error) if error.code() == Code::AccessDenied && self.needs_no_live(&instructions) => None,
            Err(error) if !faults.is_empty() => return Err([faults, refusal(error)].concat()),
            live => live.map_err(refusal)?,
        };
        // The server has the last word: it may be newer than our rules, and a manifest may be only part of its object.
        if !faults.is_empty()
            && let Err(error) = self.write_or_recreate(&attempt(true), live.clone()).await
        {
            let said = refusal(error);
            if said.iter().any(|finding| finding.code != Code::Rejected) && !lacks_home(&said) {
                faults.extend(said);
            }
            return Err(faults);
        }
        if !self.options.dry_run {
            self.client.tell(|| Event::Started(item.id()));
        }
        let mut applied =
            self.write_or_recreate(&attempt(self.options.dry_run), live).await.map_err(refusal)?;
        // If the answer to a creation is lost, the next try finds the object there.
        if was_absent && applied.before.is_none() && self.is_sole_writer(&applied.object) {
            applied.status = Status::Created;
        }
        applied.diagnostics = applied.diagnostics.into_iter().map(|finding| item.place(finding)).collect();
        Ok(applied)
    }

    /// Writes in the way that the manifest and the options ask for, and starts over after a lost race.
    pub(super) async fn write(
        &self,
        attempt: &Attempt<'_>,
        mut live: Option<Value>,
    ) -> Result<Applied, Error> {
        let retry = &self.client.options().retry;
        let mut setbacks = 0;
        // The object before the first write that may have taken effect unseen.
        let mut original = None;
        loop {
            live.as_ref().map_or(Ok(()), |live| self.check_ownership(live))?;
            let written = match &live {
                Some(live) if !attempt.instructions.is_empty() => self.with_instructions(attempt, live).await,
                _ if self.options.client_side => self.client_side(attempt, live.as_ref()).await,
                _ => self.server_side(attempt, live.as_ref()).await,
            };
            let error = match written {
                Ok(written) => return Ok(self.applied(attempt, original.unwrap_or(live), written)),
                Err(error) => error,
            };
            // The client does not repeat a guarded write or a create. After a fresh read, we can.
            let is_guarded = self.options.client_side || !attempt.instructions.is_empty();
            let tries = match error.code() {
                Code::Conflict | Code::AlreadyExists => MOST_CONFLICTS,
                Code::NotFound if live.is_some() => MOST_CONFLICTS,
                Code::Unreachable | Code::ServerError if is_guarded => {
                    original.get_or_insert_with(|| live.clone());
                    retry.count
                }
                _ => 0,
            };
            if setbacks >= tries {
                return Err(error);
            }
            self.client.sleep(retry.delay(setbacks, self.client.now()) / 4).await;
            live = self.client.get(attempt.target).await?;
            setbacks += 1;
        }
    }

    fn applied(
        &self,
        attempt: &Attempt,
        before: Option<Value>,
        Written { object, created, warnings }: Written,
    ) -> Applied {
        let status = match &before {
            _ if created => Status::Created,
            Some(before) if self.is_unchanged(attempt, before, &object) => Status::Unchanged,
            _ => Status::Configured,
        };
        Applied { status, diagnostics: warnings, before, object }
    }

    /// Others may write between our read and our write, so a new resourceVersion does not show that we changed anything.
    fn is_unchanged(&self, attempt: &Attempt, before: &Value, after: &Value) -> bool {
        if before == after || authored(before) == authored(after) {
            return true;
        }
        let manager = &self.client.options().field_manager;
        let own_entry = |object: &Value| {
            let entries = object["metadata"]["managedFields"].as_array()?;
            entries
                .iter()
                .find(|entry| entry["manager"] == *manager && entry["operation"] == "Apply")
                .cloned()
        };
        let is_plain_apply = !self.options.client_side && attempt.instructions.is_empty();
        // The entry's time has whole seconds, and would miss a change that comes right after another.
        let had_no_drift = || {
            let options = DiffOptions { ignore: self.options.ignore.clone(), ..DiffOptions::default() };
            diff_object(&attempt.desired.clone().into(), before, &self.schemas, &options).changes.is_empty()
        };
        is_plain_apply
            && own_entry(before).is_some_and(|entry| own_entry(after) == Some(entry))
            && had_no_drift()
    }

    fn is_sole_writer(&self, object: &Value) -> bool {
        let ours = [self.client.options().field_manager.clone(), self.instructions_manager()];
        let mut entries = object["metadata"]["managedFields"].as_array().into_iter().flatten();
        entries.all(|entry| {
            entry["subresource"] == "status" || ours.iter().any(|name| entry["manager"] == *name)
        })
    }

    pub(super) fn check_ownership(&self, live: &Value) -> Result<(), Error> {
        self.set_id.as_deref().map_or(Ok(()), |id| set::check_member(live, id))
    }

    fn needs_no_live(&self, instructions: &[Instruction]) -> bool {
        let ApplyOptions { client_side, ignore, set, .. } = self.options;
        !client_side && ignore.is_empty() && set.is_none() && instructions.is_empty()
    }

    /// What validation finds in a manifest, or in its form without directives.
    pub(in crate::cluster) fn faults(&self, item: &Item, clean: Option<&Value>) -> Vec<Diagnostic> {
        let Some(validator) = &self.validator else { return Vec::new() };
        let clean = clean.cloned().map(Manifest::from);
        let verdict = validator.check_object(clean.as_ref().unwrap_or(item.manifest));
        let errors = verdict.diagnostics.into_iter().filter(Diagnostic::is_error);
        errors.map(|error| if clean.is_some() { item.place(error) } else { error }).collect()
    }

    fn desired(&self, mut object: Value, target: &ObjectRef) -> Result<Value, Error> {
        stored::drop_server_metadata(&mut object);
        stored::fold_string_data(&mut object);
        if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
            match &target.namespace {
                Some(namespace) => metadata.insert("namespace".to_owned(), namespace.as_str().into()),
                None => metadata.shift_remove("namespace"),
            };
        }
        set::mark(&mut object, self.set_id.as_deref(), self.options.apply_only)?;
        Ok(object)
    }
}

/// What a manifest can say of an object.
fn authored(object: &Value) -> Value {
    let mut authored = stored::without_server_fields(object);
    if let Some(metadata) = authored.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|_, value| !value.as_object().is_some_and(Map::is_empty));
    }
    authored
}

/// Sets one label or annotation, unless the manifest has something else than a map there.
pub(in crate::cluster) fn set_metadata(object: &mut Value, map: &str, key: &str, value: &str) {
    let metadata = object.get_mut("metadata").and_then(Value::as_object_mut);
    let entries = metadata.map(|metadata| metadata.entry(map).or_insert(Value::Null));
    if let Some(entries) = entries.filter(|entries| entries.is_null() || entries.is_object()) {
        entries[key] = value.into();
    }
}
