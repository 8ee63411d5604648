//! What only the in-memory cluster does.

use std::time::Duration;

use kmanifest::Code;
use kmanifest::cluster::{
    ApplyOptions, Client, ClientOptions, Clock, MemoryCluster, MemoryOptions, Query, Request, Status,
    Transport, Until, WatchEvent,
};
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use super::stage::*;

fn stage_on(cluster: &MemoryCluster) -> Stage {
    Stage(Client::new(cluster.clone(), ClientOptions::default()))
}

#[tokio::test]
async fn workloads_can_be_ready_at_once() {
    let stage = stage_on(&MemoryCluster::new(with(|it: &mut MemoryOptions| it.ready_at_once = true)));
    let mut objects = vec![job(), claim()];
    objects.extend(["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"].map(|kind| {
        let mut workload = deployment();
        workload["kind"] = kind.into();
        workload
    }));
    let named = |api_version: &str, kind: &str, name: &str, spec: Value| json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec});
    let served =
        json!({"group": "example.com", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1});
    objects.extend([
        named("v1", "Pod", "web", job()["spec"]["template"]["spec"].clone()),
        named("policy/v1", "PodDisruptionBudget", "web", json!({"minAvailable": 1})),
        named("apiregistration.k8s.io/v1", "APIService", "v1.example.com", served),
    ]);
    let options = with(|it: &mut ApplyOptions| it.wait = true);
    for expected in [Status::Created, Status::Unchanged] {
        assert_eq!(stage.applied(&objects.iter().collect::<Vec<_>>(), &options).await, [expected; 9]);
    }
    stage.edit(&deployment(), json!({"spec": {"replicas": 4}})).await;
    assert_eq!(stage.until(&deployment(), Until::Ready).await["status"]["readyReplicas"], 4);
}

#[tokio::test]
async fn time_passes_only_in_sleeps() {
    let cluster = MemoryCluster::default();
    let (stage, start) = (stage_on(&cluster), cluster.now());
    let web = stage.make(&deployment()).await;
    assert_eq!(web["metadata"]["creationTimestamp"], "2025-01-01T00:00:00Z");
    let late = stage.wait(&target(&web), &waiting(Until::Ready, 3600)).await.unwrap_err();
    assert_eq!((late.code(), cluster.now() - start), (Code::Timeout, Duration::from_secs(3600)));

    let later = async {
        cluster.sleep(Duration::from_secs(61)).await;
        stage.make(&claim()).await
    };
    let wanted = claim();
    let (seen, _) = tokio::join!(stage.until(&wanted, Until::Exists), later);
    assert_eq!(seen["metadata"]["creationTimestamp"], "2025-01-01T01:01:01Z");
}

#[tokio::test]
async fn forgotten_history_is_a_410_and_a_watch_recovers() {
    let stage = stage_on(&MemoryCluster::new(with(|it: &mut MemoryOptions| it.history = 2)));
    let first = stage.make(&config("one", json!({}))).await;
    for count in 0..3 {
        stage.edit(&first, json!({"data": {"count": count.to_string()}})).await;
    }
    let path = format!("configmaps?watch=1&resourceVersion={}", version(&first));
    let event: Value = serde_json::from_str(&stage.send("GET", &path, "", &Value::Null).await.1).unwrap();
    assert_eq!(json!([event["type"], event["object"]["code"]]), json!(["ERROR", 410]));
    let event = stage.watch(&Query::new("v1", "ConfigMap"), Some(version(&first))).next().await.unwrap();
    assert_eq!(event, WatchEvent::Added(stage.live(&first).await));
}

#[tokio::test]
async fn the_version_and_the_kinds_can_be_chosen() {
    let cluster =
        MemoryCluster::new(with(|it: &mut MemoryOptions| it.schemas = Schemas::for_version("1.30").unwrap()));
    cluster.register_kind("example.com/v1", "Goose", "geese", true).unwrap();
    assert!(cluster.register_kind("v1", "Goose", "geese", true).is_err());
    let stage = stage_on(&cluster);
    assert_eq!(stage.version().await.unwrap(), "v1.30.0");
    let goose = json!({"apiVersion": "example.com/v1", "kind": "Goose", "metadata": {"name": "g"}, "any": {"thing": [1]}});
    for expected in [Status::Created, Status::Unchanged] {
        assert_eq!(stage.applied(&[&goose], &ApplyOptions::default()).await, [expected]);
    }
    assert_eq!(stage.set_status(&goose, json!({"phase": "Flying"})).await["any"], goose["any"]);
}

#[tokio::test]
async fn a_value_of_the_wrong_type_anywhere_is_refused() {
    fn places(value: &Value, pointer: String) -> Vec<String> {
        let inner: Vec<(String, &Value)> = match value {
            Value::Object(map) => map.iter().map(|(key, value)| (key.clone(), value)).collect(),
            Value::Array(items) => {
                items.iter().enumerate().map(|(index, it)| (index.to_string(), it)).collect()
            }
            _ => Vec::new(),
        };
        let below = inner.into_iter().flat_map(|(step, value)| places(value, format!("{pointer}/{step}")));
        below.chain([pointer.clone()]).collect()
    }
    let cluster = MemoryCluster::default();
    for (path, object) in [
        ("/apis/apps/v1/namespaces/default/deployments", deployment()),
        ("/apis/batch/v1/namespaces/default/jobs", job()),
        ("/api/v1/namespaces/default/services", service()),
    ] {
        for place in places(&object, String::new()) {
            let mut broken = object.clone();
            *broken.pointer_mut(&place).unwrap() = false.into();
            let request = Request::new("POST", path).with_body("application/json", broken.to_string());
            assert_eq!(cluster.send(request).await.unwrap().status, 400, "{path} {place}");
        }
    }
}

#[tokio::test]
async fn the_example_shop_becomes_ready() {
    let stage = stage_on(&MemoryCluster::new(with(|it: &mut MemoryOptions| it.ready_at_once = true)));
    let files = std::fs::read_dir(kmanifest_testkit::repository().join("examples/shop")).unwrap();
    let texts = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    let objects: Vec<_> = texts.flat_map(|text| kmanifest::yaml::read(&text).unwrap()).collect();
    let options = with(|it: &mut ApplyOptions| it.wait = true);
    let statuses = stage.applied(&objects.iter().collect::<Vec<_>>(), &options).await;
    assert!(statuses.len() > 2 && statuses.iter().all(|status| *status == Status::Created));
}
