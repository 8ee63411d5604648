//! The fields by which custom resources can be selected. As `ValidateCustomResourceSelectableFields`.

use super::{keywords, sharing};
use crate::diagnostic::Code;
use crate::server::Gate;
use crate::server::field::Field;

pub(super) fn check(versions: Field) {
    let mut lists = versions.items().map(|version| version.at("selectableFields"));
    let is_enabled = versions.enabled(Gate::CustomResourceFieldSelectors);
    let Some(first) = lists.find(|fields| is_enabled && !fields.is_zero()) else { return };
    for version in versions.items() {
        paths(version.at("selectableFields"), version.at("schema.openAPIV3Schema"));
    }

    // The server moves what all versions share out of them, and then looks for the schema beside the fields.
    let are_same = versions.items().all(|version| version.value["selectableFields"] == *first.value);
    match (are_same, sharing::has_one_schema(versions)) {
        (false, Some(true)) => first
            .fail_key(
                Code::Forbidden,
                "versions that all have the same schema need the same selectable fields",
            )
            .help("copy them into every version"),
        (true, Some(false)) => first
            .fail_key(
                Code::Forbidden,
                "versions whose schemas differ cannot all have the same selectable fields",
            )
            .help("leave them out of one version, or list them in another order there"),
        _ => {}
    }
}

fn paths(fields: Field, root: Field) {
    fields.max_len(8);
    fields.unique_by("jsonPath");
    for path in fields.items().map(|field| field.at("jsonPath").required()).filter(|path| path.is_set()) {
        let expected = match keywords::resolve(path.text(), root.value, false) {
            None => "the path of a field in the schema, such as `.spec.color`",
            Some(_) if path.text().split('.').nth(1) == Some("metadata") => "a field outside `metadata`",
            Some(found) if matches!(keywords::type_of(found), "boolean" | "integer" | "string") => continue,
            Some(_) => "the path of a string, an integer or a boolean",
        };
        path.expected(Code::InvalidValue, expected);
    }
}
