//! The one request that changes an object: how it is chosen, and how it is sent.

use serde_json::{Value, json};

use super::Outcome;
use super::applier::{Applier, Attempt};
use crate::cluster::{WriteOptions, Written};
use crate::diagnostic::{Code, Error};
use crate::merge::{Patch, PatchType, create_patch};
use crate::stored;

/// How often a write is worked out anew because another writer came between our read and it.
pub(super) const MOST_CONFLICTS: u32 = 8;

const GUARDS: [&str; 2] = ["resourceVersion", "uid"];

/// The plan for one object. Each is a single request, so that a dry run of it shows all that it does.
pub(super) enum Write {
    /// A server-side apply.
    Apply(Value),
    Create(Value),
    /// The patch of a client-side apply, and the manifest that it is for.
    Patch(Patch, Value),
    /// The live object becomes this one, in which merge directives are carried out.
    Instruct(Value),
    /// The live object becomes this one, which is the result of a server-side apply that the server cannot do in one
    /// request, with its `managedFields`.
    Rewrite(Value),
}

impl Applier<'_> {
    /// Plans and sends a write, and starts over after a lost race.
    pub(super) async fn write(
        &self,
        attempt: &Attempt<'_>,
        mut live: Option<Value>,
    ) -> Result<Outcome, Error> {
        let retry = &self.client.options().retry;
        let mut setbacks = 0;
        // The object before the first write that may have taken effect unseen.
        let mut original = None;
        let mut needs_rewrite = false;
        loop {
            live.as_ref().map_or(Ok(()), |live| self.check_writable(attempt, live))?;
            let plan = self.plan(attempt, live.as_ref(), needs_rewrite).await;
            let is_plain_apply = matches!(plan, Ok(Write::Apply(_)));
            let sent = async { self.send(attempt, &plan?, live.as_ref()).await };
            let error = match sent.await {
                Ok(written) => {
                    if live.is_none() {
                        self.check_writable(attempt, &written.object)?;
                    }
                    return Ok(self.outcome(attempt, original.unwrap_or(live), written, is_plain_apply));
                }
                Err(error) => error,
            };
            let tries = match error.code() {
                _ if is_plain_apply && misfits_its_schema(&error) => {
                    needs_rewrite = true;
                    MOST_CONFLICTS
                }
                Code::Conflict | Code::AlreadyExists => MOST_CONFLICTS,
                Code::NotFound if live.is_some() => MOST_CONFLICTS,
                // The client does not repeat a guarded write or a create. After a fresh read, we can.
                Code::Unreachable | Code::ServerError if !is_plain_apply => {
                    original.get_or_insert_with(|| live.clone());
                    retry.count
                }
                _ => 0,
            };
            if setbacks >= tries {
                return Err(error);
            }
            self.client.sleep(retry.delay(setbacks, self.client.now()) / 4).await;
            live = self.client.get(&attempt.item.target).await?;
            setbacks += 1;
        }
    }

    async fn plan(
        &self,
        attempt: &Attempt<'_>,
        live: Option<&Value>,
        needs_rewrite: bool,
    ) -> Result<Write, Error> {
        match live {
            Some(live) if !attempt.instructions.is_empty() => self.plan_instructions(attempt, live).await,
            _ if self.options.client_side => self.plan_client_side(attempt, live),
            Some(live) => self.plan_server_side(attempt, live, needs_rewrite).await,
            None => Ok(Write::Apply(attempt.desired.clone())),
        }
    }

    pub(super) async fn send(
        &self,
        attempt: &Attempt<'_>,
        write: &Write,
        live: Option<&Value>,
    ) -> Result<Written, Error> {
        let (client, target, live) = (self.client, &attempt.item.target, live.unwrap_or(&Value::Null));
        match write {
            Write::Apply(manifest) => client.apply_server_side(manifest, &attempt.write).await,
            Write::Create(object) => client.create(object, &attempt.write).await,
            Write::Patch(patch, _) if patch.is_empty() => Ok(untouched(live)),
            Write::Patch(patch, desired) => {
                client.patch_towards(desired, target, &patch.body, patch.patch_type, &attempt.write).await
            }
            Write::Instruct(wanted) => {
                self.turn_into(attempt, live, wanted, self.instructions_manager(), None).await
            }
            Write::Rewrite(wanted) => {
                let records = wanted["metadata"].get("managedFields");
                let written = self.turn_into(attempt, live, wanted, self.handover_manager(), records).await?;
                if !attempt.write.dry_run {
                    self.claim(attempt, wanted, written.object.clone()).await?;
                }
                Ok(written)
            }
        }
    }

    /// Sends the difference as a JSON Patch that fits only the object that we read.
    async fn turn_into(
        &self,
        attempt: &Attempt<'_>,
        live: &Value,
        wanted: &Value,
        manager: String,
        records: Option<&Value>,
    ) -> Result<Written, Error> {
        let changes = create_patch(&writable(live), &writable(wanted), PatchType::Json, &self.schemas)?;
        let mut changes = changes.as_array().cloned().unwrap_or_default();
        changes
            .extend(records.map(|it| json!({"op": "add", "path": "/metadata/managedFields", "value": it})));
        if changes.is_empty() {
            return Ok(untouched(live));
        }
        // Set to what we read, these make the server answer with a conflict, which a failed `test` would not.
        let guard = |field| json!({"op": "replace", "path": format!("/metadata/{field}"), "value": live["metadata"][field]});
        let patch = GUARDS.map(guard).into_iter().chain(changes).collect();
        let write = WriteOptions { field_manager: Some(manager), ..attempt.write.clone() };
        match self.client.patch_towards(wanted, &attempt.item.target, &patch, PatchType::Json, &write).await {
            Err(error) if error.code() == Code::Rejected && self.has_changed(attempt, live).await => {
                Err(Error::new(Code::Conflict, "another writer keeps changing the object"))
            }
            written => written,
        }
    }

    /// A patch for an older state may not fit at all, and then fails before its guards are looked at.
    async fn has_changed(&self, attempt: &Attempt<'_>, live: &Value) -> bool {
        let now = self.client.get(&attempt.item.target).await.ok().flatten();
        now.is_some_and(|now| now["metadata"]["resourceVersion"] != live["metadata"]["resourceVersion"])
    }
}

/// After a CRD has changed a field's type, the server takes no apply on an object that has the old type. It takes a patch.
fn misfits_its_schema(error: &Error) -> bool {
    error.diagnostic().message.contains("failed to create typed live object")
}

fn untouched(live: &Value) -> Written {
    Written { object: live.clone(), created: false, warnings: Vec::new() }
}

fn writable(object: &Value) -> Value {
    let mut object = object.clone();
    stored::drop_server_metadata(&mut object);
    object
}
