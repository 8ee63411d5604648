//! The variables that make handles reuse objects, or leave them in place.

use serde_json::{Map, Value};

use crate::cluster::ObjectRef;
use crate::diagnostic::{Code, Error};
use crate::yaml;

/// From kinds to names to namespaces. What is empty stands for all.
pub(crate) struct Switch(Map<String, Value>);

impl Switch {
    pub(crate) fn parse(text: Option<&str>, variable: &str) -> Result<Self, Error> {
        // To kubectl's YAML, the colon in `{web:}` is a part of the key.
        let text = text.unwrap_or_default().replace(":}", ": }").replace(":,", ": ,");
        let is_names = |names: &Value| {
            names.is_null() || names.as_object().is_some_and(|names| names.values().all(is_scalar))
        };
        match yaml::read(&text).as_deref() {
            Ok([] | [Value::Null]) => Ok(Self(Map::new())),
            Ok([Value::Object(kinds)]) if kinds.values().all(is_names) => Ok(Self(kinds.clone())),
            _ => Err(Error::new(Code::InvalidArgument, format!("`{variable}` is not a map from kinds to names"))
                .with_help("write `{Pod: {}}` for every Pod, `{Pod: {web:}}` for a name, or `{Pod: {web: shop}}` for a name in a namespace")),
        }
    }

    pub(crate) fn covers(&self, target: &ObjectRef) -> bool {
        let Some(names) = self.0.get(&target.kind) else { return false };
        let Some(names) = names.as_object().filter(|names| !names.is_empty()) else { return true };
        names.get(&target.name).is_some_and(|namespace| match (namespace, &target.namespace) {
            (Value::Null, _) | (_, None) => true,
            (Value::String(wanted), Some(namespace)) => wanted.is_empty() || wanted == namespace,
            (number, Some(namespace)) => namespace.parse::<Value>().is_ok_and(|it| it == *number),
        })
    }
}

fn is_scalar(value: &Value) -> bool {
    !value.is_object() && !value.is_array()
}
