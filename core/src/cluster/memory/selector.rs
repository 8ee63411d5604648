//! The selectors of a request, and the fields by which each kind can be selected.

use serde_json::Value;

use super::call::Call;
use super::discovery::defined_version;
use super::refusal::{Outcome, Refusal};
use super::store::Store;
use crate::diagnostic::quote;
use crate::object::Read;
use crate::object::selector::Selector;

pub(super) struct Selectors {
    labels: Selector,
    fields: Selector,
}

impl Selectors {
    pub(super) fn of(store: &Store, call: &Call) -> Outcome<Self> {
        let read = |name: &str, parse: fn(&str) -> Option<Selector>| {
            parse(call.parameter(name))
                .ok_or_else(|| Refusal::new(400, format!("the {} is malformed", quote(name))))
        };
        let labels = read("labelSelector", Selector::parse_labels)?;
        let fields = read("fieldSelector", Selector::parse_fields)?;
        if let Some(key) = fields.keys().find(|key| !is_selectable(store, call, key)) {
            return Err(Refusal::new(400, format!("this kind cannot be selected by {}", quote(key))));
        }
        Ok(Self { labels, fields })
    }

    pub(super) fn matches(&self, object: &Value) -> bool {
        self.labels.matches(object.at("metadata.labels"))
            && self.fields.matches_by(|key| Some(field(object, key)))
    }
}

fn field(object: &Value, name: &str) -> String {
    let (path, absent) = match (object.kind(), name) {
        ("Event", "source") => ("source.component", ""),
        ("Job", "status.successful") => ("status.succeeded", "0"),
        ("Node", "spec.unschedulable") | ("Pod", "spec.hostNetwork") => (name, "false"),
        ("ReplicaSet" | "ReplicationController", "status.replicas") => (name, "0"),
        _ => (name, ""),
    };
    match object.at(path) {
        Value::Null => absent.to_owned(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn is_selectable(store: &Store, call: &Call, name: &str) -> bool {
    let of_kind = match call.key.collection.as_str() {
        "certificatesigningrequests.certificates.k8s.io" => "spec.signerName",
        "events" => {
            "involvedObject.apiVersion involvedObject.fieldPath involvedObject.kind involvedObject.name \
             involvedObject.namespace involvedObject.resourceVersion involvedObject.uid reason \
             reportingComponent source type"
        }
        "events.events.k8s.io" => {
            "regarding.apiVersion regarding.fieldPath regarding.kind regarding.name regarding.namespace \
             regarding.resourceVersion regarding.uid reason reportingController type"
        }
        "jobs.batch" => "status.successful",
        "namespaces" => "status.phase",
        "nodes" => "spec.unschedulable",
        "pods" => {
            "spec.hostNetwork spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName \
             status.nominatedNodeName status.phase status.podIP"
        }
        "replicasets.apps" | "replicationcontrollers" => "status.replicas",
        "secrets" => "type",
        "services" => "spec.clusterIP spec.type",
        _ => "",
    };
    let declared =
        defined_version(store, &call.resource).map_or(&[][..], |it| it.at("selectableFields").items());
    let declared = declared.iter().map(|field| field.at("jsonPath").text().trim_start_matches('.'));
    let mut known = of_kind.split_whitespace().chain(["metadata.name", "metadata.namespace"]).chain(declared);
    known.any(|known| known == name)
}
