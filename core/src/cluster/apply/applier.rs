//! Applies one object.

use serde_json::{Map, Value};

use super::{ApplyOptions, Outcome};
use crate::cluster::batch::{Batch, Item};
use crate::cluster::set::{self, Parent};
use crate::cluster::{Client, Event, Row, Status, WriteOptions};
use crate::diagnostic::{Code, Diagnostic, Error};
use crate::manifest::Manifest;
use crate::merge::{Extracted, Instruction, extract_instructions};
use crate::object::Read;
use crate::path::{Path, PathRule};
use crate::schema::{Node, Schemas};
use crate::stored;
use crate::validate::{ValidateOptions, Validator};

/// What all the objects of one pass share.
#[derive(Clone)]
pub(super) struct Applier<'a> {
    pub(super) client: &'a Client,
    pub(super) options: &'a ApplyOptions,
    pub(super) batch: &'a Batch<'a>,
    pub(super) schemas: Schemas,
    pub(super) validator: Option<Validator>,
    pub(super) set_id: Option<String>,
}

/// One try to write an object.
#[derive(Clone)]
pub(super) struct Attempt<'a> {
    pub(super) item: &'a Item<'a>,
    /// The manifest with its namespace and our marks, and with no directives.
    pub(super) authored: &'a Value,
    /// The same as the server is to have it: a Secret's `stringData` is `data`, so that a removed key goes.
    pub(super) desired: &'a Value,
    pub(super) instructions: &'a [Instruction],
    pub(super) ignore: &'a [PathRule],
    /// Whether the kind's `status` is written through a subresource, and so not by us.
    pub(super) splits_status: bool,
    pub(super) write: WriteOptions,
}

impl Attempt<'_> {
    pub(super) fn as_dry_run(&self) -> Self {
        Self { write: WriteOptions { dry_run: true, ..self.write.clone() }, ..self.clone() }
    }

    pub(super) fn forced(&self) -> Self {
        Self { write: WriteOptions { force_conflicts: true, ..self.write.clone() }, ..self.clone() }
    }
}

impl<'a> Applier<'a> {
    pub(super) async fn new(
        client: &'a Client,
        batch: &'a Batch<'a>,
        options: &'a ApplyOptions,
        parent: Option<&Parent>,
    ) -> Result<Self, Error> {
        let objects: Vec<_> = batch.items.iter().map(|item| item.manifest.object()).collect();
        let schemas = client.schemas_for(&objects).await?;
        let checks =
            ValidateOptions { show_secrets: client.options().show_secrets, ..ValidateOptions::default() };
        let validator =
            options.validate.then(|| Validator::new(&schemas, &checks).masking_as(client.redactor()));
        Ok(Self {
            client,
            options,
            batch,
            schemas,
            validator,
            set_id: parent.map(|parent| parent.id.clone()),
        })
    }

    /// `read` is the answer to a request for the live object.
    pub(super) async fn apply(&self, item: &Item<'_>, read: Result<Option<Value>, Error>) -> Outcome {
        self.try_apply(item, read).await.unwrap_or_else(|error| item.failed(error).into())
    }

    async fn try_apply(&self, item: &Item<'_>, read: Result<Option<Value>, Error>) -> Result<Outcome, Error> {
        if let Some(name) = &self.options.subresource {
            return self.apply_to_subresource(item, name, read).await;
        }
        let Extracted { clean, instructions } = extract_instructions(item.manifest.object(), &self.schemas)?;
        let mut faults = self.faults(item, (!instructions.is_empty()).then_some(&clean));
        let ignore = [self.options.ignore.as_slice(), left_to_controllers(&clean).as_slice()].concat();
        let was_absent = matches!(read, Ok(None));
        let live = match read {
            // The right to apply does not take the right to read.
            Err(error)
                if error.code() == Code::AccessDenied && self.needs_no_live(&instructions, &ignore) =>
            {
                None
            }
            Err(error) if !faults.is_empty() => {
                faults.push(item.place(error));
                return Ok(failure(item, faults));
            }
            live => live?,
        };
        let authored = self.authored(clean, item, live.as_ref())?;
        let mut desired = authored.clone();
        stored::fold_string_data(&mut desired);
        // With an empty map here, the server takes each apply of a custom resource for a change.
        if let Some(metadata) =
            desired.get_mut("metadata").and_then(Value::as_object_mut).filter(|_| instructions.is_empty())
        {
            metadata.retain(|_, value| !value.as_object().is_some_and(Map::is_empty));
        }
        let (resource, _) = self.client.resolve(&item.target).await?;
        let attempt = Attempt {
            item,
            authored: &authored,
            desired: &desired,
            instructions: &instructions,
            ignore: &ignore,
            splits_status: resource.has_status(),
            write: WriteOptions {
                dry_run: self.options.dry_run,
                force_conflicts: self.options.force_conflicts,
                ..WriteOptions::default()
            },
        };
        // The server has the last word: it may be newer than our rules, and a manifest may be only part of its object.
        if !faults.is_empty()
            && let Err(error) = self.write_or_recreate(&attempt.as_dry_run(), live.clone()).await
        {
            let says_more = !matches!(error.code(), Code::Rejected | Code::NotFound | Code::MissingNamespace);
            faults.extend(says_more.then(|| item.place(error)));
            return Ok(self.refused(&attempt, live, faults).await);
        }
        self.started(item);
        let mut outcome = match self.write_or_recreate(&attempt, live.clone()).await {
            Ok(outcome) => outcome,
            Err(error) => return Ok(self.refused(&attempt, live, vec![item.place(error)]).await),
        };
        // If the answer to a creation is lost, the next try finds the object there.
        if was_absent
            && outcome.before.is_none()
            && outcome.after.as_ref().is_some_and(|it| self.is_sole_writer(it))
        {
            outcome.row.status = Status::Created;
        }
        outcome.row.diagnostics =
            outcome.row.diagnostics.into_iter().map(|finding| item.place(finding)).collect();
        Ok(outcome)
    }

