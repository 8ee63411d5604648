//! Finds where live objects depart from their manifests, as a list of changes or as a hash.
//!
//! ```
//! use kmanifest::drift::{DiffOptions, diff};
//! use kmanifest::schema::Schemas;
//! use serde_json::json;
//!
//! let pod = |cpu, image| {
//!     let app = json!({"name": "app", "image": image, "resources": {"limits": {"cpu": cpu}}});
//!     json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [app]}})
//! };
//! let (desired, live) = ([pod("0.5", "shop:1").into()], [pod("500m", "shop:2").into()]);
//!
//! let report = diff(&desired, &live, &Schemas::default(), &DiffOptions::default());
//! let changes = &report.resources[0].changes;
//! assert_eq!(changes.len(), 1);
//! assert_eq!(changes[0].path.to_string(), "spec.containers[name=app].image");
//! ```

mod canonical;
mod changes;
mod compare;
mod cursor;
mod diff;
mod fingerprint;
mod flatten;
mod guessable;
mod hunks;
mod ignore;
mod lines;
mod lists;
mod markdown;
mod ownership;
mod pairing;
mod prepare;
mod report;
mod terraform;
mod unified;
#[cfg(feature = "cluster")]
mod versions;

#[cfg(feature = "cluster")]
pub(crate) use {diff::Differ, guessable::holds_secret, ownership::Ownership, versions::Versions};

pub use diff::{DiffOptions, diff, diff_manifests, diff_object};
#[doc(hidden)]
pub use diff::{Others, diff_against};
pub use fingerprint::{
    FingerprintFormat, FingerprintOptions, FingerprintReport, ResourceFingerprint, fingerprint, fingerprints,
};
#[doc(hidden)]
pub use fingerprint::{FingerprintNotes, Fingerprinter};
pub use flatten::flatten;
#[cfg(feature = "render")]
pub(crate) use hunks::hunks;
pub use report::{Change, ChangeKind, DiffReport, DiffStatus, DiffSummary, ResourceDiff};
pub use terraform::terraform_fields;
