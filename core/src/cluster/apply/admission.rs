//! What admission looks up when it judges an object. A dry run has stored none of the input's changes to those.

use serde_json::Value;

use super::run::Run;
use crate::cluster::Status;
use crate::cluster::batch::Item;
use crate::cluster::order::Key;
use crate::object::Read;

impl Run<'_> {
    pub(super) fn refers_to_new_object(&self, item: &Item) -> bool {
        let references = references(&item.key, item.manifest.object());
        (0..)
            .zip(&self.batch.items)
            .any(|(position, other)| references.contains(&other.key) && self.is_new(position))
    }

    /// Whether this pass has changed the rules by which the item is admitted.
    pub(super) fn has_changed_rules(&self, item: &Item) -> bool {
        self.changed_rules_of(item).next().is_some()
    }

    /// The objects with those rules, as this pass has left them.
    pub(super) fn new_rules(&self, item: &Item) -> Vec<Value> {
        self.changed_rules_of(item)
            .filter_map(|position| self.done[position].as_ref()?.after.clone())
            .collect()
    }

    fn changed_rules_of(&self, item: &Item) -> impl Iterator<Item = usize> {
        self.changed_rules
            .iter()
            .copied()
            .filter(|position| governs(&self.batch.items[*position].key, &item.key))
    }

    pub(super) fn note_rules(&mut self, position: usize) {
        let key = &self.batch.items[position].key;
        let has_changed = self.done[position]
            .as_ref()
            .is_some_and(|it| matches!(it.row.status, Status::Created | Status::Configured));
        if has_changed && RULES.contains(&key.kind.as_str()) {
            self.changed_rules.push(position);
        }
    }
}

/// A Namespace has the labels of Pod Security.
const RULES: [&str; 3] = ["LimitRange", "Namespace", "ResourceQuota"];

fn governs(rules: &Key, object: &Key) -> bool {
    match (rules.kind.as_str(), object.kind.as_str()) {
        ("Namespace", "Pod") => rules.name == object.namespace,
        ("LimitRange", "PersistentVolumeClaim" | "Pod") | ("ResourceQuota", _) => {
            rules.namespace == object.namespace
        }
        _ => false,
    }
}

/// The objects without which admission refuses this one.
fn references(key: &Key, object: &Value) -> Vec<Key> {
    match (key.group.as_str(), key.kind.as_str()) {
        ("", "Pod") => vec![
            Key::new("", "ServiceAccount", &key.namespace, object.at("spec.serviceAccountName").text()),
            Key::new("scheduling.k8s.io", "PriorityClass", "", object.at("spec.priorityClassName").text()),
            Key::new("node.k8s.io", "RuntimeClass", "", object.at("spec.runtimeClassName").text()),
        ],
        ("rbac.authorization.k8s.io", "ClusterRoleBinding" | "RoleBinding") => {
            let kind = object.at("roleRef.kind").text();
            let namespace = if kind == "Role" { key.namespace.as_str() } else { "" };
            vec![Key::new(&key.group, kind, namespace, object.at("roleRef.name").text())]
        }
        _ => Vec::new(),
    }
}
