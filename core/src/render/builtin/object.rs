//! What several functions read in a request, or set in a response.

use std::sync::LazyLock;

use serde_json::{Map, Number, Value};

use super::input::Node;
use crate::gostd::duration;
use crate::object::{Read, change_numbers};
use crate::render::InputError;
use crate::render::protocol::{FunctionRequest, FunctionResponse, Resource};

pub(super) type Object = Map<String, Value>;

pub(super) const ENVIRONMENT: &str = "apiextensions.crossplane.io/environment";

/// Empty if the message has no object.
pub(super) fn body(resource: &Resource) -> &Object {
    static EMPTY: LazyLock<Object> = LazyLock::new(Map::new);
    resource.resource.as_ref().unwrap_or(&EMPTY)
}

/// What is under keys that are joined by dots, or else null.
pub(super) fn field<'a>(object: &'a Object, keys: &str) -> &'a Value {
    let mut keys = keys.split('.');
    let first = keys.next().and_then(|key| object.get(key));
    keys.fold(first, |value, key| value?.get(key)).unwrap_or(&Value::Null)
}

pub(super) fn text<'a>(object: &'a Object, keys: &str) -> &'a str {
    field(object, keys).text()
}

/// The type and the status of each condition.
pub(super) fn conditions(object: &Object) -> impl Iterator<Item = (&str, &str)> {
    let listed = field(object, "status.conditions").as_array().into_iter().flatten();
    listed.filter_map(|it| Some((it.get("type")?.as_str()?, it.get("status")?.as_str()?)))
}

pub(super) fn condition<'a>(object: &'a Object, name: &str) -> &'a str {
    conditions(object).find(|(known, _)| *known == name).map_or("Unknown", |(_, status)| status)
}

pub(super) fn environment(request: &FunctionRequest) -> Object {
    let held = request.context.as_ref().and_then(|context| context.get(ENVIRONMENT)?.as_object());
    held.cloned().unwrap_or_default()
}

/// Gives an environment Crossplane's type for it, if it has none.
pub(super) fn typed(mut environment: Object) -> Object {
    if text(&environment, "apiVersion").is_empty() && text(&environment, "kind").is_empty() {
        environment.insert("apiVersion".to_owned(), "internal.crossplane.io/v1alpha1".into());
        environment.insert("kind".to_owned(), "Environment".into());
    }
    environment
}

pub(super) fn set_environment(response: &mut FunctionResponse, environment: Object) {
    response.context.get_or_insert_default().insert(ENVIRONMENT.to_owned(), environment.into());
}

pub(super) fn set_ttl(response: &mut FunctionResponse, ttl: &Node) -> Result<(), InputError> {
    if !ttl.text().is_empty() {
        let nanos = duration::parse(ttl.text());
        let nanos = nanos.ok_or_else(|| ttl.fault("expected a duration such as `1m30s`"))?;
        response.meta.ttl = Some(format!("{}s", nanos as f64 / 1e9));
    }
    Ok(())
}

/// As a Go function gets a value from the protocol.
pub(super) fn with_doubles(mut value: Value) -> Value {
    change_numbers(&mut value, &|number| Number::from_f64(number.as_f64()?));
    value
}
