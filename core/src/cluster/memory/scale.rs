//! The subresource `scale`.

use serde_json::{Value, json};

use super::call::{Call, in_version};
use super::discovery::defined_version;
use super::refusal::Outcome;
use super::routes::Answer;
use super::save::save;
use super::store::Store;
use super::write;
use crate::object::{Edit, Read};

/// Where a kind keeps its counts.
struct Paths {
    wanted: String,
    found: String,
}

pub(super) fn answer(store: &mut Store, call: &Call) -> Outcome<Answer> {
    let live = in_version(store.find(&call.key)?, &call.resource.api_version);
    let declared = defined_version(store, &call.resource).map(|version| version.at("subresources.scale"));
    let path =
        |name, usual| declared.map_or(usual, |it| it.at(name).text()).trim_start_matches('.').to_owned();
    let paths = Paths {
        wanted: path("specReplicasPath", "spec.replicas"),
        found: path("statusReplicasPath", "status.replicas"),
    };
    let scale = match call.request.method.as_str() {
        "GET" => return Ok(paths.scale_of(&live).into()),
        "PATCH" if call.is_apply() => call.body()?,
        "PATCH" => write::patched(store, call, &paths.scale_of(&live))?,
        _ => write::whole_object(call)?,
    };
    let mut object = match call.is_apply() {
        true => json!({"apiVersion": live["apiVersion"], "kind": live["kind"]}),
        false => live.clone(),
    };
    let count = scale.at("spec.replicas");
    object.set(&paths.wanted, if count.is_null() { json!(0) } else { count.clone() });
    object.set("metadata.resourceVersion", scale.at("metadata.resourceVersion").clone());
    if call.is_apply() {
        object = write::applied(store, call, Some(&live), object)?;
    }
    let mut answer = save(store, call, &call.key, Some(&live), object)?;
    if let Answer::Object { body, .. } = &mut answer {
        *body = paths.scale_of(body);
    }
    Ok(answer)
}

impl Paths {
    fn scale_of(&self, object: &Value) -> Value {
        let names = ["name", "namespace", "uid", "resourceVersion", "creationTimestamp"];
        let metadata: Value = names
            .into_iter()
            .filter_map(|name| Some((name, object["metadata"].get(name)?.clone())))
            .collect();
        let count = |path| object.at(path).as_i64().unwrap_or_default();
        json!({
            "kind": "Scale",
            "apiVersion": "autoscaling/v1",
            "metadata": metadata,
            "spec": {"replicas": count(&self.wanted)},
            "status": {"replicas": count(&self.found)},
        })
    }
}
