//! The table of operations.

use serde::Serialize;
use serde_json::Value;

#[cfg(feature = "validate")]
use super::operations::edit;
#[cfg(feature = "validate")]
use super::operations::editor;
#[cfg(feature = "cluster")]
use super::operations::handles;
#[cfg(feature = "query")]
use super::operations::query;
#[cfg(feature = "render")]
use super::operations::render;
#[cfg(feature = "template")]
use super::operations::template;
#[cfg(feature = "validate")]
use super::operations::validate;
use super::operations::{drift, load, merge, redact, schemas};
use super::{Context, Failure, request};
use crate::diagnostic::{Code, Error, quote};

macro_rules! operations {
    ($(#[doc = $doc:literal] $(#[cfg(feature = $feature:literal)])? $name:literal $variant:ident => $run:path, $answer:ty;)*) => {
        #[derive(Serialize)]
        #[serde(untagged)]
        #[allow(clippy::large_enum_variant, reason = "each call makes one, and serialises it at once")]
        enum Any {
            $($(#[cfg(feature = $feature)])? $variant($answer),)*
        }

        /// Runs one operation.
        pub fn call(operation: &str, request: Value, context: &Context) -> Result<Answer, Failure> {
            match operation {
                $($(#[cfg(feature = $feature)])? $name => Ok(Answer(Any::$variant($run(request::decode(request)?, context)?))),)*
                _ => Err(Error::new(Code::Unsupported, format!("this build has no operation {}", quote(operation))).into()),
            }
        }

        /// Every operation with the JSON Schemas of its request and answer, for the generators of types.
        #[cfg(feature = "describe")]
        pub fn describe() -> Value {
            let mut description = super::description::Description::default();
            $($(#[cfg(feature = $feature)])? description.add($name, $doc, &[$($feature)?], $run);)*
            #[cfg(feature = "cluster")]
            super::jobs::describe(&mut description);
            description.finish()
        }
    };
}

/// The answer of an operation. It serialises as its own type would.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Answer(Any);

operations! {
    /// Loads manifests as kubectl would, and fails if a document is broken.
    "load" Load => load::load, load::LoadAnswer;
    /// Loads what can be loaded, and reports the rest.
    "loadReport" LoadReport => load::load_report, load::LoadReport;
    /// Reads YAML or JSON documents as plain data, with kubectl's rules for scalars.
    "readYaml" ReadYaml => load::read_yaml, Vec<Value>;
    /// Writes documents as YAML that every common reader reads back unchanged.
    "writeYaml" WriteYaml => load::write_yaml, String;
    /// Finds the values at a path.
    "select" Select => load::select, Vec<load::Selected>;

    /// Gives every match of a JSONPath query.
    #[cfg(feature = "query")]
    "queryAll" QueryAll => query::all, Vec<Value>;
    /// Gives the first match of a JSONPath query, or null.
    #[cfg(feature = "query")]
    "queryFirst" QueryFirst => query::first, Value;
    /// Gives the one match of a JSONPath query, and fails if there is none, or several.
    #[cfg(feature = "query")]
    "queryOnly" QueryOnly => query::only, Value;

    /// Renders Jinja templates to text.
    #[cfg(feature = "template")]
    "template" Template => template::template, String;

    /// Gives a copy of an object, a List or a list of objects with its sensitive values masked.
    "redact" Redact => redact::redact, Value;
    /// Like `redact`, but gives a list of copies, what was masked in them and why.
    "redactReport" RedactReport => redact::redact_report, crate::redact::Redaction;
    /// Removes the sensitive values of objects from text: plain, in base64 or escaped.
    "scrub" Scrub => redact::scrub, String;

    /// Applies each patch to the object with the kind, namespace and name that it states.
    "merge" Merge => merge::merge, Vec<load::Object>;
    /// Applies one patch to one value.
    "applyPatch" ApplyPatch => merge::apply_patch, Value;
    /// Gives the patch that turns one value into another.
    "createPatch" CreatePatch => merge::create_patch, Value;
    /// Gives the patch that a client-side apply would send.
    "threeWayPatch" ThreeWayPatch => merge::three_way_patch, crate::merge::Patch;
    /// Takes the merge directives out of a manifest, as a list that can be stored.
    "extractInstructions" ExtractInstructions => merge::extract_instructions, crate::merge::Extracted;
    /// Carries extracted instructions out on another version of the object.
    "applyInstructions" ApplyInstructions => merge::apply_instructions, crate::merge::Applied;
    /// Gives the JSON merge patch that undoes a JSON merge patch.
    "reversePatch" ReversePatch => merge::reverse_patch, Value;

    /// Finds where live objects depart from their manifests.
    "diff" Diff => drift::diff, drift::DiffReport;
    /// Compares new manifests with old ones, removed fields and objects included.
    "diffManifests" DiffManifests => drift::diff_manifests, drift::DiffReport;
    /// Gives the text of every value of an object, by its path.
    "flatten" Flatten => drift::flatten, Vec<drift::FlatField>;
    /// Hashes a live object's values at the paths that its manifest sets.
    "fingerprint" Fingerprint => drift::fingerprint, String;
    /// Gives the fingerprint of each of many manifests.
    "fingerprints" Fingerprints => drift::fingerprints, crate::drift::FingerprintReport;

    /// Checks manifests as the API server would.
    #[cfg(feature = "validate")]
    "validate" Validate => validate::validate, validate::ValidationReport;
    /// Changes fields in a text, and keeps its comments and layout.
    #[cfg(feature = "validate")]
    "edit" Edit => edit::edit, edit::EditedText;

    /// Explains a kind or one of its fields.
    #[cfg(feature = "validate")]
    "explain" Explain => editor::explain, crate::editor::Explanation;
    /// Gives what can be written at a place in a text, in the order for a menu.
    #[cfg(feature = "validate")]
    "complete" Complete => editor::complete, Vec<crate::editor::Completion>;
    /// Explains the field at a place in a text.
    #[cfg(feature = "validate")]
    "hover" Hover => editor::hover, editor::HoverAnswer;

    /// Renders a Crossplane Composition with the built-in functions.
    #[cfg(feature = "render")]
    "render" Render => render::render, render::Rendered;

    /// Gives the manifest of exactly one object, from an input, from parameters, or from both.
    #[cfg(feature = "cluster")]
    "manifestOf" ManifestOf => handles::manifest_of, load::Object;
    /// Gives the positions of the handles or changes that are to be cleaned up, in that order.
    #[cfg(feature = "cluster")]
    "planCleanUp" PlanCleanUp => handles::plan_clean_up, Vec<usize>;

    /// Tells the library's version and the Kubernetes versions that it knows.
    "about" About => schemas::about, schemas::About;
}
