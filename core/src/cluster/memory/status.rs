//! The statuses that controllers would write.

use serde_json::{Value, json};

use super::clock::timestamp;
use super::store::{DEFINITIONS, Key, Store};
use crate::cluster::apply::set_metadata;
use crate::object::{Edit, Read};
use crate::readiness::EXPECT_STATUS;

/// From the range that RFC 5737 reserves for examples.
const LOAD_BALANCER_ADDRESS: &str = "192.0.2.1";

/// Follows a new spec, as a change of its own.
pub(super) fn react(store: &mut Store, key: &Key) {
    if !store.options.ready_at_once && key.collection != DEFINITIONS {
        return;
    }
    let time = timestamp(store.now);
    if let Some(Value::Object(fields)) = store.get(key).and_then(|object| ready(object, &time)) {
        // A made-up status would mislead the test of an operator, so custom resources are excused from having one.
        let excuses_its_objects = store.options.ready_at_once && key.collection == DEFINITIONS;
        store.edit(key, |object| {
            object.map_at("status").into_iter().for_each(|it| it.extend(fields.clone()));
            if excuses_its_objects && object["metadata"]["annotations"][EXPECT_STATUS].is_null() {
                set_metadata(object, "annotations", EXPECT_STATUS, "false");
            }
        });
    }
    if store.makes_replica_sets && key.collection == "deployments.apps" {
        keep_replica_set(store, key, &time);
    }
}

/// One ReplicaSet follows the Deployment through all its revisions.
fn keep_replica_set(store: &mut Store, of: &Key, time: &str) {
    let Some(deployment) = store.get(of).cloned() else { return };
    let key =
        Key { collection: "replicasets.apps".to_owned(), name: format!("{}-ready", of.name), ..of.clone() };
    let (spec, uid) = (&deployment["spec"], deployment.at("metadata.uid"));
    let mut set = match store.get(&key) {
        Some(own) if own.at("metadata.ownerReferences")[0]["uid"] == *uid => own.clone(),
        Some(_) => return,
        None => {
            let owner = json!({"apiVersion": "apps/v1", "kind": "Deployment", "name": of.name, "uid": uid, "controller": true});
            let metadata = json!({
                "name": key.name, "namespace": key.namespace, "uid": store.new_uid(), "creationTimestamp": time,
                "ownerReferences": [owner],
            });
            json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": metadata})
        }
    };
    set.set("metadata.labels", spec.at("template.metadata.labels").clone());
    set.set("metadata.generation", deployment.at("metadata.generation").clone());
    set["spec"] =
        json!({"replicas": spec["replicas"], "selector": spec["selector"], "template": spec["template"]});
    set["status"] = ready(&set, time).unwrap_or_default();
    store.put(&key, set);
}

fn ready(object: &Value, time: &str) -> Option<Value> {
    let conditions = |list: &[(&str, &str)]| -> Value {
        let entry = |(name, reason): &(&str, &str)| json!({"type": name, "status": "True", "reason": reason, "message": "", "lastTransitionTime": time});
        list.iter().map(entry).collect()
    };
    let (spec, generation) = (&object["spec"], object.at("metadata.generation"));
    let counts = |names: &str, count: &Value| -> Value {
        let counted = names.split_whitespace().map(|name| (name, count.clone()));
        counted.chain([("observedGeneration", generation.clone())]).collect()
    };
    let replicas =
        |more: &str| counts(&format!("replicas readyReplicas availableReplicas {more}"), &spec["replicas"]);
    let with = |mut status: Value, name: &str, value: Value| {
        status.set(name, value);
        status
    };
    Some(match object.group_kind() {
        ("", "PersistentVolumeClaim") => {
            json!({"phase": "Bound", "accessModes": spec["accessModes"], "capacity": spec.at("resources.requests")})
        }
        ("", "Pod") => {
            let met =
                ["PodScheduled", "Initialized", "ContainersReady", "Ready"].map(|name| (name, "ReadyAtOnce"));
            let running = |it: &Value| {
                json!({
                    "name": it["name"], "image": it["image"], "imageID": "", "ready": true, "started": true,
                    "restartCount": 0, "state": {"running": {"startedAt": time}},
                })
            };
            let containers: Value = spec["containers"].items().iter().map(running).collect();
            json!({"phase": "Running", "startTime": time, "conditions": conditions(&met), "containerStatuses": containers})
        }
        ("", "ReplicationController") | ("apps", "ReplicaSet") => replicas("fullyLabeledReplicas"),
        ("", "Service") if spec["type"] == "LoadBalancer" => {
            json!({"loadBalancer": {"ingress": [{"ip": LOAD_BALANCER_ADDRESS, "ipMode": "VIP"}]}})
        }
        ("apiextensions.k8s.io", "CustomResourceDefinition") => {
            let stored = spec.at("versions").items().iter().filter(|version| version["storage"] == true);
            json!({
                "acceptedNames": spec["names"],
                "conditions": conditions(&[("NamesAccepted", "NoConflicts"), ("Established", "InitialNamesAccepted")]),
                "storedVersions": stored.map(|version| version["name"].clone()).collect::<Value>(),
            })
        }
        ("apiregistration.k8s.io", "APIService") => {
            json!({"conditions": conditions(&[("Available", "Passed")])})
        }
        ("apps", "DaemonSet") => counts(
            "desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberAvailable numberReady",
            &json!(1),
        ),
        ("apps", "Deployment") => {
            let met = [("Available", "MinimumReplicasAvailable"), ("Progressing", "NewReplicaSetAvailable")];
            with(replicas("updatedReplicas"), "conditions", conditions(&met))
        }
        ("apps", "StatefulSet") => replicas("updatedReplicas currentReplicas"),
        ("batch", "Job") if spec["suspend"] == true => {
            json!({"conditions": conditions(&[("Suspended", "JobSuspended")])})
        }
        ("batch", "Job") => json!({
            "startTime": time,
            "completionTime": time,
            "succeeded": spec["completions"].as_u64().unwrap_or(1),
            "conditions": conditions(&[("Complete", "CompletionsReached")]),
        }),
        ("policy", "PodDisruptionBudget") => {
            counts("currentHealthy desiredHealthy disruptionsAllowed expectedPods", &json!(0))
        }
        _ => return None,
    })
}
