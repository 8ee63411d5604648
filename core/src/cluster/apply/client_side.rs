//! Client-side apply, with the annotation that kubectl keeps.

use serde_json::{Value, json};

use super::applier::{Applier, Attempt, set_metadata};
use super::ignore::{Theirs, leave_to_others};
use super::write::Write;
use crate::diagnostic::{Code, Error};
use crate::merge::three_way_patch;
use crate::object::{Edit, Read, without_nulls};
use crate::server::MOST_ANNOTATION_BYTES;
use crate::stored::{self, LAST_APPLIED};

impl Applier<'_> {
    pub(super) fn plan_client_side(
        &self,
        attempt: &Attempt<'_>,
        live: Option<&Value>,
    ) -> Result<Write, Error> {
        // The annotation has `stringData` as it was written. If it had `data`, kubectl would remove all of that next.
        let mut desired = annotated(attempt.authored)?;
        fold_strings(&mut desired);
        // A null asks for a field to be absent, and a create would store Go's zero for it.
        let Some(live) = live else { return Ok(Write::Create(without_nulls(desired))) };
        leave_to_others(&mut desired, live, attempt.ignore, &self.schemas, Theirs::Copy);
        let last_applied = last_applied(live);
        if live.group_kind() == ("", "Secret") && last_applied["data"].is_object() {
            // Only the keys that were applied go, and not those of other writers.
            desired.fill("data", json!({}));
        }
        let mut patch = three_way_patch(Some(&last_applied), &desired, live, &self.schemas)?;
        // The patch may replace a whole list, and so undo a write that came after our read.
        if !patch.is_empty() {
            patch.body.set("metadata.resourceVersion", live["metadata"]["resourceVersion"].clone());
        }
        Ok(Write::Patch(patch, desired))
    }
}

/// The manifest of the last client-side apply, or null.
pub(super) fn last_applied(live: &Value) -> Value {
    let annotation = live["metadata"]["annotations"][LAST_APPLIED].as_str();
    let mut manifest = annotation.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    fold_strings(&mut manifest);
    manifest
}

/// Moves a Secret's `stringData`, in which a null says nothing, into its `data`.
fn fold_strings(object: &mut Value) {
    if object.group_kind() == ("", "Secret") && object["stringData"].is_object() {
        object["stringData"] = without_nulls(object["stringData"].take());
        stored::fold_string_data(object);
    }
}

/// The object with a copy of itself, written as kubectl writes it so that neither sees a change after the other.
fn annotated(desired: &Value) -> Result<Value, Error> {
    let mut copy = desired.clone();
    if let Some(metadata) = copy.get_mut("metadata").and_then(Value::as_object_mut) {
        let annotations = metadata.entry("annotations").or_insert(Value::Null);
        match annotations {
            Value::Object(annotations) => drop(annotations.shift_remove(LAST_APPLIED)),
            Value::Null => *annotations = json!({}),
            _ => {}
        }
    }
    let json = [
        ("<", "\\u003c"),
        (">", "\\u003e"),
        ("&", "\\u0026"),
        ("\u{2028}", "\\u2028"),
        ("\u{2029}", "\\u2029"),
    ]
    .iter()
    .fold(sorted(&copy).to_string(), |json, (plain, escaped)| json.replace(plain, escaped));
    let mut object = desired.clone();
    set_metadata(&mut object, "annotations", LAST_APPLIED, &(json + "\n"));

    let annotations = object["metadata"]["annotations"].entries();
    let bytes: usize = annotations.map(|(key, value)| key.len() + value.as_str().map_or(0, str::len)).sum();
    if bytes > MOST_ANNOTATION_BYTES {
        let message = format!(
            "client-side apply keeps a copy of the manifest in an annotation, which makes {bytes} bytes of annotations; \
             the limit is {MOST_ANNOTATION_BYTES}"
        );
        return Err(Error::new(Code::LimitExceeded, message).with_help("apply it server-side"));
    }
    Ok(object)
}

fn sorted(value: &Value) -> Value {
    let mut value = value.clone();
    value.sort_all_objects();
    value
}
