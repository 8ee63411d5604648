//! Holds a preview against what the apply then did.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use kmanifest::cluster::{ApplyOptions, Client, Report, Status};
use kmanifest::drift::{Change, DiffReport, DiffStatus};
use kmanifest::manifest::Loaded;
use kmanifest::path::Path;
use serde_json::Value;

/// Runs the diff, the dry run and the apply, which must agree on every status.
pub(super) async fn preview_and_apply(
    client: &Client,
    loaded: &Loaded,
    options: &ApplyOptions,
) -> (DiffReport, Report) {
    let mut dry_run = options.clone();
    dry_run.dry_run = true;
    let diff = client.diff(loaded, options).await.unwrap();
    let rehearsed = client.apply(loaded, &dry_run).await.unwrap();
    let report = client.apply(loaded, options).await.unwrap();
    let of_diff = |status| match status {
        DiffStatus::Missing => Status::Created,
        DiffStatus::Changed => Status::Configured,
        DiffStatus::Unchanged => Status::Unchanged,
        DiffStatus::Removed => Status::Pruned,
        DiffStatus::Kept => Status::Kept,
        _ => Status::Failed,
    };
    let rows = |report: &Report| -> Vec<_> {
        report.resources.iter().map(|it| (it.id.to_string(), it.status)).collect()
    };
    let shown: Vec<_> = diff.resources.iter().map(|row| (row.id.to_string(), of_diff(row.status))).collect();
    assert_eq!(shown, rows(&report), "{diff:#?}\n{report:#?}");
    assert_eq!(rows(&rehearsed), rows(&report), "{rehearsed:#?}\n{report:#?}");
    assert_eq!((diff.has_errors(), rehearsed.ok), (!report.ok, report.ok));
    for (shown, rehearsed) in diff.resources.iter().zip(&rehearsed.resources) {
        assert_eq!(paths(&shown.changes), paths(&rehearsed.changes));
    }
    (diff, report)
}

pub(super) fn paths(changes: &[Change]) -> Vec<String> {
    changes.iter().map(|change| change.path.to_string()).collect()
}

/// Each change, unmasked, has the two objects' values, and the objects differ nowhere else.
#[track_caller]
pub(super) fn assert_changes_are_exact(changes: &[Change], before: &Value, after: &Value) {
    let objects = [before, after].map(without_bookkeeping);
    let mut shown = Vec::new();
    for change in changes {
        let text = change.path.to_string();
        let as_data =
            text.strip_prefix("stringData").map(|key| format!("data{key}").parse::<Path>().unwrap());
        assert_ne!(change.live, change.desired, "{text}");
        for (object, value) in objects.iter().zip([&change.live, &change.desired]) {
            let encoded = |it: &Value| BASE64_STANDARD.encode(it.as_str().unwrap()).into();
            let value = if as_data.is_some() { value.as_ref().map(encoded) } else { value.clone() };
            let places = as_data.as_ref().unwrap_or(&change.path).select(object);
            let found = places.first().and_then(|place| place.get(object));
            assert_eq!(found, value.as_ref(), "at {text}\nbefore {before}\nafter {after}");
            shown.extend(found);
        }
    }
    let is_shown = |value: &Value| shown.iter().any(|known| std::ptr::eq(*known, value));
    let [old, new] = objects.each_ref().map(|object| remainder(object, &is_shown));
    assert!(agree(&old, &new), "the preview has only {:?}\nbefore {before}\nafter {after}", paths(changes));
}

/// What the manual says that a preview leaves out.
fn without_bookkeeping(object: &Value) -> Value {
    let mut object = object.clone();
    object.as_object_mut().unwrap().remove("status");
    let metadata = object["metadata"].as_object_mut().unwrap();
    metadata.retain(|field, _| !["generation", "managedFields", "resourceVersion"].contains(&field.as_str()));
    if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
        annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        annotations.remove("deployment.kubernetes.io/revision");
    }
    metadata.retain(|_, value| value.as_object().is_none_or(|map| !map.is_empty()));
    object
}

/// A value without the parts that the preview shows. `None` if it shows them all.
fn remainder(value: &Value, is_shown: &dyn Fn(&Value) -> bool) -> Option<Value> {
    let rest: Value = match value {
        _ if is_shown(value) => return None,
        Value::Object(fields) => {
            fields.iter().filter_map(|(key, it)| Some((key.clone(), remainder(it, is_shown)?))).collect()
        }
        Value::Array(items) => items.iter().filter_map(|item| remainder(item, is_shown)).collect(),
        _ => value.clone(),
    };
    (rest == *value || !is_empty(&rest)).then_some(rest)
}

/// A map or list whose parts have all come or gone may itself be empty on one side, and absent on the other.
fn agree(old: &Option<Value>, new: &Option<Value>) -> bool {
    match (old, new) {
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            old.keys().chain(new.keys()).all(|key| agree(&old.get(key).cloned(), &new.get(key).cloned()))
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) => {
            old.len() == new.len()
                && old.iter().zip(new).all(|(old, new)| agree(&Some(old.clone()), &Some(new.clone())))
        }
        (None, Some(Value::Object(only))) | (Some(Value::Object(only)), None) => {
            only.values().all(|inner| agree(&None, &Some(inner.clone())))
        }
        (None, Some(only)) | (Some(only), None) => is_empty(only),
        _ => old == new,
    }
}

fn is_empty(value: &Value) -> bool {
    value.as_object().is_some_and(|it| it.is_empty()) || value.as_array().is_some_and(Vec::is_empty)
}
