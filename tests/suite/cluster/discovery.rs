//! What it costs to learn every kind of a real server, with aggregated discovery and without.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use kmanifest::cluster::{
    BoxFuture, Client, ClientOptions, Clock, Event, Request, Response, RetryOptions, Transport,
    TransportError,
};
use kmanifest::schema::Resource;
use kmanifest_host::{ConnectOptions, HttpsTransport};
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::tools::or_skip;
use serde_json::json;

use crate::support::options;

const GROUPS: usize = 300;
const PAUSE: Duration = Duration::from_millis(500);

/// Makes a server answer as one that has no aggregated discovery.
struct Older(HttpsTransport);

impl Clock for Older {
    fn now(&self) -> Duration {
        self.0.now()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        self.0.sleep(duration)
    }
}

impl Transport for Older {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        self.0.send(request.with_header("accept", "application/json"))
    }
}

/// With the paths that it has asked for.
fn counted(transport: impl Transport + 'static) -> (Client, impl Fn() -> Vec<String>) {
    let paths = Arc::<Mutex<Vec<String>>>::default();
    let seen = paths.clone();
    let client =
        Client::new(transport, options!(ClientOptions { retry: options!(RetryOptions { count: 0 }) }))
            .observed_by(move |event| {
                if let Event::Answered { path, .. } = event {
                    seen.lock().unwrap().push(path.clone());
                }
            });
    (client, move || std::mem::take(&mut *paths.lock().unwrap()))
}

/// The order of verbs, and of the kinds of one version, means nothing.
fn tidy(mut resources: Vec<Resource>) -> Vec<Resource> {
    for version in resources.chunk_by_mut(|a, b| a.api_version == b.api_version) {
        version.sort_by(|a, b| a.kind.cmp(&b.kind));
    }
    for resource in &mut resources {
        resource.verbs.sort();
        resource.subresources.sort();
    }
    resources
}

#[tokio::test]
async fn three_hundred_groups_cost_two_requests() {
    let Some(mut plane) = or_skip(ControlPlane::start()) else { return };
    for number in 0..GROUPS {
        let group = format!("g{number}.example.com");
        let version = json!({"name": "v1", "served": true, "storage": true, "subresources": {"status": {}},
            "schema": {"openAPIV3Schema": {"type": "object"}}});
        let definition = json!({"metadata": {"name": format!("widgets.{group}")}, "spec": {
            "group": group, "scope": if number % 2 == 0 { "Namespaced" } else { "Cluster" }, "versions": [version],
            "names": {"kind": "Widget", "plural": "widgets", "shortNames": [format!("w{number}")]},
        }});
        let path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
        assert_eq!(plane.post(path, &definition).unwrap().0, 201);
    }
    plane.wait_for(&format!("/apis/g{}.example.com/v1", GROUPS - 1)).unwrap();
    let connection =
        options!(ConnectOptions { kubeconfig: Some(plane.kubeconfig()), environment: Some([].into()) });
    let transport = HttpsTransport::connect(&connection).await.unwrap();
    let (older, asked_of_older) = counted(Older(transport.clone()));
    let mut one_by_one = Vec::new();
    for _ in 0..120 {
        one_by_one = older.discovery().await.unwrap().resources;
        if one_by_one.iter().filter(|it| it.kind == "Widget").count() == GROUPS {
            break;
        }
        transport.sleep(PAUSE).await;
    }
    assert!(asked_of_older().len() > GROUPS);

    let (client, asked) = counted(transport.clone());
    assert_eq!(client.resource_named("w7").await.unwrap().api_version, "g7.example.com/v1");
    assert!(client.resource("g8.example.com/v1", "Widget").await.unwrap().namespaced);
    assert_eq!(asked(), ["/api/v1", "/apis"]);
    let at_once = client.discovery().await.unwrap();
    assert_eq!((asked().len(), at_once.warnings.len()), (2, 0));
    assert_eq!(tidy(at_once.resources), tidy(one_by_one));

    // No such Service exists, so the server marks the version as stale.
    let service = json!({"metadata": {"name": "v1.down.example.com"}, "spec": {
        "group": "down.example.com", "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 1,
        "service": {"namespace": "default", "name": "absent"}, "insecureSkipTLSVerify": true,
    }});
    assert_eq!(plane.post("/apis/apiregistration.k8s.io/v1/apiservices", &service).unwrap().0, 201);
    for _ in 0..120 {
        if let [warning] = &client.discovery().await.unwrap().warnings[..] {
            return assert!(warning.message.contains("down.example.com/v1"), "{warning}");
        }
        transport.sleep(PAUSE).await;
    }
    panic!("a group that is down is left out in silence");
}
