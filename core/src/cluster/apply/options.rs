//! The settings of an apply.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cluster::{ApplySet, RecordKey};
use crate::path::PathRule;

/// How to apply manifests. The field manager and what is masked are settings of the client.
#[derive(Clone, Debug, PartialEq)]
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
    /// Marks the objects so that no recreation, pruning or deletion by us removes them.
    pub apply_only: bool,
    /// The set that the objects belong to.
    pub set: Option<ApplySet>,
    /// Deletes the members of the set that are not among the manifests.
    pub prune: bool,
    /// Waits until every object is ready, and every pruned one is gone.
    pub wait: bool,
    /// The time for each round of waiting. By default, that of each [`wait`](crate::cluster::Client::wait).
    pub timeout: Option<Duration>,
    /// How many objects are worked on at once: 16.
    pub concurrency: usize,
    /// Gives the row of each applied object a [`Record`](crate::cluster::Record). A dry run gives none.
    pub records: bool,
    /// The key of the fingerprints in records.
    pub record_key: Option<RecordKey>,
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
            apply_only: false,
            set: None,
            prune: false,
            wait: false,
            timeout: None,
            concurrency: 16,
            records: false,
            record_key: None,
        }
    }
}

/// When an object is deleted and created again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Recreate {
    /// A change of an immutable field is an error.
    #[default]
    Never,
    /// When the manifest changes an immutable field.
    WhenImmutable,
    /// Whenever it exists.
    Always,
}
