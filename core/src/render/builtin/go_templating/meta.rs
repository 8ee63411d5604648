//! The documents that are instructions to the function.

use serde_json::{Map, Value};

use crate::diagnostic::quote;
use crate::object::Read;
use crate::path::Path;
use crate::render::InputError;
use crate::render::builtin::input::{Node, Shape};
use crate::render::builtin::merge::force_merge;
use crate::render::go::decode_base64;
use crate::render::protocol::{
    Condition, ConditionStatus, FunctionRequest, FunctionResponse, MatchLabels, ResourceSelector,
    SecretBytes, Target,
};

pub(super) const API_VERSION: &str = "meta.gotemplating.fn.crossplane.io/v1alpha1";

const CONDITIONS: Shape = Shape::List(&Shape::Open(&[
    ("type", Shape::Text),
    ("status", Shape::Text),
    ("reason", Shape::Text),
    ("message", Shape::Text),
    ("target", Shape::Text),
]));

const REQUIREMENTS: Shape = Shape::Map(&Shape::Open(&[
    ("apiVersion", Shape::Text),
    ("kind", Shape::Text),
    ("matchName", Shape::Text),
    ("matchLabels", Shape::Map(&Shape::Text)),
    ("namespace", Shape::Text),
]));

/// A fault's path is one in the document. `last_context` is for [`merge_context`].
pub(super) fn apply(
    kind: &str,
    document: &Value,
    response: &mut FunctionResponse,
    last_context: &mut Option<Map<String, Value>>,
) -> Result<(), InputError> {
    let field = |key: &str, shape: &Shape| {
        let path = Path::of_keys(&[key]);
        let Some(value) = document.get(key) else {
            return Err(InputError::new(path, format!("`{kind}` needs `{key}`")));
        };
        let named = |fault: InputError| InputError {
            message: format!("`{}`: {}", fault.path, fault.message),
            ..fault
        };
        Node { value, path }.check(shape).map(|()| value).map_err(named)
    };
    match kind {
        "CompositeConnectionDetails" => set_connection_details(document, response),
        "Context" => {
            let data = field("data", &Shape::Map(&Shape::Any))?.as_object().cloned().unwrap_or_default();
            if let Some(earlier) = last_context.replace(data).filter(|it| !it.is_empty()) {
                response.context.get_or_insert_default().extend(earlier);
            }
        }
        "ClaimConditions" => add_conditions(field("conditions", &CONDITIONS)?, response)?,
        "ExtraResources" => add_requirements(field("requirements", &REQUIREMENTS)?, response)?,
        _ => {
            let message = "expected the kind `ClaimConditions`, `CompositeConnectionDetails`, `Context` or `ExtraResources`";
            return Err(InputError::new(Path::of_keys(&["kind"]), message));
        }
    }
    Ok(())
}

/// As upstream, one value that is no string leaves out all, and bad base64 ends a value early.
fn set_connection_details(document: &Value, response: &mut FunctionResponse) {
    let data = document.get("data").and_then(Value::as_object).into_iter().flatten();
    let details = data.map(|(key, value)| Some((key.clone(), SecretBytes(decode_base64(value.as_str()?)))));
    response
        .desired
        .composite
        .connection_details
        .extend(details.collect::<Option<Vec<_>>>().unwrap_or_default());
}

/// Upstream merges each document with the request's context, not with what an earlier one made of it.
/// So only the last needs merging: it decides every key of the request.
pub(super) fn merge_context(
    data: Map<String, Value>,
    request: &FunctionRequest,
    response: &mut FunctionResponse,
) {
    let mut merged = request.context.clone().unwrap_or_default();
    force_merge(&mut merged, data);
    if !merged.is_empty() {
        response.context.get_or_insert_default().extend(merged);
    }
}

fn text(object: &Value, key: &str) -> Option<String> {
    object.get(key)?.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn add_conditions(conditions: &Value, response: &mut FunctionResponse) -> Result<(), InputError> {
    for (at, condition) in conditions.items().iter().enumerate() {
        let r#type = text(condition, "type").unwrap_or_default();
        if ["Ready", "Synced", "Healthy", "UpToDate"].contains(&r#type.as_str()) {
            let path = Path::of_keys(&["conditions"]).index(at).key("type");
            return Err(InputError::new(path, format!("only Crossplane may set the condition `{type}`")));
        }
        let status = match text(condition, "status").as_deref() {
            Some("True") => ConditionStatus::True,
            Some("False") => ConditionStatus::False,
            _ => ConditionStatus::Unknown,
        };
        let target = match text(condition, "target").as_deref() {
            Some("CompositeAndClaim") => Target::CompositeAndClaim,
            _ => Target::Composite,
        };
        let (reason, message) = (text(condition, "reason").unwrap_or_default(), text(condition, "message"));
        response.conditions.push(Condition { r#type, status, reason, message, target: Some(target) });
    }
    Ok(())
}

fn add_requirements(requirements: &Value, response: &mut FunctionResponse) -> Result<(), InputError> {
    for (key, wanted) in requirements.entries() {
        if response.requirements.extra_resources.contains_key(key) {
            let path = Path::of_keys(&["requirements", key]);
            return Err(InputError::new(path, format!("the requirement {} is given twice", quote(key))));
        }
        let (match_name, namespace) = (text(wanted, "matchName"), text(wanted, "namespace"));
        let labels = wanted.get("matchLabels").and_then(Value::as_object).into_iter().flatten();
        let labels = labels.map(|(key, value)| (key.clone(), value.text().to_owned())).collect();
        let selector = ResourceSelector {
            api_version: text(wanted, "apiVersion").unwrap_or_default(),
            kind: text(wanted, "kind").unwrap_or_default(),
            match_labels: match_name.is_none().then_some(MatchLabels { labels }),
            // Upstream drops the namespace of a selector by labels.
            namespace: namespace.clone().filter(|_| match_name.is_some()),
            match_name,
        };
        if namespace.is_none() {
            response.requirements.extra_resources.insert(key.clone(), selector.clone());
        }
        response.requirements.resources.insert(key.clone(), selector);
    }
    Ok(())
}
