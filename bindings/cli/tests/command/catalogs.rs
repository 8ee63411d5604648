//! `--catalog` and `schemas vendor`, with a server on loopback.

use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use kmanifest_testkit::http_server::Incoming;
use serde_json::json;
use tempfile::TempDir;

use super::{Run, command, finish};

const SCHEMA: &str = r#"{"properties": {"spec": {"type": "object", "properties": {
    "heat": {"type": "integer"},
    "trays": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
        "items": {"type": "object", "properties": {"name": {"type": "string"}}}}}}}}"#;
const OVEN: &str = "apiVersion: example.org/v1\nkind: Oven\nmetadata: {name: a}\nspec: {heat: high}\n";
const SINK: &str = "apiVersion: example.org/v1\nkind: Sink\nmetadata: {name: a}\n";

#[derive(Default)]
struct State {
    requests: Vec<Incoming>,
    is_failing: bool,
}

/// A server that has the schema of ovens, and a folder to work in.
struct Scene {
    host: String,
    state: Arc<Mutex<State>>,
    folder: TempDir,
}

impl Scene {
    fn new() -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let (host, shared) = (listener.local_addr().unwrap().to_string(), state.clone());
        std::thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let Some(request) = Incoming::read(&mut BufReader::new(&socket)) else { continue };
                let mut state = shared.lock().unwrap();
                let (status, body) = match &request.path {
                    _ if state.is_failing => ("503 Down", ""),
                    path if path.starts_with("/moved") => ("302 Moved\r\nLocation: /oven.json", ""),
                    path if path.starts_with("/broken") => ("200 OK", "{\"type\": "),
                    path if path.contains("oven") => ("200 OK", SCHEMA),
                    _ => ("404 Not Found", ""),
                };
                state.requests.push(request);
                let length = body.len();
                let _ = write!(
                    socket,
                    "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
                );
            }
        });
        let scene = Self { host, state, folder: tempfile::tempdir().unwrap() };
        scene.write("a.yaml", &format!("{OVEN}---\n{SINK}"));
        scene
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// `HOST` stands for the server.
    fn run_with(&self, arguments: &str, is_offline: bool) -> Run {
        let mut command = command(&arguments.replace("HOST", &self.host));
        command
            .current_dir(self.folder.path())
            .env("KMANIFEST_CACHE_DIR", "cache")
            .env("NO_PROXY", "127.0.0.1");
        finish(command.env("KMANIFEST_OFFLINE", if is_offline { "1" } else { "" }), "")
    }

    fn run(&self, arguments: &str) -> Run {
        self.run_with(arguments, false)
    }

    fn take_paths(&self) -> Vec<String> {
        let mut paths: Vec<_> = self.state.lock().unwrap().requests.drain(..).map(|it| it.path).collect();
        paths.sort();
        paths
    }

    fn age_cache(&self, hours: u64) {
        for entry in fs::read_dir(self.folder.path().join("cache/schemas")).unwrap() {
            let file = File::options().write(true).open(entry.unwrap().path()).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
        }
    }
}

#[test]
fn hits_and_misses_are_cached_until_they_expire_and_then_stand_in_for_a_failing_server() {
    let scene = Scene::new();
    let validate = || {
        let run = scene.run("validate a.yaml -o json --catalog http://HOST/base/");
        assert_eq!((run.status, run.column("status")), (1, json!(["invalid", "skipped"])));
        run.err
    };
    validate();
    assert_eq!(scene.take_paths(), ["/base/example.org/oven_v1.json", "/base/example.org/sink_v1.json"]);
    validate();
    assert_eq!(scene.take_paths(), [""; 0]);
    scene.age_cache(2);
    validate();
    assert_eq!(scene.take_paths(), ["/base/example.org/sink_v1.json"]);
    scene.age_cache(48);
    scene.state.lock().unwrap().is_failing = true;
    assert_eq!(validate().matches("old copies from the cache").count(), 1);
    assert_eq!(scene.take_paths().len(), 2);
    assert_eq!(scene.run_with("validate a.yaml --catalog http://HOST/base/", true).status, 1);
    assert_eq!(scene.take_paths(), [""; 0]);
}

#[test]
fn a_template_takes_kubeconforms_placeholders_and_no_name_changes_its_structure() {
    let scene = Scene::new();
    let odd =
        ["Oven?a", "Oven#", "../Oven", "Oven%2f"].map(|kind| OVEN.replace("Oven", &format!("'{kind}'")));
    scene.write("a.yaml", &format!("{OVEN}---\n{}", odd.join("---\n")));
    let template = "http://HOST/{{.NormalizedKubernetesVersion}}{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json?ref=a";
    scene.run(&format!("validate a.yaml --kubernetes-version 1.33 --catalog {template}"));
    assert_eq!(scene.take_paths(), ["/v1.33.0-strict/oven-example-v1.json?ref=a"]);
}

