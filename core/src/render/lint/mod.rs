//! Checks a Composition with no XR, for validation.

mod field_paths;
mod inputs;
mod stand_in;

use crate::diagnostic::Diagnostic;
use crate::manifest::Manifest;
use crate::object::{Read, group};
use crate::path::Path;
use crate::schema::Schemas;
use crate::validate::{CompositionChecks, Learnt, Validator};
use field_paths::FieldPaths;

const PATCH_AND_TRANSFORM: &str = "pt.fn.crossplane.io";

impl CompositionChecks for Validator {
    fn check_composition(composition: &Manifest, schemas: &Schemas, learnt: &Learnt) -> Vec<Diagnostic> {
        let (spec, at) = (composition.object().key("spec"), Path::of_keys(&["spec"]));
        let (mut found, mut paths) = (Vec::new(), FieldPaths::new(composition, schemas, learnt));
        // Crossplane reads only the fields of the Composition's mode.
        if spec["mode"].as_str().map_or(spec["resources"].is_array(), |mode| mode == "Resources") {
            paths.check(spec, &at);
            return paths.finish();
        }
        for (position, step) in spec["pipeline"].items().iter().enumerate() {
            let at = at.key("pipeline").index(position);
            found.extend(inputs::check(composition, step, &at, position == 0, learnt));
            if group(step["input"].api_version()) == PATCH_AND_TRANSFORM {
                paths.check(&step["input"], &at.key("input"));
            }
        }
        let mut of_paths = paths.finish();
        of_paths.retain(|new| found.iter().all(|old| old.path != new.path));
        [found, of_paths].concat()
    }
}
