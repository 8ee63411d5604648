//! Plans the write for a manifest that has merge directives, which server-side apply does not know.

use serde_json::Value;

use super::applier::{Applier, Attempt};
use super::ignore::{Theirs, leave_to_others};
use super::write::Write;
use crate::cluster::WriteOptions;
use crate::diagnostic::{Code, Error};
use crate::merge::{PatchType, apply_instructions, apply_unguarded};

impl Applier<'_> {
    pub(super) async fn plan_instructions(
        &self,
        attempt: &Attempt<'_>,
        live: &Value,
    ) -> Result<Write, Error> {
        let mut desired = attempt.desired.clone();
        leave_to_others(&mut desired, live, attempt.ignore, &self.schemas, Theirs::Copy);
        let merged = self.merged(&desired, live).await?;
        let mut wanted = apply_instructions(attempt.instructions, &desired, &merged)?.object;
        leave_to_others(&mut wanted, live, attempt.ignore, &self.schemas, Theirs::Copy);
        Ok(Write::Instruct(wanted))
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
                apply_unguarded(live, desired, PatchType::Strategic, &self.schemas)
            }
            Err(error) => Err(error),
        }
    }
}
