//! A request in which a built-in function reads its whole input, and misses no XR.
//!
//! The function itself then judges the input, so validation and rendering cannot come to disagree.

use serde_json::{Value, json};

use super::PATCH_AND_TRANSFORM;
use crate::object::Read;
use crate::path::Path;
use crate::render::go::template;
use crate::render::protocol::FunctionRequest;

pub(super) const AUTO_READY: &str = "autoready.fn.crossplane.io";
pub(super) const ENVIRONMENT_CONFIGS: &str = "environmentconfigs.fn.crossplane.io";
pub(super) const GO_TEMPLATING: &str = "gotemplating.fn.crossplane.io";
pub(super) const SEQUENCER: &str = "sequencer.fn.crossplane.io";

/// A template that fails with this message was parsed whole, and none of it has run.
pub(super) const PARSED: &str = "kmanifest stops after parsing";

/// `None` for a function of which it is not known what it needs of an XR.
pub(super) fn request(group: &str, input: &Value, is_first: bool) -> Option<FunctionRequest> {
    let (mut request, mut copy) = (FunctionRequest::default(), input.clone());
    match group {
        PATCH_AND_TRANSFORM => {
            for owner in ["resources[*]", "patchSets[*]", "environment"] {
                change(&mut copy, &format!("{owner}.patches[*].policy.fromFieldPath"), |policy| {
                    if *policy == "Required" {
                        *policy = "Optional".into();
                    }
                });
            }
            // An earlier step may make any resource that has no base.
            for resource in input["resources"].items().iter().filter(|_| !is_first) {
                request.desired.resources.entry(resource["name"].text().to_owned()).or_default();
            }
        }
        ENVIRONMENT_CONFIGS => {
            change(&mut copy, "spec.environmentConfigs[*].selector.matchLabels[*]", |label| {
                let policy = label.key("fromFieldPathPolicy");
                if label.is_object() && (policy.is_null() || policy.is_string()) {
                    label["fromFieldPathPolicy"] = "Optional".into();
                }
            });
        }
        GO_TEMPLATING => stop_templates(&mut copy),
        SEQUENCER => change(&mut copy, "rules[*].condition", |condition| {
            if condition.is_string() {
                *condition = "".into();
            }
        }),
        AUTO_READY | "function-status-transformer.fn.crossplane.io" => {}
        _ => return None,
    }
    request.input = copy.as_object_mut().map(std::mem::take);
    Some(request)
}

/// It is valid in every list of patches, and finds nothing to copy.
pub(super) fn idle_patch() -> Value {
    json!({"fromFieldPath": "spec"})
}

/// The action adds no line, so each fault keeps its own.
fn stop_templates(input: &mut Value) {
    let given = input.at("delims.left").as_str().zip(input.at("delims.right").as_str());
    let (left, right) = template::or_usual(given.unwrap_or_default());
    let stop = format!("{left} fail `{PARSED}` {right}");
    let prepend = |template: &mut Value| {
        if let Value::String(text) = template {
            text.insert_str(0, &stop);
        }
    };
    match input.at("inline.template").text() {
        "" => change(input, "inline.templates[0]", prepend),
        _ => change(input, "inline.template", prepend),
    }
}

fn change(input: &mut Value, pattern: &str, change: impl Fn(&mut Value)) {
    let places = pattern.parse::<Path>().map(|pattern| pattern.select(input)).unwrap_or_default();
    for place in places {
        place.get_exact_mut(input).into_iter().for_each(&change);
    }
}
