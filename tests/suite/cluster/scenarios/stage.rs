//! A namespace of its own for each scenario, and short ways to say things in it.

use std::ops::Deref;
use std::time::Duration;

use kmanifest::Diagnostic;
use kmanifest::cluster::{
    ApplyOptions, Client, ClientOptions, ObjectRef, Report, Request, Status, Until, WaitOptions, WriteOptions,
};
use kmanifest::drift::DiffReport;
use kmanifest::manifest::{LoadOptions, Loaded, load};
use kmanifest::merge::PatchType;
use kmanifest::schema::Schemas;
use serde_json::{Value, json};

use crate::cluster::preview::{paths, preview_and_apply};

pub(super) struct Stage(pub(super) Client);

impl Deref for Stage {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.0
    }
}

impl Stage {
    pub(super) async fn new(client: Client, name: &str) -> Self {
        let name = name.replace('_', "-");
        let stage =
            Self(client.with_options(with(|it: &mut ClientOptions| it.namespace = Some(name.clone()))));
        stage.make(&namespace(&name)).await;
        stage
    }

    pub(super) async fn make(&self, object: &Value) -> Value {
        self.create(object, &WriteOptions::default()).await.unwrap().object
    }

    /// Null if there is none.
    pub(super) async fn live(&self, object: &Value) -> Value {
        self.get(&target(object)).await.unwrap().unwrap_or_default()
    }

    /// A merge patch by the manager `other`.
    pub(super) async fn edit(&self, object: &Value, patch: Value) -> Value {
        self.patch(&target(object), &patch, PatchType::Merge, &by("other")).await.unwrap().object
    }

    pub(super) async fn set_status(&self, object: &Value, status: Value) -> Value {
        let patch = json!({"status": status});
        self.patch(&target(object), &patch, PatchType::Merge, &through("status")).await.unwrap().object
    }

    pub(super) async fn until(&self, object: &Value, until: Until) -> Value {
        self.wait(&target(object), &waiting(until, 120)).await.unwrap().unwrap_or_default()
    }

    /// An apply that must succeed.
    pub(super) async fn applied(&self, objects: &[&Value], options: &ApplyOptions) -> Vec<Status> {
        let report = self.apply(&loaded(objects), options).await.unwrap();
        assert!(report.ok, "{report:#?}");
        report.resources.iter().map(|row| row.status).collect()
    }

    /// A client-side apply under kubectl's name.
    pub(super) async fn as_kubectl(&self, objects: &[&Value]) {
        let mut settings = self.options().clone();
        settings.field_manager = "kubectl-client-side-apply".to_owned();
        Self(self.with_options(settings)).applied(objects, &client_side()).await;
    }

    /// An apply that its diff and its dry run have foretold, and after which the diff finds no object to write.
    pub(super) async fn previewed(&self, objects: &[&Value], options: &ApplyOptions) -> Previewed {
        let (diff, report) = preview_and_apply(self, &loaded(objects), options).await;
        if report.ok {
            let after = self.diff(&loaded(objects), options).await.unwrap();
            assert_eq!(after.summary.changed + after.summary.missing + after.summary.failed, 0, "{after:#?}");
        }
        Previewed { diff, report }
    }

