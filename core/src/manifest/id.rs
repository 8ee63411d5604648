//! What identifies an object in a report.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::object::Read;

/// An object's place and name, as far as they are known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ObjectId {
    /// The name of the input.
    pub file: Option<String>,
    /// The line on which the object starts.
    pub line: Option<usize>,
    /// The kustomization or chart that it was built by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// Its `apiVersion`.
    pub api_version: Option<String>,
    /// Its `kind`.
    pub kind: Option<String>,
    /// Its `metadata.namespace`.
    pub namespace: Option<String>,
    /// Its `metadata.name`.
    pub name: Option<String>,
}

impl ObjectId {
    /// The identity that `object` states, with no place.
    pub fn of(object: &Value) -> Self {
        Self::with(|keys| keys.iter().fold(object, |value, key| value.key(key)).text())
    }

    /// `text_at` gives the object's string under some keys.
    pub(crate) fn with<'a>(text_at: impl Fn(&[&str]) -> &'a str) -> Self {
        let text = |keys: &[&str]| Some(text_at(keys)).filter(|text| !text.is_empty()).map(str::to_owned);
        Self {
            api_version: text(&["apiVersion"]),
            kind: text(&["kind"]),
            namespace: text(&["metadata", "namespace"]),
            name: text(&["metadata", "name"]),
            ..Self::default()
        }
    }
}

/// `Kind namespace/name`, on one line.
impl fmt::Display for ObjectId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind.as_deref().unwrap_or("document");
        let text = match (&self.namespace, &self.name) {
            (Some(namespace), Some(name)) => format!("{kind} {namespace}/{name}"),
            (None, Some(name)) => format!("{kind} {name}"),
            (_, None) => kind.to_owned(),
        };
        out.write_str(&text.replace(char::is_control, "\u{FFFD}"))
    }
}
