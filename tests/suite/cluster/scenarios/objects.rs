//! Single calls.

use kmanifest::Code;
use kmanifest::cluster::{DeleteOptions, FieldValidation, Query, WatchEvent, WriteOptions};
use kmanifest::merge::PatchType;
use serde_json::{Value, json};

use super::stage::*;

const JSON: &str = "application/json";
const MERGE: &str = "application/merge-patch+json";
const APPLY: &str = "application/apply-patch+yaml";

pub(super) async fn discovery(stage: Stage) {
    assert!(stage.version().await.unwrap().starts_with("v1."));
    let found = stage.resource_named("deploy").await.unwrap();
    assert_eq!((&*found.api_version, &*found.plural, found.namespaced), ("apps/v1", "deployments", true));
    assert_eq!(found.subresources, ["scale", "status"]);
    let preferred = stage.resource("autoscaling", "HorizontalPodAutoscaler").await.unwrap();
    assert_eq!(preferred.api_version, "autoscaling/v2");
    assert_eq!(stage.resource("apps/v1", "Nothing").await.unwrap_err().code(), Code::UnknownKind);
}

pub(super) async fn creation(stage: Stage) {
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"generateName": "key-"}, "stringData": {"a": "b"}});
    let (first, second) = (stage.make(&secret).await, stage.make(&secret).await);
    assert_eq!(target(&first).name.len(), "key-".len() + 5);
    assert_ne!(target(&first), target(&second));
    assert_ne!(first["metadata"]["uid"], second["metadata"]["uid"]);
    assert_eq!(
        json!([first["data"], first["type"], first["stringData"]]),
        json!([{"a": "Yg=="}, "Opaque", null])
    );
    assert_eq!(stage.live(&first).await, first);

    let mut twin = config("one", json!({}));
    stage.make(&twin).await;
    assert_eq!(stage.create(&twin, &by("a")).await.unwrap_err().code(), Code::AlreadyExists);
    twin["metadata"]["namespace"] = "nowhere".into();
    assert_eq!(stage.create(&twin, &by("a")).await.unwrap_err().code(), Code::MissingNamespace);
}

pub(super) async fn updates(stage: Stage) {
    let first = stage.make(&config("one", json!({"a": "1"}))).await;
    assert_eq!(stage.replace(&first, &by("a")).await.unwrap().object, first);
    let mut next = first.clone();
    next["data"] = json!({"b": "2"});
    let second = stage.replace(&next, &by("a")).await.unwrap().object;
    assert_ne!(version(&second), version(&first));
    assert_eq!(second["data"], json!({"b": "2"}));
    assert_eq!(stage.replace(&next, &by("a")).await.unwrap_err().code(), Code::Conflict);
    assert_eq!(stage.replace(&config("two", json!({})), &by("a")).await.unwrap_err().code(), Code::NotFound);
}

pub(super) async fn patches(stage: Stage) {
    let object = stage
        .make(&pod_template(json!([{"name": "a", "image": "a:1"}, {"name": "b", "image": "b:1"}])))
        .await;
    let containers = json!({"template": {"spec": {"containers": [{"name": "b", "image": "b:2"}]}}});
    let steps = json!([{"op": "replace", "path": "/template/spec/containers/0/image", "value": "a:2"}]);
    for (patch_type, patch, images) in [
        (PatchType::Strategic, &containers, json!(["a:1", "b:2"])),
        (PatchType::Json, &steps, json!(["a:2", "b:2"])),
        (PatchType::Merge, &containers, json!(["b:2"])),
    ] {
        let patched = stage.patch(&target(&object), patch, patch_type, &by("a")).await.unwrap().object;
        let found = patched["template"]["spec"]["containers"].as_array().unwrap();
        assert_eq!(found.iter().map(|it| it["image"].clone()).collect::<Value>(), images);
    }
}

pub(super) async fn lists(stage: Stage) {
    for (name, labels) in [("a", json!({"tier": "web"})), ("b", json!({"tier": "db"})), ("c", json!({}))] {
        stage
            .make(
                &json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "labels": labels}}),
            )
            .await;
    }
    let names =
        |items: &[Value]| items.iter().map(|it| it["metadata"]["name"].as_str().unwrap()).collect::<String>();
    for (labels, fields, expected) in [
        ("", "", "abc"),
        ("tier", "", "ab"),
        ("!tier", "", "c"),
        ("tier!=web", "", "bc"),
        ("tier in (web, db),tier notin (db)", "", "a"),
        ("", "type=Opaque,metadata.name!=b", "ac"),
    ] {
        let mut query = Query::new("v1", "Secret");
        (query.label_selector, query.field_selector) = (Some(labels.into()), Some(fields.into()));
        query.page_size = Some(1);
        assert_eq!(names(&stage.list(&query).await.unwrap().items), expected, "{labels} {fields}");
    }

    let page = async |query: &str| -> Value {
        serde_json::from_str(&stage.send("GET", &format!("secrets?{query}"), JSON, &Value::Null).await.1)
            .unwrap()
    };
    let first = page("limit=1").await;
    assert_eq!(stage.send("DELETE", "secrets/b", JSON, &Value::Null).await.0, 200);
    let rest = page(&format!("limit=5&continue={}", first["metadata"]["continue"].as_str().unwrap())).await;
    assert_eq!(names(rest["items"].as_array().unwrap()), "bc");
}

