//! Where a kind describes Pods.

use serde_json::Value;

use crate::object::Read;
use crate::server::Field;

pub(crate) const CONTAINER_LISTS: [&str; 3] = ["initContainers", "containers", "ephemeralContainers"];

/// The place of the map that has the Pods' `metadata` and `spec`. It is empty for a Pod itself.
pub(crate) fn template_path(object: &Value) -> Option<&'static str> {
    Some(match object.group_kind() {
        ("", "Pod") => "",
        ("", "PodTemplate") => "template",
        ("", "ReplicationController")
        | ("apps", "DaemonSet" | "Deployment" | "ReplicaSet" | "StatefulSet")
        | ("batch", "Job") => "spec.template",
        ("batch", "CronJob") => "spec.jobTemplate.spec.template",
        _ => return None,
    })
}

pub(super) fn template(object: Field) -> Option<Field> {
    let path = template_path(object.value)?;
    Some(if path.is_empty() { object } else { object.at(path) }).filter(|template| template.is_set())
}

/// Whether a controller makes Pods of its template.
pub(super) fn makes_pods(object: &Value) -> bool {
    template_path(object).is_some_and(|path| path.starts_with("spec"))
}

pub(super) fn containers(spec: Field) -> impl Iterator<Item = Field> + Clone {
    CONTAINER_LISTS.into_iter().flat_map(move |list| spec.at(list).items())
}
