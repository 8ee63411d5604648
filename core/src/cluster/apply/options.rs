//! The settings of an apply.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::cluster::{ApplySet, Propagation, RecordKey, seconds};
use crate::path::PathRule;

/// How to apply manifests. The field manager and what is masked are settings of the client.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ApplyOptions {
    /// Works out each patch here, as `kubectl apply` does by default, instead of on the server.
    pub client_side: bool,
    /// Takes over the fields that another manager has set to other values.
    pub force_conflicts: bool,
    /// Has the server check and answer, but store nothing.
    pub dry_run: bool,
    /// Checks each manifest first, for findings with their lines: yes.
    pub validate: bool,
    /// Fields that are set when an object is created, and from then on left to their other writers.
    pub ignore: Vec<PathRule>,
    /// When an object is deleted and created again.
    pub recreate: Recreate,
    /// What becomes of the objects that a recreated or pruned one owns.
    pub cascade: Propagation,
    /// Marks the objects so that no recreation, pruning or deletion by us removes them.
    pub apply_only: bool,
    /// The set that the objects belong to, named by its parent: `NAME` for a Secret, `KIND/NAME` or `NAMESPACE/KIND/NAME`.
    #[serde(deserialize_with = "set_from_text")]
    #[cfg_attr(feature = "describe", schemars(with = "Option<String>"))]
    pub set: Option<ApplySet>,
    /// Deletes the members of the set that are not among the manifests.
    pub prune: bool,
    /// Takes an input with no objects for no error. It prunes nothing all the same.
    pub allow_empty: bool,
    /// In a diff, also reports what other field managers added.
    pub additions: bool,
    /// Waits until every object is ready, and every pruned one is gone.
    pub wait: bool,
    /// The time for each round of waiting. By default, that of each [`wait`](crate::cluster::Client::wait).
    #[serde(deserialize_with = "seconds::deserialize_optional")]
    #[cfg_attr(feature = "describe", schemars(with = "Option<f64>"))]
    pub timeout: Option<Duration>,
    /// How many objects are worked on at once: 16.
    pub concurrency: usize,
    /// Gives the row of each applied object a [`Record`](crate::cluster::Record). A dry run gives none.
    pub records: bool,
    /// The key of the fingerprints in records.
    #[serde(deserialize_with = "key_from_base64")]
    #[cfg_attr(feature = "describe", schemars(with = "Option<crate::gostd::base64::Bytes>"))]
    pub record_key: Option<RecordKey>,
    /// Makes the record of a Secret even with no key. Without either, a Secret fails if records are asked for.
    pub unkeyed: bool,
    /// Applies to this subresource, such as `status`, of objects that exist.
    pub subresource: Option<String>,
}

impl Default for ApplyOptions {
    fn default() -> Self {
        Self {
            client_side: false,
            force_conflicts: false,
            dry_run: false,
            validate: true,
            ignore: Vec::new(),
            recreate: Recreate::Never,
            cascade: Propagation::default(),
            apply_only: false,
            set: None,
            prune: false,
            allow_empty: false,
            additions: false,
            wait: false,
            timeout: None,
            concurrency: 16,
            records: false,
            record_key: None,
            unkeyed: false,
            subresource: None,
        }
    }
}

fn set_from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<ApplySet>, D::Error> {
    Option::<String>::deserialize(deserializer)?
        .map(|text| text.parse().map_err(de::Error::custom))
        .transpose()
}

fn key_from_base64<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<RecordKey>, D::Error> {
    let key = crate::gostd::base64::deserialize_optional(deserializer)?;
    key.map(|key| RecordKey::new(key).map_err(de::Error::custom)).transpose()
}

/// When an object is deleted and created again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum Recreate {
    /// A change of an immutable field is an error.
    #[default]
    Never,
    /// When the server refuses the update, and would take the manifest as a new object.
    WhenImmutable,
    /// Whenever it exists.
    Always,
}
