//! Random histories on a real server. After any of them the preview is the apply, a second apply changes nothing,
//! and no object outside the set goes.
//!
//! `KMANIFEST_HISTORIES` is the range of seeds, such as `0..1000`.

mod objects;

use std::collections::BTreeMap;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use fastrand::Rng;
use kmanifest::cluster::{ApplyOptions, Client, ClientOptions, Status};
use kmanifest::manifest::ObjectId;
use kmanifest_host::{ConnectOptions, HttpsTransport};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use super::preview::{assert_changes_are_exact, preview_and_apply};
use crate::support::{load, options};
use objects::{KINDS, annex, hand_edit, identity, manifest};

const SEEDS: &str = "0..12";
const STEPS: usize = 7;
const THREADS: usize = 3;
const PART_OF: &str = "applyset.kubernetes.io/part-of";
const KEEP: &str = "helm.sh/resource-policy";

/// By `Kind namespace/name`.
type Objects = BTreeMap<String, Value>;

struct History<'a> {
    plane: &'a ControlPlane,
    kubectl: &'a PathBuf,
    client: Client,
    namespace: String,
    rng: Rng,
    /// What has happened, to show after a failure.
    log: Vec<String>,
    statuses: &'a Mutex<BTreeMap<String, usize>>,
}

#[test]
fn the_preview_is_the_apply_after_any_history() {
    let Some(kubectl) = tools::or_skip(tools::kubernetes("kubectl")) else { return };
    let Some(mut plane) = tools::or_skip(ControlPlane::start()) else { return };
    plane.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", &objects::definition()).unwrap();
    plane.wait_for("/openapi/v3/apis/example.com/v1").unwrap();
    plane.wait_for("/apis/example.com/v1/gadgets").unwrap();
    let seeds = std::env::var("KMANIFEST_HISTORIES").unwrap_or(SEEDS.to_owned());
    let [first, end] =
        <[_; 2]>::from(seeds.split_once("..").unwrap()).map(|seed| seed.parse::<u64>().unwrap());
    let (next, failed, statuses) = (AtomicU64::new(first), Mutex::new(Vec::new()), Mutex::default());
    let worker = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let connect = options!(ConnectOptions { kubeconfig: Some(plane.kubeconfig()) });
        let client = Client::new(
            runtime.block_on(HttpsTransport::connect(&connect)).unwrap(),
            ClientOptions::default(),
        );
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|seed| *seed < end) {
            let namespace = format!("history-{seed}");
            let client = client.with_options(options!(ClientOptions {
                namespace: Some(namespace.clone()),
                show_secrets: true
            }));
            let (plane, kubectl, rng, statuses) = (&plane, &kubectl, Rng::with_seed(seed), &statuses);
            let mut history = History { plane, kubectl, client, namespace, rng, log: Vec::new(), statuses };
            if catch_unwind(AssertUnwindSafe(|| runtime.block_on(history.run()))).is_err() {
                eprintln!("seed {seed} failed after:\n{}\n", history.log.join("\n"));
                failed.lock().unwrap().push(seed);
            }
        }
    };
    std::thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(worker))));
    let (failed, statuses) = (failed.into_inner().unwrap(), statuses.into_inner().unwrap());
    println!("{} histories; rows: {statuses:?}", end - first);
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    assert_eq!(statuses.len(), 6, "an outcome never came up: {statuses:?}");
}

