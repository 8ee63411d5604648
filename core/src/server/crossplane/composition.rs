//! The rules of a Composition: its mode, its steps, and the resources of the mode `Resources`.

use crate::diagnostic::{Code, Diagnostic};
use crate::server::field::Field;

pub(super) fn check(composition: Field) {
    let spec = composition.at("spec").required();
    if !spec.is_set() {
        return;
    }
    // The default is `Resources` in Crossplane 1, and `Pipeline` in 2.
    let implied = if spec.at("resources").is_set() { "Resources" } else { "Pipeline" };
    match spec.at("mode").given_text().unwrap_or(implied) {
        "Pipeline" => pipeline(spec.at("pipeline").required()),
        "Resources" => resources(spec),
        _ => {}
    }
    if spec.at("environment").is_set() {
        let warning = Diagnostic::warning(Code::DeprecatedApi, "Crossplane 1.18 removed this field");
        spec.at("environment").report_at_key(warning).help("use a step of function-environment-configs");
    }
}

fn pipeline(steps: Field) {
    steps.unique_by("step");
    for step in steps.items() {
        step.at("credentials").unique_by("name");
        for credential in step.at("credentials").items().filter(|it| it.at("source").text() == "Secret") {
            credential.at("secretRef").required();
        }
        let required = step.at("requirements.requiredResources");
        required.unique_by("requirementName");
        for selector in required.items() {
            selector.at_most_one_of(&["name", "matchLabels"]);
        }
        step.at("requirements.requiredSchemas").unique_by("requirementName");
    }
}

fn resources(spec: Field) {
    let (resources, sets) = (spec.at("resources").required(), spec.at("patchSets"));
    resources.unique_by("name");
    let names = || resources.items().map(|resource| resource.at("name"));
    if names().any(|name| !name.is_zero()) {
        for name in names().filter(|name| name.is_zero()) {
            name.missing().help("name all resources, or none");
        }
    }
    for inner in sets.items().flat_map(|set| set.at("patches").items()) {
        match inner.at("type").text() {
            "PatchSet" => drop(inner.at("type").fail(Code::Forbidden, "a patch set cannot use another")),
            _ => patch(inner),
        }
    }
    let set_names: Vec<_> = sets.items().map(|set| set.at("name").text()).collect();
    for own in resources.items().flat_map(|resource| resource.at("patches").items()) {
        if own.at("type").text() != "PatchSet" {
            patch(own);
            continue;
        }
        let name = own.at("patchSetName").required();
        if name.is_set() && !set_names.contains(&name.text()) {
            name.expected(Code::InvalidValue, "the name of one of `spec.patchSets`");
        }
    }
}

fn patch(patch: Field) {
    let kind = patch.at("type").given_text().unwrap_or("FromCompositeFieldPath");
    if kind.starts_with("Combine") {
        patch.at("combine").required();
        patch.at("toFieldPath").required();
    } else if kind.ends_with("FieldPath") {
        patch.at("fromFieldPath").required();
    }
    for transform in patch.at("transforms").items() {
        let kind = transform.at("type").text();
        if ["convert", "map", "match", "math", "string"].contains(&kind) {
            transform.key(kind).required();
        }
    }
}