#[test]
fn a_failed_download_fails_the_command_once_and_shows_no_credential() {
    let scene = Scene::new();
    scene.state.lock().unwrap().is_failing = true;
    for command in ["validate", "fingerprint", "schemas vendor --out schemas"] {
        let run = scene.run(&format!("{command} a.yaml --catalog http://ci:hunter22@HOST/?token=hunter22"));
        assert_eq!((run.status, run.err.matches("status 503").count()), (2, 1), "{}", run.err);
        assert!(!(run.out + &run.err).contains("hunter22"));
    }
    assert!(scene.state.lock().unwrap().requests[0].header("authorization").starts_with("Basic "));
}

#[test]
fn a_download_that_is_no_schema_is_an_error_and_is_not_cached() {
    let scene = Scene::new();
    let run = scene.run("validate a.yaml --catalog http://HOST/broken");
    assert!(run.status == 1 && run.err.contains("error[invalid-schema]"), "{}", run.err);
    assert!(!scene.folder.path().join("cache").exists());
}

#[test]
fn the_well_known_catalogue_has_a_name() {
    let run = Scene::new().run_with("validate a.yaml --catalog datreeio/CRDs-catalog", true);
    assert!(run.err.contains("https://raw.githubusercontent.com/datreeio/CRDs-catalog/main/"), "{}", run.err);
    assert!(run.status == 2 && run.err.contains("KMANIFEST_OFFLINE"));
}

#[test]
fn a_comment_is_fetched_only_with_a_catalogue_and_is_not_redirected() {
    let scene = Scene::new();
    let validate = |path: &str, flags: &str| {
        scene
            .write("a.yaml", &format!("# yaml-language-server: $schema=http://{}{path}\n{OVEN}", scene.host));
        let run = scene.run(&format!("validate a.yaml -o json{flags}"));
        (run.column("status")[0].clone(), run.json()["summary"]["warnings"].clone(), scene.take_paths().len())
    };
    assert_eq!(validate("/oven.json", ""), (json!("skipped"), json!(0), 0));
    assert_eq!(validate("/oven.json", " --catalog ."), (json!("invalid"), json!(0), 1));
    assert_eq!(validate("/moved.json", " --catalog ."), (json!("skipped"), json!(1), 1));
    assert_eq!(validate("/oven.json?a=b", " --catalog ."), (json!("skipped"), json!(1), 0));
    assert_eq!(validate("/oven", " --catalog ."), (json!("skipped"), json!(1), 0));
}

#[test]
fn vendored_schemas_are_a_catalogue() {
    let scene = Scene::new();
    for _ in 0..2 {
        let run = scene.run("schemas vendor . --catalog http://HOST --out schemas");
        assert_eq!(
            (run.status, run.out.replace('\\', "/")),
            (0, "schemas/example.org/oven_v1.json\n".to_owned())
        );
        assert!(run.err.contains("example.org/v1 Sink") && !run.err.contains("skipped"), "{}", run.err);
    }
    assert_eq!(
        fs::read_to_string(scene.folder.path().join("schemas/example.org/oven_v1.json")).unwrap(),
        SCHEMA
    );
    assert_eq!(
        scene.run("validate a.yaml -o json --catalog schemas").column("status"),
        json!(["invalid", "skipped"])
    );
    assert_eq!(scene.run("schemas vendor . --out schemas").status, 2);
}

#[test]
fn merge_and_fingerprint_take_list_keys_from_a_catalogue() {
    let scene = Scene::new();
    let with_trays = |trays| OVEN.replace("heat: high", &format!("trays: {trays}"));
    scene.write("a.yaml", &with_trays("[{name: a}, {name: b}]"));
    scene.write("b.yaml", &with_trays("[{name: b}, {name: a}]"));
    scene.write("patch.yaml", &with_trays("[{name: c}]"));
    let merged = scene.run("merge a.yaml patch.yaml -o json --catalog http://HOST");
    assert_eq!(merged.json()[0]["spec"]["trays"].as_array().unwrap().len(), 3);
    let hash = |flags| scene.run(&format!("fingerprint a.yaml{flags}"));
    assert_eq!(hash(" --catalog http://HOST").out, hash(" --live b.yaml --catalog http://HOST").out);
    assert_ne!(hash("").out, hash(" --live b.yaml").out);
    assert!(hash("").err.contains("--catalog datreeio/CRDs-catalog"));
}

#[test]
fn render_validates_by_a_catalogue() {
    let scene = Scene::new();
    scene.write("webapp_v1.json", r#"{"properties": {"spec": {"required": ["owner"]}}}"#);
    let render = "render examples/composition/xr.yaml examples/composition/composition.yaml --validate";
    let run = finish(command(render).arg("--catalog").arg(scene.folder.path()), "");
    assert!(run.status == 1 && run.err.contains("`owner` is required"), "{}", run.err);
}
