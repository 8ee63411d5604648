//! Checks a Composition with no XR, for validation.

mod field_paths;
mod inputs;
mod stand_in;

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::manifest::Manifest;
use crate::object::{self, Read};
use crate::path::Path;
use crate::schema::Schemas;
use crate::validate::{CompositionChecks, Learnt, Validator};
use field_paths::FieldPaths;

const PATCH_AND_TRANSFORM: &str = "pt.fn.crossplane.io";

impl CompositionChecks for Validator {
    fn check_composition(composition: &Manifest, schemas: &Schemas, learnt: &Learnt) -> Vec<Diagnostic> {
        let (spec, at) = (composition.object().key("spec"), Path::of_keys(&["spec"]));
        let mut found = Vec::from_iter(check_composite_type(composition, learnt));
        let mut paths = FieldPaths::new(composition, schemas, learnt);
        // Crossplane reads only the fields of the Composition's mode.
        if spec["mode"].as_str().map_or(spec["resources"].is_array(), |mode| mode == "Resources") {
            paths.check(spec, &at);
            return [found, paths.finish()].concat();
        }
        for (position, step) in spec["pipeline"].items().iter().enumerate() {
            let at = at.key("pipeline").index(position);
            found.extend(inputs::check(composition, step, &at, position == 0, learnt));
            if inputs::builtin_of(step, learnt).is_some_and(|it| it.group == PATCH_AND_TRANSFORM) {
                paths.check(&step["input"], &at.key("input"));
            }
        }
        let mut of_paths = paths.finish();
        of_paths.retain(|new| found.iter().all(|old| old.path != new.path));
        [found, of_paths].concat()
    }
}

/// The server accepts any `compositeTypeRef`, but no XR would ever use the Composition.
fn check_composite_type(composition: &Manifest, learnt: &Learnt) -> Option<Diagnostic> {
    let named = composition.object().at("spec.compositeTypeRef");
    let (kind, version) = (quote(named.kind()), object::version(named.api_version()));
    let (field, message) = match learnt.composite_of_claim(named.group_kind()) {
        Some(composite) => ("kind", format!("{kind} is a claim, whose XR is {}", quote(composite))),
        None if learnt.versions(named.group_kind())?.items().iter().any(|it| it["name"] == version) => {
            return None;
        }
        None => ("apiVersion", format!("the XRD of {kind} has no version {}", quote(version))),
    };
    let at = Path::of_keys(&["spec", "compositeTypeRef", field]);
    Some(composition.place(Diagnostic::warning(Code::InvalidComposition, message).with_path(at)))
}
