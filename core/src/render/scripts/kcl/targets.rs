//! What each `target` does with a program's items.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::input::{Input, Target};
use super::meta::{self, Instructions, merge};
use super::params::{body, desired_xr};
use crate::diagnostic::quote;
use crate::object::Read;
use crate::render::protocol::{FunctionRequest, FunctionResponse, Ready, Resource};

const NAME: &str = "krm.kcl.dev/composition-resource-name";
const READY: &str = "krm.kcl.dev/ready";

pub(super) fn apply(
    input: &Input,
    items: Vec<Value>,
    request: &FunctionRequest,
    response: &mut FunctionResponse,
) -> Result<(), String> {
    let mut xr = desired_xr(request);
    let (mut names, mut instructions) = (BTreeSet::new(), Instructions::default());
    let desired = &mut response.desired.resources;
    if input.target == Target::PatchResources {
        desired.extend(input.resources.iter().map(|it| (it.name.clone(), composed(it.base.clone()))));
    }
    for mut item in items {
        match input.target {
            Target::Xr => set_leaves(&mut xr, &item, "")?,
            Target::Default if item["apiVersion"] == xr["apiVersion"] && item["kind"] == xr["kind"] => {
                let status = match item["status"].take() {
                    Value::Null => json!({}),
                    status if status.is_object() => status,
                    _ => return Err("the `status` of the XR must be a map".to_owned()),
                };
                merge(&mut xr["status"], status);
            }
            Target::Default if item["apiVersion"] == meta::API_VERSION => instructions.read(&item)?,
            Target::Default => {
                let name = take_new_name(&mut item, &mut names)?;
                let mut resource = composed(into_map(item));
                take_readiness(&name, &mut resource)?;
                desired.insert(name, resource);
            }
            Target::Resources => {
                let name = take_new_name(&mut item, &mut names)?;
                let mut fields = desired.remove(&name).and_then(|it| it.resource).unwrap_or_default();
                fields.extend(into_map(item).unwrap_or_default());
                desired.insert(name, composed(Some(fields)));
            }
            Target::PatchDesired | Target::PatchResources => {
                let name = take_name(&mut item);
                let unmatched = || format!("there is no desired resource {} to patch", quote(&name));
                patch(desired.get_mut(&name).ok_or_else(unmatched)?, item)?;
            }
        }
    }
    if !matches!(input.target, Target::Default | Target::Xr) {
        desired.iter_mut().try_for_each(|(name, resource)| take_readiness(name, resource))?;
    }
    response.desired.composite.resource = into_map(xr);
    instructions.carry_out(response)
}

fn composed(resource: Option<Map<String, Value>>) -> Resource {
    Resource { resource, ..Resource::default() }
}

fn into_map(object: Value) -> Option<Map<String, Value>> {
    if let Value::Object(fields) = object { Some(fields) } else { None }
}

/// As in Go, the map of annotations stays when it has become empty.
fn take_annotation(metadata: Option<&mut Value>, key: &str) -> Option<Value> {
    metadata?.get_mut("annotations")?.as_object_mut()?.shift_remove(key)
}

fn take_name(item: &mut Value) -> String {
    let annotated = take_annotation(item.get_mut("metadata"), NAME);
    annotated.as_ref().and_then(Value::as_str).unwrap_or(item["metadata"]["name"].text()).to_owned()
}

fn take_new_name(item: &mut Value, names: &mut BTreeSet<String>) -> Result<String, String> {
    let name = take_name(item);
    if name.is_empty() && item["kind"].is_null() {
        return Err(
            "the output has no `kind` and no name: put the resources in a list named `items`".to_owned()
        );
    }
    if names.insert(name.clone()) {
        return Ok(name);
    }
    Err(format!(
        "two items have the name {}: give each its own `metadata.name` or annotation `{NAME}`",
        quote(&name)
    ))
}

fn take_readiness(name: &str, resource: &mut Resource) -> Result<(), String> {
    let metadata = resource.resource.as_mut().and_then(|it| it.get_mut("metadata"));
    let Some(word) = take_annotation(metadata, READY) else { return Ok(()) };
    resource.ready = match word.text() {
        "True" => Ready::True,
        "False" => Ready::False,
        "Unspecified" => Ready::Unspecified,
        _ => {
            return Err(format!(
                "the annotation `{READY}` of {} must be the string `True`, `False` or `Unspecified`",
                quote(name)
            ));
        }
    };
    Ok(())
}

/// A patch cannot change which object it is.
fn patch(resource: &mut Resource, mut item: Value) -> Result<(), String> {
    if let Some(fields) = item.as_object_mut() {
        fields.retain(|key, _| key != "apiVersion" && key != "kind");
    }
    if let Some(metadata) = item.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.shift_remove("name");
    }
    let mut object = body(resource);
    set_leaves(&mut object, &item, "")?;
    resource.resource = into_map(object);
    Ok(())
}

/// `SetData`: sets each scalar at its path, so lists are patched item by item and an empty one sets nothing.
/// A dot in a key leads one level down, except in labels and annotations.
fn set_leaves(target: &mut Value, patch: &Value, path: &str) -> Result<(), String> {
    let misfit =
        |kind: &str| format!("cannot patch {}, which is not a {kind}", quote(path.trim_start_matches('.')));
    match patch {
        Value::Object(fields) => {
            let is_literal = path.ends_with(".metadata.annotations") || path.ends_with(".metadata.labels");
            for (key, value) in fields.iter().filter(|(_, value)| has_leaf(value)) {
                let mut place = &mut *target;
                for part in key.splitn(if is_literal { 1 } else { MOST_DOTS }, '.') {
                    if place.is_null() {
                        *place = json!({});
                    }
                    place = place
                        .as_object_mut()
                        .ok_or_else(|| misfit("map"))?
                        .entry(part)
                        .or_insert(Value::Null);
                }
                set_leaves(place, value, &format!("{path}.{key}"))?;
            }
        }
        Value::Array(items) => {
            if target.is_null() {
                *target = json!([]);
            }
            let held = target.as_array_mut().ok_or_else(|| misfit("list"))?;
            for (index, item) in items.iter().enumerate().filter(|(_, item)| has_leaf(item)) {
                held.resize(held.len().max(index + 1), Value::Null);
                set_leaves(&mut held[index], item, &format!("{path}[{index}]"))?;
            }
        }
        scalar => target.clone_from(scalar),
    }
    Ok(())
}

/// Keeps one key from nesting an object without bound.
const MOST_DOTS: usize = 16;

fn has_leaf(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_leaf),
        Value::Array(items) => items.iter().any(has_leaf),
        _ => true,
    }
}
