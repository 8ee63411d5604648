//! The dead ends of server-side apply: results that the server refuses or undoes, though the manifest is plain.
//!
//! An apply removes only what its manager owns. A default, or another manager's field, stays beside the new fields
//! that exclude it.

use std::collections::HashMap;

use serde_json::{Map, Value};

use crate::cluster::fields::parts;
use crate::object::{Read, is_zero};
use crate::schema::{Node, Shape};

/// What the manifest means by `merged`, which is its result on `live`. `None` if the server would get there itself.
pub(super) fn repaired(merged: &Value, live: &Value, manifest: &Value, root: Option<&Node>) -> Option<Value> {
    let mut repairs = Repairs::default();
    let object = repairs.value(merged, live, manifest, root);
    repairs.is_needed.then_some(object)
}

#[derive(Default)]
struct Repairs {
    is_needed: bool,
}

impl Repairs {
    fn value(&mut self, merged: &Value, live: &Value, manifest: &Value, node: Option<&Node>) -> Value {
        let Some(inner) = parts(merged, node).filter(|_| merged != live) else { return merged.clone() };
        // The server makes a null of a map or list from which an apply has removed the last part.
        self.is_needed |= inner.is_empty() && !is_zero(live) && shows_when_empty(node);

        let by_step = |value| -> HashMap<_, _> {
            parts(value, node).into_iter().flatten().map(|part| (part.step, part.value)).collect()
        };
        let (old, given) = (by_step(live), by_step(manifest));
        let mut repaired = Vec::new();
        for part in inner {
            let (before, wanted) = (old.get(&part.step).copied(), given.get(&part.step).copied());
            let value = self.value(
                part.value,
                before.unwrap_or(&Value::Null),
                wanted.unwrap_or(&Value::Null),
                part.node,
            );
            let is_emptied_by_null =
                wanted == Some(&Value::Null) && is_zero(&value) && Some(&value) != before;
            let value = if is_emptied_by_null { Value::Null } else { value };
            repaired.push((part.step, value, wanted.is_some()));
        }
        if merged.is_array() {
            let item_type = node.and_then(Node::item).and_then(Node::type_name).unwrap_or_default();
            let count = repaired.len();
            repaired.retain(|(_, item, is_given)| *is_given || !is_superseded(item_type, item, manifest));
            self.is_needed |= repaired.len() < count;
            return repaired.into_iter().map(|(_, item, _)| item).collect();
        }
        let field = |(step, value, _): (String, _, _)| (step.get(2..).unwrap_or_default().to_owned(), value);
        let mut fields: Map<_, _> = repaired.into_iter().map(field).collect();
        // No manager owns an empty keyed list, so it has gone along with its last item.
        for (name, wanted) in manifest.entries() {
            if !fields.contains_key(name)
                && !wanted.is_null()
                && shows_when_empty(node.and_then(|it| it.field(name)))
            {
                fields.insert(name.clone(), wanted.clone());
                self.is_needed = true;
            }
        }
        let type_name = node.and_then(Node::type_name).unwrap_or_default();
        for name in excluded(type_name, &fields, live, manifest) {
            self.is_needed |= fields.shift_remove(&name).is_some();
        }
        fields.into()
    }
}

/// Go has one spelling for an empty map or list and for none.
fn shows_when_empty(node: Option<&Node>) -> bool {
    node.is_none_or(|node| !node.is_builtin || node.shape == Shape::Struct)
}

/// A port is merged by its number, yet its name must be unique too: one whose number was edited is the same port.
fn is_superseded(item_type: &str, item: &Value, given: &Value) -> bool {
    let mut given = given.as_array().into_iter().flatten();
    match item_type {
        // Only a Service's single port may have no name.
        "ServicePort" => {
            given.any(|port| port["name"] == item["name"] || is_zero(&port["name"]) || is_zero(&item["name"]))
        }
        "ContainerPort" => !is_zero(&item["name"]) && given.any(|port| port["name"] == item["name"]),
        _ => false,
    }
}

/// The fields of a merged struct that cannot stand beside what the manifest says.
fn excluded(type_name: &str, merged: &Map<String, Value>, live: &Value, manifest: &Value) -> Vec<String> {
    let is_given = |name: &str| !manifest[name].is_null();
    let one_of = |is_choice: &dyn Fn(&str) -> bool| -> Vec<String> {
        let (given, others): (Vec<_>, Vec<_>) =
            merged.keys().filter(|name| is_choice(name)).cloned().partition(|name| is_given(name));
        if given.is_empty() { Vec::new() } else { others }
    };
    let among = |choices: &'static str| one_of(&|name| choices.split(' ').any(|choice| choice == name));
    match type_name {
        "DeploymentStrategy" | "StatefulSetUpdateStrategy" => {
            let rolls = merged.get("type").is_none_or(|it| it == "RollingUpdate" || is_zero(it));
            Vec::from_iter((!rolls && !is_given("rollingUpdate")).then(|| "rollingUpdate".to_owned()))
        }
        "EnvVar" => among("value valueFrom"),
        "EnvVarSource" => one_of(&|_| true),
        "LifecycleHandler" | "Probe" => among("exec grpc httpGet sleep tcpSocket"),
        "PodDisruptionBudgetSpec" => among("maxUnavailable minAvailable"),
        "PodSpec" => stale_account(merged, live, manifest).into_iter().map(str::to_owned).collect(),
        "Volume" => one_of(&|name| name != "name"),
        _ => Vec::new(),
    }
}

/// The server copies a Pod's account between its field and the old name of that, so one would bring the other back.
fn stale_account(merged: &Map<String, Value>, live: &Value, manifest: &Value) -> Option<&'static str> {
    let [name, old_name] = ["serviceAccountName", "serviceAccount"];
    let now = |field| merged.get(field).filter(|value| !is_zero(value));
    let has_changed = |field| now(field) != live.get(field);
    match () {
        () if now(name).is_none() && has_changed(name) && is_zero(&manifest[old_name]) => Some(old_name),
        () if has_changed(old_name) && is_zero(&manifest[name]) => Some(name),
        () => None,
    }
}
