//! Says whether the API server would take an object, without asking one.
//!
//! ```
//! use kmanifest::manifest::{LoadOptions, load};
//! use kmanifest::schema::Schemas;
//! use kmanifest::validate::{ValidateOptions, validate};
//!
//! let text = "
//! apiVersion: v1
//! kind: ConfigMap
//! metadata: {name: shop}
//! data: {port: 8080}
//! ";
//! let schemas = Schemas::default();
//! let loaded = load(text, &LoadOptions::default(), &schemas);
//! let report = validate(&loaded, &schemas, &ValidateOptions::default());
//! assert!(!report.ok);
//! assert_eq!(
//!     report.diagnostics().next().unwrap().to_string(),
//!     "line 5, column 14: data.port: expected a string, found the number `8080`",
//! );
//! ```

mod decode;
mod findings;
mod kind;
mod place;
mod report;
mod suggest;

use serde::{Deserialize, Serialize};

use crate::manifest::{Entry, Loaded, Manifest};
use crate::path::PathRule;
use crate::redact::Redactor;
use crate::schema::Schemas;
use findings::Findings;
use place::Place;

pub use report::{Outcome, Report, Status, Summary, Verdict};

/// How to validate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ValidateOptions {
    /// Makes an object whose kind has no schema invalid, instead of skipped.
    pub require_schemas: bool,
    /// Values that messages must not show, besides those of Secrets.
    pub sensitive: Vec<PathRule>,
    /// Lets messages show sensitive values.
    pub show_secrets: bool,
}

/// Checks everything that was loaded. CRDs among it count as schemas, wherever they stand.
pub fn validate(loaded: &Loaded, schemas: &Schemas, options: &ValidateOptions) -> Report {
    let mut validator = Validator::new(schemas, options);
    loaded.entries.iter().for_each(|entry| validator.learn(entry));
    loaded.entries.iter().map(|entry| validator.check(entry)).collect()
}

/// Checks one entry at a time, for callers who stream entries or share it between threads.
#[derive(Clone, Debug)]
pub struct Validator {
    schemas: Schemas,
    /// `None` if nothing is to be hidden.
    redactor: Option<Redactor>,
    require_schemas: bool,
}

impl Validator {
    /// A validator that knows the kinds in `schemas`.
    pub fn new(schemas: &Schemas, options: &ValidateOptions) -> Self {
        Self {
            schemas: schemas.clone(),
            redactor: (!options.show_secrets).then(|| Redactor::new(&options.sensitive)),
            require_schemas: options.require_schemas,
        }
    }

    /// If the entry is a CRD, uses it for the objects that are checked from now on.
    pub fn learn(&mut self, entry: &Entry) {
        if let Some(manifest) = entry.manifest() {
            // A CRD too faulty to use defines nothing, so its objects are reported as having no schema.
            let _ = self.schemas.add(manifest.object());
        }
    }

    /// The verdict on one entry. Collect outcomes to get a [`Report`].
    pub fn check(&self, entry: &Entry) -> Outcome {
        match entry {
            Entry::Object(manifest) => Outcome::Verdict(self.check_object(manifest)),
            Entry::Broken { id, diagnostic } => Outcome::Verdict(Verdict {
                id: id.clone(),
                status: Status::Invalid,
                diagnostics: vec![(**diagnostic).clone()],
            }),
            Entry::Note(note) => Outcome::Note((**note).clone()),
        }
    }

    fn check_object(&self, manifest: &Manifest) -> Verdict {
        let object = Place::root(manifest.object());
        let mut findings = Findings::new(manifest, self.redactor.as_ref());
        let known = kind::look_up(&object, &self.schemas, self.require_schemas, &mut findings);
        if let Some(kind) = known {
            decode::check(&object, kind, &mut findings);
        }
        let status = match known {
            _ if findings.has_error() => Status::Invalid,
            Some(_) => Status::Valid,
            None => Status::Skipped,
        };
        Verdict { id: manifest.id(), status, diagnostics: findings.finish() }
    }
}
