//! Client-side apply, with the annotation that kubectl keeps.

use serde_json::{Value, json};

use super::applier::{Applier, Attempt, set_metadata};
use super::ignore::{Theirs, leave_to_others};
use crate::cluster::Written;
use crate::diagnostic::{Code, Error};
use crate::drift::stored::{self, LAST_APPLIED};
use crate::merge::three_way_patch;

/// The server's limit on all the annotations of an object.
const MOST_ANNOTATION_BYTES: usize = 262_144;

impl Applier<'_> {
    pub(super) async fn client_side(
        &self,
        attempt: &Attempt<'_>,
        live: Option<&Value>,
    ) -> Result<Written, Error> {
        let mut desired = annotated(attempt.desired)?;
        let Some(live) = live else { return self.client.create(&desired, &attempt.write).await };
        leave_to_others(&mut desired, live, &self.options.ignore, &self.schemas, Theirs::Copy);
        let annotation = live["metadata"]["annotations"][LAST_APPLIED].as_str();
        let mut last_applied = annotation.and_then(|json| serde_json::from_str(json).ok());
        last_applied.iter_mut().for_each(stored::fold_string_data);
        let mut patch = three_way_patch(last_applied.as_ref(), &desired, live, &self.schemas)?;
        if patch.is_empty() {
            return Ok(Written { object: live.clone(), created: false, warnings: Vec::new() });
        }
        // The patch may replace a whole list, and so undo a write that came after our read.
        if patch.body["metadata"].is_null() || patch.body["metadata"].is_object() {
            patch.body["metadata"]["resourceVersion"] = live["metadata"]["resourceVersion"].clone();
        }
        self.client.patch(attempt.target, &patch.body, patch.patch_type, &attempt.write).await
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

    let annotations = object["metadata"]["annotations"].as_object().into_iter().flatten();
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