    /// A CRD in a group of the scenario's own, from the schema of `spec` in each version. The first is stored.
    pub(super) fn definition(&self, kind: &str, versions: &[(&str, Value)]) -> Value {
        let (group, plural) =
            (format!("{}.example.com", self.namespace()), format!("{}s", kind.to_lowercase()));
        let version = |(name, spec): &(&str, Value)| {
            let status = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
            let mut schema = json!({"type": "object", "properties": {"spec": spec, "status": status}});
            schema["properties"]["spec"]["type"] = "object".into();
            json!({"name": name, "served": true, "storage": *name == versions[0].0, "schema": {"openAPIV3Schema": schema}})
        };
        json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}")},
            "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
                "versions": versions.iter().map(version).collect::<Value>()},
        })
    }

    /// An object of a [`Stage::definition`].
    pub(super) fn custom(&self, kind: &str, version: &str, spec: Value) -> Value {
        let api_version = format!("{}.example.com/{version}", self.namespace());
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "one"}, "spec": spec})
    }

    /// A request below `/api/v1/namespaces/NAME/`. Gives the status and, on success, the body.
    pub(super) async fn send(
        &self,
        method: &str,
        path: &str,
        content_type: &str,
        body: &Value,
    ) -> (u16, String) {
        let status = std::sync::Arc::new(std::sync::atomic::AtomicU16::new(0));
        let seen = status.clone();
        let client = self.observed_by(move |event| {
            if let kmanifest::cluster::Event::Answered { status, .. } = event {
                seen.store(*status, std::sync::atomic::Ordering::Relaxed);
            }
        });
        let request = Request::new(method, format!("/api/v1/namespaces/{}/{path}", self.namespace()));
        let request =
            if body.is_null() { request } else { request.with_body(content_type, body.to_string()) };
        let mut bytes = Vec::new();
        if let Ok(mut response) = client.raw(request).await {
            while let Some(chunk) = response.body.next().await {
                bytes.extend(chunk.unwrap());
            }
        }
        (status.load(std::sync::atomic::Ordering::Relaxed), String::from_utf8(bytes).unwrap())
    }
}

pub(super) struct Previewed {
    diff: DiffReport,
    pub(super) report: Report,
}

impl Previewed {
    #[track_caller]
    pub(super) fn assert_statuses(&self, expected: &[Status]) -> &Self {
        let statuses: Vec<_> = self.report.resources.iter().map(|row| row.status).collect();
        assert_eq!(statuses, expected, "{:#?}", self.report);
        self
    }

    /// The fields that the diff has shown.
    pub(super) fn changed(&self) -> Vec<String> {
        self.diff.resources.iter().flat_map(|row| paths(&row.changes)).collect()
    }

    pub(super) fn error(&self) -> &Diagnostic {
        self.report.diagnostics().find(|finding| finding.is_error()).unwrap()
    }
}

pub(super) fn forcing() -> ApplyOptions {
    with(|it: &mut ApplyOptions| it.force_conflicts = true)
}

pub(super) fn client_side() -> ApplyOptions {
    with(|it: &mut ApplyOptions| it.client_side = true)
}

pub(super) fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}

pub(super) fn by(manager: &str) -> WriteOptions {
    with(|it: &mut WriteOptions| it.field_manager = Some(manager.to_owned()))
}

pub(super) fn through(subresource: &str) -> WriteOptions {
    with(|it: &mut WriteOptions| it.subresource = Some(subresource.to_owned()))
}

pub(super) fn waiting(until: Until, seconds: u64) -> WaitOptions {
    with(|it: &mut WaitOptions| (it.until, it.timeout) = (until, Some(Duration::from_secs(seconds))))
}

pub(super) fn target(object: &Value) -> ObjectRef {
    ObjectRef::of(object).unwrap()
}

pub(super) fn loaded(objects: &[&Value]) -> Loaded {
    let text = kmanifest::yaml::write_all(&objects.iter().copied().cloned().collect::<Vec<_>>());
    load(text.as_str(), &LoadOptions::default(), &Schemas::default())
}

pub(super) fn version(object: &Value) -> &str {
    object["metadata"]["resourceVersion"].as_str().unwrap()
}

pub(super) fn namespace(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
}

pub(super) fn config(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

pub(super) fn pod_template(containers: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "web"}, "template": {"spec": {"containers": containers}}})
}

pub(super) fn deployment() -> Value {
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {
        "selector": {"matchLabels": {"app": "web"}},
        "template": {
            "metadata": {"labels": {"app": "web"}},
            "spec": {"containers": [{"name": "app", "image": "shop:1", "resources": {"limits": {"cpu": "0.5"}}}]},
        },
    }})
}

pub(super) fn job() -> Value {
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "once"}, "spec": {
        "template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "app", "image": "shop:1"}]}},
    }})
}

pub(super) fn service() -> Value {
    json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}, "spec": {"ports": [{"port": 80}]}})
}

/// No controller of the real server looks after it.
pub(super) fn claim() -> Value {
    json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": {
        "accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}},
    }})
}
