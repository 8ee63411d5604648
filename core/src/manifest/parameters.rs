//! The options of loading, and how parameters fill what an object lacks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::diagnostic::ColumnUnit;
use crate::schema::Schemas;
use crate::yaml::Limits;

/// Parameters that fill what an object lacks, and bounds on the input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct LoadOptions {
    /// The `apiVersion` of objects that have none.
    pub api_version: Option<String>,
    /// The `kind` of objects that have none.
    pub kind: Option<String>,
    /// The name of objects that have none.
    pub name: Option<String>,
    /// The `generateName` of objects that have neither that nor a name.
    pub generate_name: Option<String>,
    /// The namespace of objects that have none. Kinds known to be cluster-scoped never get it.
    pub namespace: Option<String>,
    /// Lets `namespace` replace the one that an object has.
    pub override_namespace: bool,
    /// Labels for objects that lack these keys.
    pub labels: BTreeMap<String, String>,
    /// Annotations for objects that lack these keys.
    pub annotations: BTreeMap<String, String>,
    /// Bounds on each document.
    #[serde(skip)]
    pub limits: Limits,
    /// What the columns of findings count.
    #[serde(skip)]
    pub columns: ColumnUnit,
}

impl LoadOptions {
    pub(super) fn has_metadata(&self) -> bool {
        self.name.is_some()
            || self.generate_name.is_some()
            || !self.labels.is_empty()
            || !self.annotations.is_empty()
    }
}

/// Sets `apiVersion` and `kind` where they are lacking, at the top, where people look for them.
pub(super) fn fill_type(object: &mut Map<String, Value>, api_version: Option<&str>, kind: Option<&str>) {
    for (position, (field, given)) in [("apiVersion", api_version), ("kind", kind)].into_iter().enumerate() {
        if let Some(given) = given.filter(|_| lacks(object, field)) {
            object.shift_remove(field);
            object.shift_insert(position.min(object.len()), field.to_owned(), given.into());
        }
    }
}

pub(super) fn fill_metadata(object: &mut Map<String, Value>, options: &LoadOptions) {
    let names = [("name", &options.name), ("generateName", &options.generate_name)];
    for (field, given) in names {
        if let Some(given) = given
            && let Some(metadata) = map_at(object, "metadata")
            && lacks(metadata, "name")
            && lacks(metadata, field)
        {
            metadata.insert(field.to_owned(), given.as_str().into());
        }
    }
    for (field, given) in [("labels", &options.labels), ("annotations", &options.annotations)] {
        for (key, value) in given {
            if let Some(map) = map_at(object, "metadata").and_then(|metadata| map_at(metadata, field)) {
                map.entry(key).or_insert_with(|| value.as_str().into());
            }
        }
    }
}

pub(super) fn assign_namespace(object: &mut Value, options: &LoadOptions, schemas: &Schemas) {
    let text = |field| object.get(field).and_then(Value::as_str).unwrap_or_default();
    if schemas.is_cluster_scoped(text("apiVersion"), text("kind")) != Some(true)
        && let Some(namespace) = &options.namespace
        && let Some(metadata) = object.as_object_mut().and_then(|object| map_at(object, "metadata"))
        && (options.override_namespace || lacks(metadata, "namespace"))
    {
        metadata.insert("namespace".to_owned(), namespace.as_str().into());
    }
}

pub(super) fn lacks(map: &Map<String, Value>, field: &str) -> bool {
    map.get(field).is_none_or(|value| value.is_null() || value == "")
}

/// The map at `field`, made if it is absent or null. Anything else there is left for validation to report.
fn map_at<'a>(parent: &'a mut Map<String, Value>, field: &str) -> Option<&'a mut Map<String, Value>> {
    let value = parent.entry(field).or_insert(Value::Null);
    if value.is_null() {
        *value = Map::new().into();
    }
    value.as_object_mut()
}
