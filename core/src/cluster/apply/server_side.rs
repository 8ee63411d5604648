//! Server-side apply, and taking over what was applied in another way.

use serde_json::{Map, Value, json};

use super::applier::{Applier, Attempt};
use super::ignore::{Theirs, leave_to_others};
use crate::cluster::{WriteOptions, Written};
use crate::diagnostic::{Code, Error};
use crate::drift::stored::LAST_APPLIED;
use crate::merge::PatchType;

impl Applier<'_> {
    pub(super) async fn server_side(
        &self,
        attempt: &Attempt<'_>,
        live: Option<&Value>,
    ) -> Result<Written, Error> {
        let Some(live) = live else {
            return self.client.apply_server_side(attempt.desired, &attempt.write).await;
        };
        let manager = &self.client.options().field_manager;
        let heirs = inherited_fields(live, manager, &self.instructions_manager());
        let is_handed_over = heirs.is_some();
        let handed_over = match heirs.filter(|_| !attempt.write.dry_run) {
            Some(entries) => Some(self.hand_over(attempt, live, entries).await?),
            None => None,
        };
        let live = handed_over.as_ref().unwrap_or(live);
        let mut desired = attempt.desired.clone();
        if leave_to_others(
            &mut desired,
            live,
            &self.options.ignore,
            &self.schemas,
            Theirs::OmitUnless(manager),
        ) {
            // The values that were copied must still be the live ones.
            desired["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        }
        match self.client.apply_server_side(&desired, &attempt.write).await {
            // A dry run cannot hand the fields over first.
            Err(error) if error.code() == Code::FieldConflict && is_handed_over && attempt.write.dry_run => {
                self.client
                    .apply_server_side(
                        &desired,
                        &WriteOptions { force_conflicts: true, ..attempt.write.clone() },
                    )
                    .await
            }
            written => written,
        }
    }

    /// The manager of the patches that carry out merge instructions.
    pub(super) fn instructions_manager(&self) -> String {
        format!("{}-instructions", self.client.options().field_manager)
    }

    async fn hand_over(
        &self,
        attempt: &Attempt<'_>,
        live: &Value,
        entries: Vec<Value>,
    ) -> Result<Value, Error> {
        let patch = json!({"metadata": {"managedFields": entries, "resourceVersion": live["metadata"]["resourceVersion"]}});
        Ok(self
            .client
            .patch(attempt.target, &patch, PatchType::Merge, &WriteOptions::default())
            .await?
            .object)
    }
}

/// The `managedFields` in which our apply owns what client-side applies and our instructions wrote, or `None` if they
/// wrote nothing. Without this, a changed field would conflict with its own past, and a removed one would stay.
fn inherited_fields(live: &Value, manager: &str, instructions_manager: &str) -> Option<Vec<Value>> {
    let entries = live["metadata"]["managedFields"].as_array()?;
    let annotation = format!("f:{LAST_APPLIED}");
    let is_forerunner = |entry: &Value| {
        let wrote_annotation = entry["fieldsV1"]["f:metadata"]["f:annotations"].get(&annotation).is_some();
        entry["operation"] == "Update" && (wrote_annotation || entry["manager"] == instructions_manager)
    };
    let is_ours = |entry: &Value| entry["operation"] == "Apply" && entry["manager"] == manager;
    // Fields of another version or of a subresource have other meanings.
    let is_comparable =
        |entry: &Value| entry["apiVersion"] == live["apiVersion"] && entry["subresource"].is_null();
    if entries.iter().any(|entry| is_ours(entry) && entry["subresource"].is_null() && !is_comparable(entry)) {
        return None;
    }
    let mut heir = entries.iter().find(|entry| is_comparable(entry) && is_forerunner(entry))?.clone();
    let (merged, mut kept): (Vec<_>, Vec<_>) = entries
        .iter()
        .cloned()
        .partition(|entry| is_comparable(entry) && (is_forerunner(entry) || is_ours(entry)));
    let mut fields = Map::new();
    merged.iter().for_each(|entry| unite(&mut fields, &entry["fieldsV1"]));
    (heir["manager"], heir["operation"], heir["fieldsV1"]) = (manager.into(), "Apply".into(), fields.into());
    kept.push(heir);
    Some(kept)
}

fn unite(fields: &mut Map<String, Value>, more: &Value) {
    for (name, inner) in more.as_object().into_iter().flatten() {
        let Some(known) = fields.get_mut(name).and_then(Value::as_object_mut) else {
            fields.insert(name.clone(), inner.clone());
            continue;
        };
        // An empty map stands for the field itself, and so does `.` beside other keys.
        if known.is_empty() != inner.as_object().is_none_or(Map::is_empty) {
            known.insert(".".to_owned(), json!({}));
        }
        unite(known, inner);
    }
}