pub(super) async fn watches(stage: Stage) {
    let object = stage.make(&config("one", json!({}))).await;
    let label = |value: Value| json!({"metadata": {"labels": {"on": value}}});
    for patch in [label("a".into()), label("b".into()), label(Value::Null)] {
        stage.edit(&object, patch).await;
    }
    let mut query = Query::new("v1", "ConfigMap");
    query.label_selector = Some("on".into());
    let mut watch = stage.watch(&query, Some(version(&object)));
    assert!(matches!(watch.next().await.unwrap(), WatchEvent::Added(_)));
    assert!(matches!(watch.next().await.unwrap(), WatchEvent::Modified(_)));
    assert!(matches!(watch.next().await.unwrap(), WatchEvent::Deleted(_)));

    let path = "configmaps?watch=true&timeoutSeconds=2&fieldSelector=metadata.name%3Done";
    let event: Value = serde_json::from_str(&stage.send("GET", path, JSON, &Value::Null).await.1).unwrap();
    assert_eq!(event["type"], "ADDED");
}

pub(super) async fn dry_runs(stage: Stage) {
    let (object, dry) = (config("one", json!({"a": "1"})), with(|it: &mut WriteOptions| it.dry_run = true));
    assert!(stage.create(&object, &dry).await.unwrap().created);
    assert_eq!(stage.live(&object).await, Value::Null);
    let stored = stage.make(&object).await;
    let patch = json!({"data": {"a": "2"}});
    let answer = stage.patch(&target(&object), &patch, PatchType::Merge, &dry).await.unwrap().object;
    assert_eq!((&answer["data"], version(&answer)), (&patch["data"], version(&stored)));
    assert!(stage.delete(&target(&object), &with(|it: &mut DeleteOptions| it.dry_run = true)).await.unwrap());
    assert_eq!(stage.live(&object).await, stored);
}

pub(super) async fn refusals(stage: Stage) {
    let one = config("one", json!({}));
    stage.make(&one).await;
    let mut odd = config("odd", json!({}));
    odd["colour"] = "red".into();
    for (method, path, content_type, body, status) in [
        ("POST", "configmaps", JSON, config("Bad_Name", json!({})), 422),
        ("POST", "configmaps", JSON, config("two", json!({"a": 1})), 400),
        ("POST", "configmaps?fieldValidation=Strict", JSON, odd.clone(), 400),
        ("POST", "secrets", JSON, one.clone(), 400),
        ("PUT", "configmaps/one", JSON, config("two", json!({})), 400),
        ("PATCH", "configmaps/one", JSON, json!({}), 415),
        ("PATCH", "configmaps/two", MERGE, json!({}), 404),
        ("PATCH", "configmaps/one", MERGE, json!({"data": {"a": 1}}), 422),
        ("PATCH", "configmaps/one?fieldValidation=Strict", MERGE, json!({"colour": "red"}), 422),
        (
            "PATCH",
            "configmaps/one",
            "application/json-patch+json",
            json!([{"op": "remove", "path": "/x"}]),
            422,
        ),
        ("PATCH", "configmaps/one", APPLY, one.clone(), 422),
        ("PATCH", "configmaps/odd?fieldManager=a", APPLY, odd.clone(), 500),
        ("PATCH", "configmaps/one?fieldManager=a", APPLY, config("one", json!({"a": 1})), 500),
        ("GET", "configmaps?labelSelector=a%20b", JSON, Value::Null, 400),
        ("GET", "configmaps?fieldSelector=data.a%3Db", JSON, Value::Null, 400),
        ("GET", "configmaps/one/status", JSON, Value::Null, 404),
        ("DELETE", "configmaps/one", JSON, json!({"preconditions": {"resourceVersion": "1"}}), 409),
    ] {
        assert_eq!(stage.send(method, path, content_type, &body).await.0, status, "{method} {path} {body}");
    }

    let mut options = stage.options().clone();
    options.field_validation = FieldValidation::Warn;
    let written = stage.with_options(options).create(&odd, &by("a")).await.unwrap();
    assert_eq!(
        (&*written.warnings[0].message, &written.object["colour"]),
        ("unknown field \"colour\"", &Value::Null)
    );
}
