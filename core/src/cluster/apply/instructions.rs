//! Applies a manifest that has merge directives, which server-side apply does not know.

use serde_json::{Value, json};

use super::applier::{Applier, Attempt};
use super::ignore::{Theirs, leave_to_others};
use crate::cluster::{WriteOptions, Written};
use crate::diagnostic::{Code, Error};
use crate::merge::{PatchType, apply_instructions, apply_patch, create_patch};

const GUARDS: [&str; 2] = ["resourceVersion", "uid"];

impl Applier<'_> {
    pub(super) async fn with_instructions(
        &self,
        attempt: &Attempt<'_>,
        live: &Value,
    ) -> Result<Written, Error> {
        let mut desired = attempt.desired.clone();
        leave_to_others(&mut desired, live, &self.options.ignore, &self.schemas, Theirs::Copy);
        let merged = self.merged(&desired, live).await?;
        let mut wanted = apply_instructions(attempt.instructions, &desired, &merged)?.object;
        leave_to_others(&mut wanted, live, &self.options.ignore, &self.schemas, Theirs::Copy);

        let changes = create_patch(&writable(live), &writable(&wanted), PatchType::Json, &self.schemas)?;
        let Some(changes) = changes.as_array().filter(|changes| !changes.is_empty()) else {
            return Ok(Written { object: live.clone(), created: false, warnings: Vec::new() });
        };
        // Set to what we read, these make the server answer with a conflict, which a failed `test` would not.
        let guard = |field| json!({"op": "replace", "path": format!("/metadata/{field}"), "value": live["metadata"][field]});
        let patch = GUARDS.map(guard).into_iter().chain(changes.iter().cloned()).collect();
        let write =
            WriteOptions { field_manager: Some(self.instructions_manager()), ..attempt.write.clone() };
        match self.client.patch(attempt.target, &patch, PatchType::Json, &write).await {
            Err(error) if error.code() == Code::Rejected && self.has_changed(attempt, live).await => {
                Err(overtaken())
            }
            written => written,
        }
    }

    /// What applying the manifest without its directives would give.
    async fn merged(&self, desired: &Value, live: &Value) -> Result<Value, Error> {
        let dry_run = WriteOptions { dry_run: true, force_conflicts: true, ..WriteOptions::default() };
        let mut guarded = desired.clone();
        guarded["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        match self.client.apply_server_side(&guarded, &dry_run).await {
            Ok(written) => Ok(written.object),
            // That may be invalid until the directives have removed something, such as the other member of a union.
            Err(error) if error.code() == Code::Rejected => {
                apply_patch(live, desired, PatchType::Strategic, &self.schemas)
            }
            Err(error) => Err(error),
        }
    }

    /// A patch for an older state may not fit at all, and then fails before its guards are looked at.
    async fn has_changed(&self, attempt: &Attempt<'_>, live: &Value) -> bool {
        let now = self.client.get(attempt.target).await.ok().flatten();
        now.is_some_and(|now| now["metadata"]["resourceVersion"] != live["metadata"]["resourceVersion"])
    }
}

fn overtaken() -> Error {
    Error::new(Code::Conflict, "another writer keeps changing the object")
}

fn writable(object: &Value) -> Value {
    let mut object = object.clone();
    crate::drift::stored::drop_server_metadata(&mut object);
    object
}