impl History<'_> {
    async fn run(&mut self) {
        self.plane.post("/api/v1/namespaces", &json!({"metadata": {"name": self.namespace}})).unwrap();
        let mut manifests = KINDS.map(|kind| manifest(&mut self.rng, kind, &self.namespace));
        for step in 1..=STEPS {
            for (object, kind) in manifests.iter_mut().zip(KINDS) {
                if self.rng.bool() {
                    *object = manifest(&mut self.rng, kind, &self.namespace);
                }
            }
            let mut chosen: Vec<_> = manifests.iter().filter(|_| self.rng.u8(..5) > 0).cloned().collect();
            chosen.extend(chosen.is_empty().then(|| manifests[0].clone()));
            match if step == STEPS { 0 } else { self.rng.u8(..10) } {
                0..4 => self.apply(&chosen).await,
                4..6 => self.kubectl("apply", &chosen),
                6 => self.kubectl("apply --server-side --force-conflicts", &chosen[..1]),
                7..9 => KINDS.into_iter().for_each(|kind| self.edit(kind)),
                _ => self.intrude(),
            }
        }
    }

    async fn apply(&mut self, objects: &[Value]) {
        let (client_side, has_set) = (self.rng.u8(..4) == 0, self.rng.u8(..4) > 0);
        let options = options!(ApplyOptions {
            client_side,
            force_conflicts: !client_side && self.rng.u8(..3) > 0,
            set: has_set.then(|| "set".parse().unwrap()),
            prune: has_set && self.rng.u8(..4) > 0
        });
        let ApplyOptions { force_conflicts, prune, .. } = options;
        self.log.push(format!(
            "client-side {client_side}, force {force_conflicts}, set {has_set}, prune {prune}: {}",
            json!(objects)
        ));
        let (loaded, before) = (load(json!(objects)), self.objects());
        let (diff, report) = preview_and_apply(&self.client, &loaded, &options).await;
        let after = self.objects();

        let mut untouched = before.clone();
        for (shown, row) in diff.resources.iter().zip(&report.resources) {
            *self.statuses.lock().unwrap().entry(format!("{:?}", row.status)).or_default() += 1;
            let name = row.id.to_string();
            match (row.status, before.get(&name), after.get(&name)) {
                (Status::Created, None, Some(_)) => {}
                (Status::Configured | Status::Unchanged, Some(old), Some(new)) => {
                    assert_eq!(shown.changes.is_empty(), row.status == Status::Unchanged, "{name}");
                    assert_changes_are_exact(&shown.changes, old, new);
                }
                (Status::Pruned, Some(old), new) => {
                    assert!(new.is_none_or(is_going), "{name} is still there");
                    assert!(prune && is_expendable(old), "{name} was not the set's to delete");
                    let holds = |it: &Value| it["metadata"]["namespace"] == old["metadata"]["name"];
                    assert!(!before.values().any(holds), "{name} held an object");
                }
                (Status::Failed | Status::Kept, ..) => continue,
                wrong => panic!("{name}: {wrong:?}"),
            }
            untouched.remove(&name);
        }
        untouched.remove(&format!("Secret {}/set", self.namespace));
        untouched
            .iter()
            .for_each(|(name, object)| assert_eq!(Some(object), after.get(name), "{name} was touched"));
        for (name, object) in after.iter().filter(|(name, _)| before.get(*name).is_some_and(is_member)) {
            assert!(is_member(object), "{name} has left its set");
        }

        let again = self.client.apply(&loaded, &options).await.unwrap();
        for row in &again.resources {
            let first = report.resources.iter().find(|first| first.id == row.id).map(|first| first.status);
            let is_repeated = matches!(row.status, Status::Failed | Status::Kept | Status::Pruned)
                && first == Some(row.status);
            assert!(row.status == Status::Unchanged || is_repeated, "{first:?}, then {row:#?}");
        }
        for (name, object) in self.objects() {
            let (first, second) = (substance(&after[&name]), substance(&object));
            assert!(first == second, "a second apply changed {name}\nfrom {first}\nto {second}");
        }
    }

    /// It may fail, as it does for people.
    fn kubectl(&mut self, arguments: &str, objects: &[Value]) {
        self.log.push(format!("kubectl {arguments}: {}", json!(objects)));
        let mut command = Command::new(self.kubectl);
        command
            .args(arguments.split(' '))
            .args(["--validate=false", "--filename=-"])
            .env("KUBECONFIG", self.plane.kubeconfig());
        command.env("HOME", self.plane.kubeconfig().parent().unwrap());
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(kmanifest::yaml::write_all(objects).as_bytes()).unwrap();
        child.wait().unwrap();
    }

    fn edit(&mut self, kind: &str) {
        let patch = hand_edit(&mut self.rng, kind);
        self.write(kind, "kubectl-edit", "application/json-patch+json", &patch);
    }

    /// Another manager applies one of our objects, marks one to stay, or puts an object of its own beside them.
    fn intrude(&mut self) {
        let kind = self.rng.choice(KINDS).unwrap();
        let mut object = manifest(&mut self.rng, kind, &self.namespace);
        if self.rng.bool() {
            object = identity(kind, &self.namespace);
            object["metadata"]["annotations"] = json!({KEEP: "keep"});
        }
        self.write(kind, "operator&force=true", "application/apply-patch+yaml", &object);
        for namespace in [self.namespace.clone(), annex(&self.namespace)] {
            let path = format!("/api/v1/namespaces/{namespace}/configmaps");
            let (status, _) = self.plane.post(&path, &json!({"metadata": {"name": "stranger"}})).unwrap();
            self.log.push(format!("a stranger in {namespace}: {status}"));
        }
    }

    fn write(&mut self, kind: &str, manager: &str, content_type: &str, body: &Value) {
        let path = match kind {
            "Namespace" => format!("/api/v1/namespaces/{}", annex(&self.namespace)),
            _ => format!("{}/app", collection(kind, &self.namespace)),
        };
        let path = format!("{path}?fieldManager={manager}");
        let (status, _) = self.plane.request("PATCH", &path, content_type, &body.to_string()).unwrap();
        self.log.push(format!("{manager} on {kind}, {status}: {body}"));
    }

    /// Read past the code under test.
    fn objects(&self) -> Objects {
        let annex = annex(&self.namespace);
        let lists = KINDS[..5].iter().map(|kind| (*kind, &self.namespace)).chain([("ConfigMap", &annex)]);
        let mut objects = Vec::from_iter(self.plane.get(&format!("/api/v1/namespaces/{annex}")).ok());
        for (kind, namespace) in lists {
            let list = self.plane.get(&collection(kind, namespace)).unwrap();
            for mut object in list["items"].as_array().unwrap().clone() {
                (object["apiVersion"], object["kind"]) = (list["apiVersion"].clone(), kind.into());
                objects.push(object);
            }
        }
        objects.into_iter().map(|object| (ObjectId::of(&object).to_string(), object)).collect()
    }
}

