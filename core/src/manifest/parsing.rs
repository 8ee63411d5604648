//! Decides whether a parsed document is taken as objects or as plain data.

use serde_json::{Map, Value};

use super::flatten::{ItemType, KUSTOMIZE_GROUP, flatten, joined_objects};
use super::{Entry, LoadOptions, Manifest};
use crate::diagnostic::Diagnostic;
use crate::path::Path;

/// What the documents of an input are taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parsing {
    /// Objects. Lists are flattened, and every parameter but the namespace is filled in.
    Manifests,
    /// Objects, and also maps with no `apiVersion` and `kind`, such as a chart's values.
    ManifestsOrValues,
    /// Plain data with positions, one entry for each document.
    Data,
    /// The same, but a long List may give an entry for each item.
    Patches,
    /// Objects, and also schemas that are no objects.
    Schemas,
    /// The same, but the schemas of a large CRD are parsed only once they are used. Only validation reports a fault in those.
    DeferredSchemas,
}

impl Parsing {
    /// `list` is set if the document was cut out of a List. YAML keeps its dash, and so is a list of one item.
    pub(super) fn entries(
        self,
        document: Manifest,
        list: Option<&ItemType>,
        options: &LoadOptions,
    ) -> Vec<Entry> {
        let is_data = match self {
            Self::Data | Self::Patches => true,
            _ if list.is_some() => false,
            Self::Manifests => false,
            Self::ManifestsOrValues => is_values(&document),
            Self::Schemas | Self::DeferredSchemas => {
                !is_complete(&document, options) && is_bare_schema(document.object())
            }
        };
        if is_data {
            let entry = joined_objects(&document, true).unwrap_or(Entry::Object(document));
            return vec![if list.is_some() { entry.map(without_dash) } else { entry }];
        }
        let is_clean_item = list.is_some() && document.warnings.is_empty();
        let document = if is_clean_item { without_dash(document) } else { document };
        match is_complete(&document, options) {
            true => vec![Entry::Object(document)],
            false => flatten(document, list.unwrap_or(&ItemType::default()), options),
        }
    }
}

/// OpenAPI documents and JSON Schemas are no objects, and pass as they are.
fn is_bare_schema(document: &Value) -> bool {
    let has = |key| !document[key].is_null();
    let is_pulled = cfg!(feature = "validate") && has("kmanifestSchemas");
    let is_bare = !has("kind") && (has("openapi") || has("swagger") || has("properties") || is_pulled);
    #[cfg(feature = "validate")]
    let is_bare = is_bare || (!has("apiVersion") && crate::schema::is_json_schema(document));
    is_bare
}

fn is_values(document: &Manifest) -> bool {
    let is_untyped = |map: &Map<_, _>| !map.contains_key("apiVersion") && !map.contains_key("kind");
    document.text_at(&["kind"]).is_empty() && document.object().as_object().is_some_and(is_untyped)
}

fn without_dash(item: Manifest) -> Manifest {
    let only = match item.object.packed() {
        Some(packed) => packed.only_item().map(Into::into),
        None => item.object().get(0).cloned().map(Into::into),
    };
    let Some(object) = only else { return item };
    let from_item = |warning: Diagnostic| {
        let path = warning.path.as_ref().map(|path| path.segments().iter().skip(1).cloned().collect());
        Diagnostic { path, ..warning }
    };
    let warnings = item.warnings.into_iter().map(from_item).collect();
    Manifest { object, prefix: Path::root().index(0), warnings, ..item }
}

/// Whether it is one object that needs nothing filled in, which can be told without unpacking it.
fn is_complete(document: &Manifest, options: &LoadOptions) -> bool {
    let [api_version, kind] = ["apiVersion", "kind"].map(|key| document.text_at(&[key]));
    let is_typed = !api_version.is_empty() && !kind.is_empty();
    let is_object = !kind.ends_with("List") && !api_version.starts_with(KUSTOMIZE_GROUP);
    is_typed && is_object && document.warnings.is_empty() && !options.has_metadata()
}