    pub(super) fn started(&self, item: &Item) {
        if !self.options.dry_run {
            self.client.tell(|| Event::Started(item.id()));
        }
    }

    /// A preview also shows what is at stake: what forcing a conflict would change, or else how the manifest differs.
    async fn refused(&self, attempt: &Attempt<'_>, live: Option<Value>, why: Vec<Diagnostic>) -> Outcome {
        let mut outcome = Outcome { before: live, ..failure(attempt.item, why) };
        if let Some(live) = outcome.before.as_ref().filter(|_| self.options.dry_run) {
            let forced = match outcome.fails_with(Code::FieldConflict) {
                true => self.write(&attempt.forced(), Some(live.clone())).await.ok(),
                false => None,
            };
            outcome.row.changes =
                forced.map_or_else(|| self.drift(attempt, live), |forced| forced.row.changes);
        }
        outcome
    }

    /// Refuses a live object that no write of ours may touch, or on which it would not last.
    pub(super) fn check_writable(&self, attempt: &Attempt, live: &Value) -> Result<(), Error> {
        set::check_member(live, attempt.desired)?;
        if live.is_deleting() {
            return Err(Error::new(Code::BeingDeleted, "it is being deleted, so it cannot be applied")
                .with_help("wait until it is gone, as with `kmanifest wait --for delete`, and apply again"));
        }
        Ok(())
    }

    pub(super) fn schema_of(&self, attempt: &Attempt) -> Option<&Node> {
        self.schemas.root(&attempt.item.target.api_version, &attempt.item.target.kind)
    }

    fn needs_no_live(&self, instructions: &[Instruction], ignore: &[PathRule]) -> bool {
        !self.options.client_side
            && self.options.set.is_none()
            && ignore.is_empty()
            && instructions.is_empty()
    }

    /// What validation finds in a manifest, or in its form without directives.
    pub(super) fn faults(&self, item: &Item, clean: Option<&Value>) -> Vec<Diagnostic> {
        let Some(validator) = &self.validator else { return Vec::new() };
        let clean = clean.cloned().map(Manifest::from);
        let verdict = validator.check_object(clean.as_ref().unwrap_or(item.manifest));
        let errors = verdict.diagnostics.into_iter().filter(Diagnostic::is_error);
        errors.map(|error| if clean.is_some() { item.place(error) } else { error }).collect()
    }

    fn authored(&self, mut object: Value, item: &Item, live: Option<&Value>) -> Result<Value, Error> {
        stored::drop_server_metadata(&mut object);
        if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
            match &item.target.namespace {
                Some(namespace) => metadata.insert("namespace".to_owned(), namespace.as_str().into()),
                None => metadata.shift_remove("namespace"),
            };
        }
        set::mark_member(&mut object, self.set_id.as_deref(), live)?;
        if self.options.apply_only {
            set::mark_kept(&mut object);
        }
        Ok(object)
    }
}

fn failure(item: &Item, diagnostics: Vec<Diagnostic>) -> Outcome {
    Row { diagnostics, ..Row::new(item.id(), Status::Failed) }.into()
}

/// The rules of an aggregated ClusterRole are its controller's, whatever the manifest has there.
fn left_to_controllers(manifest: &Value) -> Option<PathRule> {
    let is_role = manifest.group_kind() == ("rbac.authorization.k8s.io", "ClusterRole");
    (is_role && manifest["aggregationRule"].is_object()).then(|| Path::of_keys(&["rules"]).into())
}

/// Sets one label or annotation, unless the manifest has something else than a map there.
pub(in crate::cluster) fn set_metadata(object: &mut Value, map: &str, key: &str, value: &str) {
    let metadata = object.get_mut("metadata").and_then(Value::as_object_mut);
    let entries = metadata.map(|metadata| metadata.entry(map).or_insert(Value::Null));
    if let Some(entries) = entries.filter(|entries| entries.is_null() || entries.is_object()) {
        entries[key] = value.into();
    }
}