fn collection(kind: &str, namespace: &str) -> String {
    let api_version = identity(kind, namespace)["apiVersion"].as_str().unwrap().to_owned();
    let root = if api_version == "v1" { "api" } else { "apis" };
    format!("/{root}/{api_version}/namespaces/{namespace}/{}s", kind.to_lowercase())
}

fn is_member(object: &Value) -> bool {
    object["metadata"]["labels"][PART_OF].is_string()
}

fn is_expendable(object: &Value) -> bool {
    is_member(object) && object["metadata"]["annotations"][KEEP].is_null()
}

fn is_going(object: &Value) -> bool {
    object["metadata"]["deletionTimestamp"].is_string()
}

/// The values and their managers. The server renews a manager's time, and so the `resourceVersion`, if the manifest
/// has an empty map, and it invents a manager for an object that has none.
fn substance(object: &Value) -> Value {
    let mut object = object.clone();
    let entries = object["metadata"]["managedFields"].take();
    let real = entries.as_array().into_iter().flatten().filter(|it| it["manager"] != "before-first-apply");
    let by_writer = real.map(|it| (format!("{} {}", it["manager"], it["operation"]), it["fieldsV1"].clone()));
    (object["metadata"]["managedFields"], object["metadata"]["resourceVersion"]) =
        (by_writer.collect(), Value::Null);
    object
}
