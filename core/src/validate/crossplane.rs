//! Checks Crossplane's own kinds, for which no schema need be given.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use super::Validator;
use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::object::Read;
use crate::path::Path;
use crate::redact::{MASK, scrubber};
use crate::schema::Schemas;
use crate::schema::crossplane::{COMPOSITION, DEFINITION, FUNCTION};
use crate::server::Pipeline;

/// What the rest of the input tells about its Compositions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Learnt {
    /// By the names of the Functions. Overlays may give one name several.
    packages: BTreeMap<String, BTreeSet<String>>,
    /// By group and kind: the `versions` of its XRD, or `None` if XRDs differ in them.
    composites: BTreeMap<(String, String), Option<Arc<Value>>>,
    /// By a claim's group and kind: the kind of its XR.
    claims: BTreeMap<(String, String), String>,
}

impl Learnt {
    pub(super) fn learn(&mut self, manifest: &Manifest) {
        match manifest.group_kind() {
            FUNCTION => {
                let object = manifest.object();
                let package = object.at("spec.package").text();
                self.packages.entry(object.name().to_owned()).or_default().insert(package.to_owned());
            }
            DEFINITION => {
                let object = manifest.object();
                let (group, versions) = (object.at("spec.group").text(), object.at("spec.versions"));
                let kinds = ["spec.names.kind", "spec.claimNames.kind"].map(|keys| object.at(keys).as_str());
                if let [Some(composite), Some(claim)] = kinds {
                    self.claims.insert((group.to_owned(), claim.to_owned()), composite.to_owned());
                }
                for kind in kinds.into_iter().flatten() {
                    let known = self.composites.entry((group.to_owned(), kind.to_owned()));
                    known.or_insert_with(|| Some(versions.clone().into())).take_if(|it| **it != *versions);
                }
            }
            _ => {}
        }
    }

    #[cfg(feature = "render")]
    pub(crate) fn packages(&self, function: &str) -> impl Iterator<Item = &str> {
        self.packages.get(function).into_iter().flatten().map(String::as_str)
    }

    #[cfg(feature = "render")]
    pub(crate) fn versions(&self, (group, kind): (&str, &str)) -> Option<&Value> {
        self.composites.get(&(group.to_owned(), kind.to_owned()))?.as_deref()
    }

    #[cfg(feature = "render")]
    pub(crate) fn composite_of_claim(&self, (group, kind): (&str, &str)) -> Option<&str> {
        self.claims.get(&(group.to_owned(), kind.to_owned())).map(String::as_str).filter(|xr| *xr != kind)
    }

    /// Whether it cannot be told which of several XRDs a Composition means by this kind.
    #[cfg(feature = "render")]
    pub(crate) fn is_ambiguous(&self, (group, kind): (&str, &str)) -> bool {
        self.composites.get(&(group.to_owned(), kind.to_owned())).is_some_and(Option::is_none)
    }
}

/// What validation needs of those who know the composition functions. `render` implements it for [`Validator`].
pub(crate) trait CompositionChecks {
    /// The faults in the inputs of a Composition's steps, and in the field paths of its patches.
    fn check_composition(composition: &Manifest, schemas: &Schemas, learnt: &Learnt) -> Vec<Diagnostic>;
}

#[cfg(not(feature = "render"))]
impl CompositionChecks for Validator {
    fn check_composition(composition: &Manifest, _: &Schemas, _: &Learnt) -> Vec<Diagnostic> {
        let message =
            "the inputs of steps and the paths of patches are checked only with the feature `render`";
        let note = Diagnostic::note(crate::diagnostic::Code::NotChecked, message);
        vec![composition.place(note.with_path(Path::of_keys(&["spec"])))]
    }
}

impl Validator {
    /// By a schema that was given, or else by ours of Crossplane's kind.
    pub(super) fn pipeline_for(&self, object: &Value) -> Option<Pipeline<'_>> {
        let (api_version, kind) = (object.api_version(), object.kind());
        Pipeline::new(api_version, kind, &self.schemas)
            .or_else(|| Pipeline::of_crossplane(api_version, kind, &self.schemas))
    }

    /// What Crossplane would find in an object, beyond the findings that it has.
    pub(super) fn check_as_crossplane(
        &self,
        manifest: &Manifest,
        pipeline: Pipeline,
        earlier: &[Diagnostic],
    ) -> Vec<Diagnostic> {
        let mut found = pipeline.check_as_crossplane(manifest, self.masking(), earlier);
        if manifest.object().group_kind() == COMPOSITION {
            let mut of_inputs = Self::check_composition(manifest, &self.schemas, &self.of_crossplane);
            of_inputs.retain(|new| {
                !earlier.iter().chain(&found).any(|old| old.is_error() && old.path == new.path)
            });
            self.mask(&mut of_inputs, manifest.object());
            found.extend(of_inputs);
        }
        found
    }

    /// A function quotes its input without knowing what is secret.
    fn mask(&self, findings: &mut [Diagnostic], object: &Value) {
        let Some(redactor) = self.masking().filter(|_| !findings.is_empty()) else { return };
        let sensitive = redactor.sensitive(object);
        let scrub = scrubber(sensitive.secrets(&Path::root(), object).into_iter());
        for finding in findings {
            let path = finding.path.as_ref().filter(|path| sensitive.covers(path));
            let forms = path.and_then(|path| {
                let value = path.get(object)?;
                Some([value.to_string(), sensitive.mask(path, value).to_string()])
            });
            let hide = |text: &str| match &forms {
                Some([whole, masked]) => without_hidden_words(&scrub(text), whole, masked),
                None => scrub(text),
            };
            (finding.message, finding.help) = (hide(&finding.message), finding.help.as_deref().map(hide));
        }
    }
}

/// A message may quote a mere part of a secret, such as one token of a template.
fn without_hidden_words(message: &str, whole: &str, masked: &str) -> String {
    let is_gap = |c: char| !c.is_alphanumeric();
    let shown = |piece: &str| {
        let word = piece.trim_end_matches(is_gap);
        match whole.contains(word) && !masked.contains(word) {
            true => piece.replacen(word, MASK, 1),
            false => piece.to_owned(),
        }
    };
    message.split_inclusive(is_gap).map(shown).collect()
}
