//! The steps of the pipeline that make a decoded object a stored one.

use std::borrow::Cow;

use serde_json::{Value, json};

use super::{NAME_LABELS, UID_LABELS, disabled, has_generation, normalize, pod, service};
use crate::object::{Edit, Read};
use crate::server::{Gate, Gates, Pipeline, defaults};
use crate::stored::SERVER_METADATA;

const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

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

    /// Adds what no author may write, and drops the copies that were warned of.
    pub(in crate::server) fn complete(self, object: &mut Value) {
        normalize::drop_repeated_owners(object);
        if self.root.is_builtin {
            if self.old.is_none() {
                self.start(object);
            }
            self.finish(object);
        }
        self.read_back(object);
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
                let mut finalizers = object.at("spec.finalizers").items().to_vec();
                if !finalizers.iter().any(|name| name == "kubernetes") {
                    finalizers.push("kubernetes".into());
                }
                object.set("spec.finalizers", finalizers);
                object.set("status.phase", "Active");
            }
            ("", "PersistentVolume") => {
                object.set("status.phase", "Pending");
                object.set("status.lastPhaseTransitionTime", object.at("metadata.creationTimestamp").clone());
            }
            ("", "Pod") => pod::start(object, Gates::of(self.schemas)),
            ("apiextensions.k8s.io", "CustomResourceDefinition") => {
                let stored = object.at("spec.versions").items().iter().filter(|it| it["storage"] == true);
                object.set("status.storedVersions", stored.map(|it| it["name"].clone()).collect::<Value>());
            }
            ("apiregistration.k8s.io", "APIService") if object.at("spec.service").is_null() => {
                let condition = json!({
                    "type": "Available",
                    "status": "True",
                    "lastTransitionTime": object.at("metadata.creationTimestamp"),
                    "reason": "Local",
                    "message": "Local APIServices are always available",
                });
                object.set("status.conditions", vec![condition]);
            }
            _ => {}
        }
    }

    fn finish(self, object: &mut Value) {
        match (self.resource.group(), self.resource.kind.as_str()) {
            ("", "Service") => service::complete(object),
            ("apps", "DaemonSet") => count_templates(object, self.old),
            ("apps", "StatefulSet") if Gates::of(self.schemas).enabled(Gate::MaxUnavailableStatefulSet) => {
                object
                    .at_mut("spec.updateStrategy.rollingUpdate")
                    .into_iter()
                    .for_each(|it| it.fill("maxUnavailable", 1));
            }
            // This default shares the template's map, and so has the labels that the server added there.
            ("batch", "Job") => {
                object.fill("metadata.labels", object.at("spec.template.metadata.labels").clone())
            }
            _ => {}
        }
    }

    /// The server decodes what it has stored, which fills in the status and what admission has added.
    fn read_back(self, object: &mut Value) {
        if self.old.is_none()
            && let Some(Cow::Owned(decoded)) = defaults::applied(Cow::Borrowed(object), self.root)
        {
            *object = decoded;
        }
        if self.root.is_builtin && !Gates::of(self.schemas).enabled(Gate::ZeroCreationTimeOmitted) {
            disabled::each_struct(object, self.root, &mut |type_name, value| {
                if type_name == "ObjectMeta" {
                    value.map_at("").map(|fields| fields.entry("creationTimestamp").or_insert(Value::Null));
                }
            });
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
}

/// `apps/v1` keeps the field `templateGeneration` of older versions in an annotation.
fn count_templates(daemon_set: &mut Value, old: Option<&Value>) {
    let counted = old.unwrap_or(daemon_set).at("metadata.annotations").key(TEMPLATE_GENERATION);
    let count = counted.text().parse::<i64>().unwrap_or_default().max(1);
    let is_new = old.is_some_and(|old| old.at("spec.template") != daemon_set.at("spec.template"));
    let count = count.saturating_add(is_new.into()).to_string();
    daemon_set
        .map_at("metadata.annotations")
        .map(|all| all.insert(TEMPLATE_GENERATION.to_owned(), count.into()));
}
