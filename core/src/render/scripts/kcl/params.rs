//! What a program reads with `option(...)`. The capital letters are those of the Go SDK's structs.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::input::Input;
use crate::render::protocol::{FunctionRequest, Ready, Resource, Resources};

/// Each name with its value. A later one wins.
pub(super) fn options(input: &Input, request: &FunctionRequest) -> Vec<(String, String)> {
    let params = params(input, request);
    let mut config = input.whole.clone();
    config["apiVersion"] = "krm.kcl.dev/v1alpha1".into();
    config["kind"] = "KCLRun".into();
    config["spec"]["params"] = params.clone();
    let list = json!({"apiVersion": "config.kubernetes.io/v1", "kind": "ResourceList", "items": [], "functionConfig": config});
    // The function would pass its container's environment. That of this machine is none of the program's business.
    let ours = [
        ("resource_list", list),
        ("items", json!([])),
        ("params", params),
        ("PATH", json!("")),
        ("env", json!({})),
    ];
    let given = input.config.arguments.iter().map(|it| it.split_once('=').unwrap_or((it.as_str(), "")));
    given
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .chain(ours.map(|(name, value)| (name.to_owned(), value.to_string())))
        .collect()
}

/// The XR that the earlier steps desire, with the type of the observed one.
pub(super) fn desired_xr(request: &FunctionRequest) -> Value {
    let (mut desired, observed) = (body(&request.desired.composite), body(&request.observed.composite));
    for field in ["apiVersion", "kind"] {
        desired[field] = observed[field].clone();
    }
    desired
}

fn params(input: &Input, request: &FunctionRequest) -> Value {
    let found = |all: &BTreeMap<String, Resources>| {
        each(all, |found| found.items.iter().map(|it| json!({"Resource": body(it)})).collect())
    };
    let observed = |it: &Resource| json!({"Resource": body(it), "ConnectionDetails": it.connection_details});
    let desired = |it: &Resource| {
        let ready = match it.ready {
            Ready::True => "True",
            Ready::False => "False",
            Ready::Unspecified => "Unspecified",
        };
        json!({"Resource": body(it), "Ready": ready})
    };
    let mut params = Value::Object(input.params.clone());
    params["oxr"] = body(&request.observed.composite);
    params["dxr"] = desired_xr(request);
    params["ocds"] = each(&request.observed.resources, observed);
    params["dcds"] = each(&request.desired.resources, desired);
    params["ctx"] = Value::Object(request.context.clone().unwrap_or_default());
    params["extraResources"] = found(&request.extra_resources);
    params["requiredResources"] = found(&request.required_resources);
    // Go sorts the keys of maps, and a loop in the program shows their order.
    params.sort_all_objects();
    params
}

fn each<T>(all: &BTreeMap<String, T>, convert: impl Fn(&T) -> Value) -> Value {
    Value::Object(all.iter().map(|(name, it)| (name.clone(), convert(it))).collect())
}

pub(super) fn body(resource: &Resource) -> Value {
    Value::Object(resource.resource.clone().unwrap_or_default())
}
