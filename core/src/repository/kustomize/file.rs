//! One kustomization file, or what stands for one: the `spec` of a Flux Kustomization, or a transformer's settings.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic, quote, suggest};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::Path;

/// A later kustomize may have more, so only a near miss of one is our finding.
const FIELDS: &str = "apiVersion bases buildMetadata commonAnnotations commonLabels components configMapGenerator \
    configurations crds generatorOptions generators helmChartInflationGenerator helmCharts helmGlobals imageTags images \
    kind labels metadata namePrefix nameSuffix namespace openapi patches patchesJson6902 patchesStrategicMerge \
    replacements replicas resources secretGenerator sortOptions transformers validators vars";

pub(in crate::repository) struct Kustomization {
    pub(super) document: Arc<Manifest>,
    /// Where its fields are in the document.
    pub(super) root: Path,
    /// What its paths are relative to.
    pub(super) folder: PathBuf,
    pub(super) patches: Vec<Patch>,
}

pub(super) struct Patch {
    /// Null if the patch names its own target.
    pub(super) target: Value,
    pub(super) document: Arc<Manifest>,
    /// The string of the kustomization that it was read from, unless it has a file.
    pub(super) inline: Option<Path>,
}

/// A value of a kustomization, and its place.
pub(super) type Field<'a> = (Path, &'a Value);

impl Kustomization {
    pub(super) fn new(document: Arc<Manifest>, root: Path, folder: PathBuf) -> Self {
        Self { document, root, folder, patches: Vec::new() }
    }

    /// The values under keys with dots between them. A list on the way stands for each of its items.
    pub(super) fn fields(&self, dotted: &str) -> Vec<Field<'_>> {
        self.root
            .get(self.document.object())
            .map_or_else(Vec::new, |root| within(&(self.root.clone(), root), dotted))
    }

    pub(super) fn text(&self, field: &str) -> &str {
        self.fields(field).first().map_or("", |(_, value)| value.text())
    }

    pub(super) fn is_component(&self) -> bool {
        self.text("kind") == "Component"
    }

    /// Whether it can make an object valid that is not so in its file.
    pub(super) fn changes_objects(&self) -> bool {
        let changes = ["commonLabels", "labels", "images", "replacements", "transformers", "vars"];
        !self.patches.is_empty() || changes.iter().any(|field| !self.fields(field).is_empty())
    }

    pub(super) fn at(&self, path: &Path, finding: Diagnostic) -> Diagnostic {
        self.document.place(finding.with_path(path.clone()))
    }

    pub(super) fn at_key(&self, path: &Path, finding: Diagnostic) -> Diagnostic {
        let location = self.document.locate_key(path).map(super::trace::without_literals);
        self.at(path, finding).at(location)
    }

    pub(super) fn misspelt_fields(&self) -> impl Iterator<Item = Diagnostic> {
        self.document.object().entries().filter_map(|(key, _)| {
            let meant =
                suggest::nearest(key, FIELDS.split_whitespace()).filter(|it| !is_same_key(it, key))?;
            let error = Diagnostic::error(Code::UnknownField, format!("unknown field {}", quote(key)));
            Some(self.at_key(&Path::of_keys(&[key]), error.with_help(suggest::did_you_mean(meant))))
        })
    }
}

pub(super) fn within<'a>(start: &Field<'a>, dotted: &str) -> Vec<Field<'a>> {
    dotted.split('.').fold(vec![start.clone()], |parents, wanted| {
        let mut found = Vec::new();
        for (parent, value) in parents {
            for (key, value) in
                value.entries().filter(|(key, value)| is_same_key(key, wanted) && !value.is_null())
            {
                match value.as_array() {
                    Some(items) => {
                        found.extend((0..).zip(items).map(|(at, it)| (parent.key(key).index(at), it)))
                    }
                    None => found.push((parent.key(key), value)),
                }
            }
        }
        found
    })
}

/// Go's JSON decoder ignores case.
fn is_same_key(one: &str, other: &str) -> bool {
    one.chars().flat_map(char::to_uppercase).eq(other.chars().flat_map(char::to_uppercase))
}
