//! Notices an object that the input describes twice.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::diagnostic::{Code, Diagnostic};
use crate::manifest::{Manifest, ObjectId};
use crate::path::Path;
use crate::schema::{Schemas, group};

/// Where each object came first, by group, kind, namespace and name.
#[derive(Default)]
pub(super) struct Duplicates(HashMap<String, (Option<String>, Option<usize>)>);

impl Duplicates {
    /// A warning if `id` has come before.
    pub(super) fn check(
        &mut self,
        manifest: &Manifest,
        id: &ObjectId,
        schemas: &Schemas,
    ) -> Option<Diagnostic> {
        let (api_version, kind, name) =
            (id.api_version.as_deref()?, id.kind.as_deref()?, id.name.as_deref()?);
        let has_namespace = |_: &&str| schemas.is_cluster_scoped(api_version, kind) != Some(true);
        let namespace = id.namespace.as_deref().filter(has_namespace).unwrap_or_default();
        let first = match self.0.entry([group(api_version), kind, namespace, name].join("\0")) {
            Entry::Occupied(first) => first.into_mut(),
            Entry::Vacant(place) => {
                place.insert((id.file.clone(), id.line));
                return None;
            }
        };
        let place = match first {
            (Some(file), Some(line)) => {
                format!(", first at {}:{line}", file.replace(char::is_control, "\u{FFFD}"))
            }
            (None, Some(line)) => format!(", first at line {line}"),
            (_, None) => String::new(),
        };
        let warning =
            Diagnostic::warning(Code::DuplicateObject, format!("this object is described twice{place}"))
                .with_help("an apply keeps the last one; rename or remove one of them");
        Some(manifest.place(warning.with_path(Path::of_keys(&["metadata", "name"]))))
    }
}
