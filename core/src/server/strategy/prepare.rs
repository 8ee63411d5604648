//! The steps of the pipeline that make a decoded object a stored one.

use serde_json::{Value, json};

use super::{NAME_LABELS, UID_LABELS, has_generation, service};
use crate::object::{Edit, Read};
use crate::server::{Gates, Pipeline};
use crate::stored::SERVER_METADATA;

impl Pipeline<'_> {
    /// The object, with everything that this write cannot change as it was.
    pub(crate) fn reset(self, mut object: Value) -> Value {
        let old = self.old.unwrap_or(&Value::Null);
        if self.writes_status {
            let mut kept = old.clone();
            kept.set("status", object["status"].take());
            kept.set("metadata.managedFields", object.at("metadata.managedFields").clone());
            return kept;
        }
        for key in SERVER_METADATA.iter().filter(|key| **key != "managedFields") {
            object.set(&format!("metadata.{key}"), old["metadata"][key].clone());
        }
        // A Node is registered with its status.
        if self.drops_status() && (self.old.is_some() || object.group_kind() != ("", "Node")) {
            object.set("status", old["status"].clone());
        }
        object
    }

    /// Keeps what an update may leave out.
    pub(in crate::server) fn carry_over(self, object: &mut Value) {
        match self.old.map(|old| (old, old.group_kind())) {
            Some((old, ("", "Namespace"))) => {
                object.set("spec.finalizers", old.at("spec.finalizers").clone())
            }
            Some((old, ("", "Service"))) => service::carry_over(old, object),
            _ => {}
        }
    }

    /// Adds what no author may write.
    pub(in crate::server) fn complete(self, object: &mut Value) {
        if self.old.is_none() && self.root.is_builtin {
            self.start(object);
        }
        if !self.root.is_builtin
            || has_generation(self.resource, |gate| Gates::of(self.schemas).enabled(gate))
        {
            let is_new = self.old.is_none_or(|old| self.intent(old) != self.intent(object));
            let generation = object.at("metadata.generation").as_u64().unwrap_or_default();
            object.set("metadata.generation", generation + u64::from(is_new));
        }
    }

    fn start(self, object: &mut Value) {
        match (self.resource.group(), self.resource.kind.as_str()) {
            ("batch", "Job") if object.at("spec.manualSelector") != true => select_pods(object),
            ("", "Namespace") => {
                let others = object.at("spec.finalizers").strings().filter(|name| *name != "kubernetes");
                object.set("spec.finalizers", others.chain(["kubernetes"]).collect::<Value>());
                object.set("status.phase", "Active");
            }
            ("", "PersistentVolumeClaim" | "PersistentVolume" | "Pod") => {
                object.set("status.phase", "Pending")
            }
            ("", "Service") => object.set("status.loadBalancer", json!({})),
            _ if self.resource.has_status() => object.fill("status", json!({})),
            _ => {}
        }
    }

    /// The parts whose change makes a new generation.
    fn intent(self, object: &Value) -> Value {
        let mut parts = object.clone();
        let has_rollouts = object.group_kind() == ("apps", "Deployment");
        parts.set("metadata", has_rollouts.then(|| object.at("metadata.annotations").clone()));
        if self.resource.has_status() {
            parts.set("status", Value::Null);
        }
        parts
    }
}

/// The rules know no uid, so they are shown a Job's selector as one that its author chose.
pub(in crate::server) fn as_authored(object: &Value) -> Value {
    let mut copy = object.clone();
    let selected = &object.at("spec.selector.matchLabels")[UID_LABELS[0]];
    if object.group_kind() == ("batch", "Job") && selected == object.at("metadata.uid") {
        copy.set("spec.manualSelector", true);
    }
    copy
}

fn select_pods(job: &mut Value) {
    let (uid, name) = (job.at("metadata.uid").text().to_owned(), job.name().to_owned());
    if let Some(labels) = job.map_at("spec.template.metadata.labels") {
        labels.extend(UID_LABELS.map(|key| (key.to_owned(), uid.as_str().into())));
        labels.extend(NAME_LABELS.map(|key| (key.to_owned(), name.as_str().into())));
    }
    job.map_at("spec.selector.matchLabels").map(|it| it.insert(UID_LABELS[0].to_owned(), uid.into()));
    job.fill("metadata.labels", job.at("spec.template.metadata.labels").clone());
}
