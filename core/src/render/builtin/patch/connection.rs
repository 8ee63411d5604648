//! Connection details, and the Secret that holds those of a Crossplane 2 XR.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::patches::{Miss, Patch};
use crate::diagnostic::Code;
use crate::render::builtin::budget::Budget;
use crate::render::builtin::fieldpath::FieldPath;
use crate::render::builtin::input::Node;
use crate::render::builtin::object::{Object, body, field, text, with_doubles};
use crate::render::protocol::{Ready, Resource, SecretBytes};
use crate::render::{InputError, go};

#[derive(Clone, Copy)]
enum Source {
    Value,
    SecretKey,
    FieldPath,
}

const SOURCES: &[(&str, (Source, &str))] = &[
    ("FromValue", (Source::Value, "value")),
    ("FromConnectionSecretKey", (Source::SecretKey, "fromConnectionSecretKey")),
    ("FromFieldPath", (Source::FieldPath, "fromFieldPath")),
];

pub(super) struct Detail<'a> {
    pub(super) name: &'a str,
    pub(super) from: Node<'a>,
    source: Source,
}

impl<'a> Detail<'a> {
    pub(super) fn read(at: &Node<'a>) -> Result<Self, InputError> {
        let (source, key) = at.need("type")?.choice("", SOURCES)?;
        Ok(Self { name: at.need_filled("name")?.text(), from: at.need(key)?, source })
    }

    pub(super) fn find(&self, observed: &Resource) -> Option<SecretBytes> {
        let text = match self.source {
            Source::Value => self.from.text().to_owned(),
            Source::SecretKey => return observed.connection_details.get(self.from.text()).cloned(),
            Source::FieldPath => match FieldPath::at(&self.from).ok()?.get(body(observed)).ok()?? {
                Value::String(text) => text.clone(),
                other => go::json(&with_doubles(other.clone())),
            },
        };
        Some(SecretBytes(text.into_bytes()))
    }
}

/// `settings` and `patches` are those of the input's `writeConnectionSecretToRef`.
pub(super) fn secret(
    composite: &Object,
    details: &BTreeMap<String, SecretBytes>,
    settings: &Node,
    patches: &[Patch],
    budget: &mut Budget,
) -> Result<Resource, InputError> {
    let mut reference = reference(composite, settings);
    for patch in patches {
        let value = patch.value(composite, false, budget);
        if let Err(Miss::NotFound(fault) | Miss::Fatal(fault)) =
            value.and_then(|value| patch.write(&value, &mut reference, budget))
            && (patch.is_required || patch.format.is_some() || fault.code == Code::LimitExceeded)
        {
            return Err(fault);
        }
    }
    let is_name = |value: &Value| value.as_str().is_some_and(|name| !name.is_empty());
    reference.retain(|key, value| matches!(key.as_str(), "name" | "namespace") && is_name(value));
    let kind = "connection.crossplane.io/v1alpha1";
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": reference, "data": details, "type": kind});
    Ok(Resource { resource: secret.as_object().cloned(), ready: Ready::True, ..Resource::default() })
}

fn reference(composite: &Object, settings: &Node) -> Object {
    let [name, namespace] = ["name", "namespace"].map(|key| settings.get(key).text());
    let default = format!("{}-connection", text(composite, "metadata.name"));
    let (name, namespace) = match field(composite, "spec.writeConnectionSecretToRef") {
        Value::Object(own) => (text(own, "name"), text(own, "namespace")),
        _ if !name.is_empty() || !namespace.is_empty() => (name, namespace),
        _ => (default.as_str(), text(composite, "metadata.namespace")),
    };
    Object::from_iter([("name".to_owned(), name.into()), ("namespace".to_owned(), namespace.into())])
}
