//! Keeps a patch that names one object away from any other.

use serde_json::Value;

use super::error::{MergeError, Outcome};
use crate::diagnostic::quote;
use crate::object::group;

/// Tells a Kubernetes object from plain data, in which `kind` and `metadata` mean nothing special.
pub(super) fn has_kind(value: &Value) -> bool {
    value["kind"].is_string() && (value["apiVersion"].is_string() || value["metadata"].is_object())
}

/// Refuses a patch that states another kind, group, name or namespace than `object` does.
pub(super) fn check(object: &Value, patch: &Value) -> Outcome<()> {
    let places: [(&str, &[&str]); 4] = [
        ("kind", &["kind"]),
        ("API group", &["apiVersion"]),
        ("name", &["metadata", "name"]),
        ("namespace", &["metadata", "namespace"]),
    ];
    for (what, keys) in places {
        // An empty name in a patch would be written, as any other is.
        let own = stated(object, keys).filter(|own| *own != "");
        let Some((own, named)) = own.zip(stated(patch, keys)) else { continue };
        // Every version of a group shows the same object.
        let is_same = match (keys, own.as_str(), named.as_str()) {
            (["apiVersion"], Some(own), Some(named)) => group(own) == group(named),
            _ => own == named,
        };
        if !is_same {
            let named = named.as_str().map(|text| format!(", {}", quote(text))).unwrap_or_default();
            let error = MergeError::new(format!("the patch is for an object of another {what}{named}"))
                .with_help("check that it is the right patch, or leave this field out of it");
            return Err(keys.iter().rev().fold(error, |error, key| error.under(key)));
        }
    }
    Ok(())
}

fn stated<'a>(object: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    let value = keys.iter().fold(object, |value, key| &value[key]);
    (!value.is_null()).then_some(value)
}
