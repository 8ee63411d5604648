//! The client against a real API server, through a proxy that spoils requests.

mod apply;
mod rivals;
mod verbs;
mod watches;

use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use kmanifest::cluster::{ApplyOptions, Client, ClientOptions, ObjectRef, Query, Report, Status};
use kmanifest::{Code, Error};
use kmanifest_host::{ConnectOptions, HttpsTransport};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::fault_proxy::{Fault, FaultProxy};
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use crate::support::{load, options};

const SECRET: &str = "hunter2-hunter2";
const SECRET_IN_BASE64: &str = "aHVudGVyMi1odW50ZXIy";

/// The faults that pass by themselves.
fn passing_faults() -> [(&'static str, Fault); 7] {
    [
        ("429", Fault::Throttle(0)),
        ("503", Fault::Refuse(503)),
        ("500 after", Fault::FailAfter(500)),
        ("504 after", Fault::FailAfter(504)),
        ("drop before", Fault::DropBefore),
        ("drop after", Fault::DropAfter),
        ("half a reply", Fault::CutAfterLines(0)),
    ]
}

/// Looks at one namespace and changes it, past the proxy and the code under test.
#[derive(Clone)]
struct Direct {
    plane: Arc<ControlPlane>,
    namespace: String,
}

impl Direct {
    fn send(&self, method: &str, path: &str, body: &Value) -> Value {
        let content_type =
            if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let path = format!("/api/v1/namespaces/{}/{path}", self.namespace);
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let (status, answer) = self.plane.request(method, &path, content_type, &body).unwrap();
        assert!(status < 300, "{method} {path}: {answer}");
        answer
    }

    fn get(&self, path: &str) -> Value {
        self.send("GET", path, &Value::Null)
    }

    fn create(&self, name: &str) -> Value {
        self.send("POST", "configmaps", &config_map(name, json!({})))
    }

    fn set(&self, name: &str, data: Value) {
        self.send("PATCH", &format!("configmaps/{name}"), &json!({"data": data}));
    }

    fn delete(&self, name: &str) {
        self.send("DELETE", &format!("configmaps/{name}"), &Value::Null);
    }

    fn data(&self, name: &str) -> Value {
        self.get(&format!("configmaps/{name}"))["data"].take()
    }

    fn names(&self) -> Vec<String> {
        self.get("configmaps")["items"].as_array().unwrap().iter().map(name_of).collect()
    }
}

/// What one scenario works with.
struct Bench {
    client: Client,
    proxy: FaultProxy,
    direct: Direct,
    /// Every event, error and report.
    said: Arc<Mutex<String>>,
    token: String,
}

impl Bench {
    async fn new(plane: &Arc<ControlPlane>, name: &str) -> Self {
        let proxy = FaultProxy::start(plane).unwrap();
        let mut kubeconfig: Value =
            serde_json::from_slice(&std::fs::read(plane.kubeconfig()).unwrap()).unwrap();
        let token = kubeconfig["users"][0]["user"]["token"].as_str().unwrap().to_owned();
        let authority = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, proxy.front.certificate());
        kubeconfig["clusters"][0]["cluster"] =
            json!({"server": proxy.front.url(), "certificate-authority-data": authority});
        let connect =
            options!(ConnectOptions { kubeconfig_value: Some(kubeconfig), environment: Some([].into()) });
        let mut settings = ClientOptions::default();
        (settings.retry.first_delay, settings.retry.max_delay) =
            (Duration::from_millis(2), Duration::from_millis(50));
        let said = Arc::<Mutex<String>>::default();
        let log = said.clone();
        let client = Client::new(HttpsTransport::connect(&connect).await.unwrap(), settings)
            .observed_by(move |event| log.lock().unwrap().push_str(&format!("{event:?}\n")));
        let direct =
            Direct { plane: plane.clone(), namespace: name.replace('_', "-").chars().take(50).collect() };
        let mut bench = Self { client, proxy, direct, said, token };
        bench.move_to_fresh_namespace();
        bench
    }

    fn move_to_fresh_namespace(&mut self) {
        let prefix: String = self.direct.namespace.chars().take(50).collect();
        let namespace = json!({"metadata": {"generateName": prefix}});
        self.direct.namespace = name_of(&self.direct.plane.post("/api/v1/namespaces", &namespace).unwrap().1);
        self.client = self.client_with(|options| options.namespace = Some(self.direct.namespace.clone()));
        self.proxy.reset();
    }

    fn client_with(&self, change: impl FnOnce(&mut ClientOptions)) -> Client {
        let mut options = self.client.options().clone();
        change(&mut options);
        self.client.with_options(options)
    }

    fn note<T: Debug>(&self, outcome: T) -> T {
        self.said.lock().unwrap().push_str(&format!("{outcome:?}\n"));
        outcome
    }

    async fn apply(&self, objects: &[Value], options: &ApplyOptions) -> Result<Report, Error> {
        self.note(self.client.apply(&load(kmanifest::yaml::write_all(objects).as_str()), options).await)
    }

    /// Has another writer act just before the next request that holds `words`.
    fn rival(&self, words: &str, times: usize, act: impl Fn(&Direct) + Send + Sync + 'static) {
        let direct = self.direct.clone();
        self.proxy.inject(words, times, Fault::Preceded(Arc::new(move || act(&direct))));
    }

    fn assert_discreet(&self) {
        let said = self.said.lock().unwrap();
        let leak = said
            .lines()
            .find(|line| [SECRET, SECRET_IN_BASE64, &self.token].iter().any(|it| line.contains(it)));
        assert!(!said.is_empty() && leak.is_none(), "{leak:?}");
    }
}

fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

fn secret(name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": {"password": SECRET}})
}

fn target(name: &str) -> ObjectRef {
    ObjectRef::new("v1", "ConfigMap", name)
}

fn name_of(object: &Value) -> String {
    object["metadata"]["name"].as_str().unwrap().to_owned()
}

fn statuses(report: &Report) -> Vec<Status> {
    report.resources.iter().map(|row| row.status).collect()
}

fn pruning() -> ApplyOptions {
    options!(ApplyOptions { set: Some("set".parse().unwrap()), prune: true })
}

/// Runs each scenario on a thread of its own, so that one failure hides no other.
macro_rules! run {
    ($plane:expr, $($module:ident::$scenario:ident),* $(,)?) => {
        std::thread::scope(|scope| {$(
            let scenario = || {
                tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                    let mut bench = Bench::new($plane, stringify!($scenario)).await;
                    $module::$scenario(&mut bench).await;
                    bench.assert_discreet();
                })
            };
            std::thread::Builder::new().name(stringify!($scenario).into()).spawn_scoped(scope, scenario).unwrap();
        )*})
    };
}

#[test]
fn every_fault_ends_in_the_right_state_or_a_clear_error() {
    let Some(plane) = tools::or_skip(ControlPlane::start()).map(Arc::new) else { return };
    run!(
        &plane,
        verbs::what_is_safe_to_repeat_gets_through,
        verbs::what_is_not_safe_to_repeat_happens_once_at_most,
        verbs::retry_after_is_obeyed_within_the_count_and_the_deadline,
        verbs::a_slow_reply_is_a_timeout,
        verbs::a_list_outlives_its_continue_token,
        verbs::a_failing_group_stops_only_its_own_kinds,
        watches::a_cut_watch_loses_and_repeats_nothing,
        watches::an_expired_watch_tells_what_it_missed,
        watches::a_wait_sees_the_change_whatever_befalls_its_watch,
        watches::an_outage_is_not_taken_for_a_deletion,
        apply::it_gets_through_when_each_request_fails_once,
        apply::a_second_run_finishes_one_that_broke_at_any_request,
        apply::nothing_is_pruned_after_a_failure,
        rivals::a_write_between_our_read_and_ours_is_kept,
        rivals::an_object_that_comes_or_goes_meanwhile_is_applied,
        rivals::endless_or_real_conflicts_are_errors,
        rivals::a_successor_of_the_same_name_is_not_deleted,
        rivals::an_object_that_leaves_the_set_meanwhile_is_not_pruned,
    );
}
