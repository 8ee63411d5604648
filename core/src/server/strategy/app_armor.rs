//! A new Pod's AppArmor annotations and fields are copied to each other. As `applyAppArmorVersionSkew`.

use serde_json::{Value, json};

use crate::object::{Edit, Read};
use crate::server::annotation_keys::CONTAINER_APP_ARMOR;

const FIELD: &str = "securityContext.appArmorProfile";
const LONGEST_NAME: usize = 4095;

pub(super) fn synchronize(pod: &mut Value, copies_fields: bool) {
    if pod.at("spec.os.name") == "windows" {
        return;
    }
    for list in ["spec.initContainers", "spec.containers"] {
        for index in 0..pod.at(list).items().len() {
            let (spec, container) = (pod.key("spec"), &pod.at(list)[index]);
            let key = format!("{CONTAINER_APP_ARMOR}{}", container.key("name").text());
            if let Some(annotation) = pod.at("metadata.annotations").get(&key) {
                if let Some(profile) = field_to_add(annotation.text(), container, spec) {
                    pod.items_mut(list).nth(index).into_iter().for_each(|it| it.set(FIELD, profile.clone()));
                }
            } else if copies_fields
                && let Some(annotation) = annotation_for(container).or_else(|| annotation_for(spec))
            {
                pod.map_at("metadata.annotations").map(|all| all.insert(key, annotation.into()));
            }
        }
    }
}

/// The profile that a container of a new Pod gets from its annotation.
fn field_to_add(annotation: &str, container: &Value, spec: &Value) -> Option<Value> {
    let is_valid = |name: &str| !name.is_empty() && name.trim() == name && name.len() <= LONGEST_NAME;
    field_for(annotation).filter(|_| {
        annotation.strip_prefix("localhost/").is_none_or(is_valid)
            && differs_from_pod(annotation, container, spec)
    })
}

/// Whether the annotation of a container with no profile of its own says more than the pod's field.
pub(in crate::server) fn differs_from_pod(annotation: &str, container: &Value, spec: &Value) -> bool {
    container.at(FIELD).is_null() && annotation_for(spec).as_deref() != Some(annotation)
}

fn field_for(annotation: &str) -> Option<Value> {
    Some(match annotation {
        "runtime/default" => json!({"type": "RuntimeDefault"}),
        "unconfined" => json!({"type": "Unconfined"}),
        _ => json!({"type": "Localhost", "localhostProfile": annotation.strip_prefix("localhost/")?}),
    })
}

fn annotation_for(owner: &Value) -> Option<String> {
    let profile = owner.at(FIELD);
    Some(match profile.key("type").text() {
        "Localhost" => format!("localhost/{}", profile.key("localhostProfile").text()),
        "RuntimeDefault" => "runtime/default".to_owned(),
        "Unconfined" => "unconfined".to_owned(),
        _ => return None,
    })
}
