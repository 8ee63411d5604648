//! Faults of an input that the function notices only once a value or an observed resource reaches them.

use serde_json::Value;

use super::strings::converted;
use crate::path::Path;
use crate::render::InputError;
use crate::render::builtin::fieldpath::FieldPath;
use crate::render::builtin::input::Node;

const OWNERS_OF_PATCHES: [&str; 3] = ["resources[*]", "patchSets[*]", "environment"];
const FIELD_PATHS: [&str; 2] =
    ["resources[*].readinessChecks[*].fieldPath", "resources[*].connectionDetails[*].fromFieldPath"];

pub(in crate::render) fn latent_patch_faults(input: &Value) -> Vec<InputError> {
    let paths = FIELD_PATHS.iter().flat_map(|pattern| strings_at(input, pattern));
    let conversions = OWNERS_OF_PATCHES
        .iter()
        .flat_map(|owner| strings_at(input, &format!("{owner}.patches[*].transforms[*].string.convert")));
    let of_paths = paths.filter_map(|path| FieldPath::at(&path).err());
    of_paths.chain(conversions.filter_map(|to| converted(&Value::Null, "", &to).err())).collect()
}

fn strings_at<'a>(input: &'a Value, pattern: &str) -> Vec<Node<'a>> {
    let places = pattern.parse::<Path>().map(|pattern| pattern.select(input)).unwrap_or_default();
    let node = |path: Path| Some(Node { value: path.get(input).filter(|it| it.is_string())?, path });
    places.into_iter().filter_map(node).collect()
}
