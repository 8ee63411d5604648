use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::pin::pin;
use std::process::{Child, Command, Stdio};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use kmanifest::api::jobs::Network;
use kmanifest::render::Function;
use kmanifest::render::protocol::FunctionRequest;
use kmanifest_host::{GrpcFunction, NativeNetwork};
use kmanifest_testkit::tools;
use serde_json::{Value, json};

use crate::folder::{Folder, LOGIN, step, with_login};

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn own_server() -> Option<(Server, String)> {
    let mut command = Command::new(tools::or_skip(tools::pythonic())?.join("python"));
    command.args(["-c", include_str!("server.py")]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = Server(command.spawn().unwrap());
    let port = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    Some((server, format!("127.0.0.1:{port}")))
}

fn outside_any_runtime<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => return outcome,
            Poll::Pending => std::thread::sleep(Duration::from_millis(5)),
        }
    }
}

fn function(name: &str, annotations: Value) -> Value {
    let metadata = json!({"name": name, "annotations": annotations});
    json!({"apiVersion": "pkg.crossplane.io/v1", "kind": "Function", "metadata": metadata, "spec": {"package": name}})
}

const BUCKET: &str = "\
class Bucket(BaseComposite):
  def compose(self):
    it = self.resources.it('v1', 'ConfigMap')
    it.data.owner = self.metadata.name
    it.data.colour = self.requireds.palette('v1', 'ConfigMap', 'web', 'palette')[0].data.colour
    self.status.sizes = [1, 2.5, True]
";

#[test]
fn the_real_function_pythonic_is_waited_for_and_called() {
    let Some(bin) = tools::or_skip(tools::pythonic()) else { return };
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let mut command = Command::new(bin.join("function-pythonic"));
    command.args(["grpc", "--insecure", "--address", &address]).stdout(Stdio::null()).stderr(Stdio::null());
    let _server = Server(command.spawn().unwrap());
    let mut request = FunctionRequest::default();
    request.meta.tag = "first".to_owned();
    let patient = GrpcFunction::new(&address).unwrap().with_patience(Duration::from_secs(60));
    assert_eq!(outside_any_runtime(patient.run(&request)).unwrap().meta.tag, "first");

    let folder = Folder::new();
    let palette =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: palette, namespace: web}, data: {colour: red}}";
    let input =
        json!({"apiVersion": "pythonic.fn.crossplane.io/v1alpha1", "kind": "Composite", "composite": BUCKET});
    folder
        .compose(step("function-pythonic", input))
        .write("palette.yaml", palette)
        .write("bucket.py", BUCKET);
    let flags = format!("-e palette.yaml --function function-pythonic=dns:///{address}");
    let run = folder.render(&flags);
    assert_eq!(run.of_kind("ConfigMap")["data"], json!({"owner": "shop", "colour": "red"}));
    assert_eq!(run.of_kind("App")["status"]["sizes"], json!([1, 2.5, true]));
    assert_eq!(
        folder.run(&format!("xr.yaml bucket.py {flags}")).of_kind("ConfigMap"),
        run.of_kind("ConfigMap")
    );

    let spec = json!({"composite": BUCKET});
    let metadata = json!({"name": "alone", "namespace": "web"});
    folder.write("alone.yaml", json!({"apiVersion": "pythonic.crossplane.io/v1alpha1", "kind": "Composite", "metadata": metadata, "spec": spec}));
    assert_eq!(folder.run(&format!("alone.yaml {flags}")).of_kind("ConfigMap")["data"]["owner"], "alone");
    folder.write("bucket.py", BUCKET.replace("self.metadata.name", "1 / 0"));
    folder.run(&format!("xr.yaml bucket.py {flags}")).ends(1, "division by zero");
}

#[test]
fn every_field_crosses_the_wire_to_an_older_server() {
    let Some((_server, address)) = own_server() else { return };
    let object = json!({"kind": "A", "list": [null, 1, -2.5, "é", false, {}, []], "large": 1e300});
    let resource = json!({"resource": object, "connectionDetails": {"a": "AP8="}, "ready": "READY_FALSE"});
    let state = json!({"composite": resource, "resources": {"it": resource, "empty": {}}});
    let named = json!({"apiVersion": "v1", "kind": "A", "matchName": "a", "namespace": ""});
    let response = json!({
        "meta": {"tag": "t", "ttl": "60s"},
        "desired": state,
        "results": [{"severity": "SEVERITY_NORMAL", "message": "m", "reason": "R", "target": "TARGET_COMPOSITE"}],
        "requirements": {
            "extraResources": {"a": named},
            "resources": {"b": {"apiVersion": "v1", "kind": "B", "matchLabels": {"labels": {"k": "v"}}}},
            "schemas": {"c": {"apiVersion": "v1", "kind": "C"}},
        },
        "conditions": [{"type": "T", "status": "STATUS_CONDITION_FALSE", "reason": "R", "message": "m", "target": "TARGET_COMPOSITE_AND_CLAIM"}],
        "output": object,
    });
    let request = json!({
        "meta": {"tag": "t", "capabilities": ["CAPABILITY_CAPABILITIES", "CAPABILITY_REQUIRED_SCHEMAS"]},
        "observed": state,
        "desired": {"composite": resource},
        "input": {"response": response},
        "context": {},
        "extraResources": {"none": {}},
        "credentials": {"login": {"credentialData": {"data": {"a": "AP8="}}}},
        "requiredResources": {"one": {"items": [resource]}},
        "requiredSchemas": {"known": {"openapiV3": object}, "unknown": {}},
    });
    let (function, typed) =
        (NativeNetwork.dial(&address).unwrap(), serde_json::from_value(request.clone()).unwrap());
    let mut answer = outside_any_runtime(function.run(&typed)).unwrap();
    assert_eq!(answer.context.take().unwrap()["request"], request);
    assert_eq!(json!(answer), response);
}

#[test]
fn a_faulty_reply_is_an_error() {
    let Some((_server, address)) = own_server() else { return };
    let (folder, flags) =
        (Folder::new(), format!("--function mine={address} --function-credentials login.yaml"));
    let run =
        |input, more| folder.compose(with_login(step("mine", input))).render(&format!("{flags} {more}"));
    folder.write("login.yaml", LOGIN);
    for (input, status, words) in [
        (json!({"fault": "nan"}), 1, "NaN"),
        (json!({"fault": "large"}), 1, "limit of 32 MiB"),
        (json!({"fault": "large"}), 1, "[limit-exceeded]"),
        (json!({"fault": "endless"}), 1, "limit of one message"),
        (json!({"fault": "garbage"}), 1, "is not a response"),
        (json!({"fault": "status"}), 1, "cannot log in with *******"),
        (json!({"levels": 200}), 0, ""),
        (json!({"levels": 201}), 1, "limit of 200 levels"),
        (json!({"levels": 201}), 1, "[limit-exceeded]"),
    ] {
        run(input, "-c --trace").ends(status, words);
    }
    run(json!({"fault": "slow"}), "--timeout 200ms")
        .ends(2, "limit of 200ms, and was waiting for the step `");
    run(json!({}), &format!("--function mnie={address}")).ends(0, "no step called `mnie`");
}

#[test]
fn a_dead_address_is_reported() {
    // It holds the port, and does not listen.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let (folder, address) = (Folder::new(), socket.local_addr().unwrap());
    let run = folder.compose(step("mine", Value::Null)).render(&format!("--function mine={address}"));
    run.ends(2, &format!("nothing listens at `{address}`"));
}

#[test]
fn a_server_that_hangs_up_is_reported() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (folder, address) = (Folder::new(), listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    folder
        .compose(step("mine", Value::Null))
        .render(&format!("--function mine={address}"))
        .ends(2, "`--insecure`");
}

#[test]
fn a_development_annotation_is_dialled_only_if_allowed() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let target = "render.crossplane.io/runtime-development-target";
    let annotations =
        json!({"render.crossplane.io/runtime": "Development", target: listener.local_addr().unwrap()});
    let folder = Folder::new();
    for (name, status, words) in [("mine", 1, "`--allow-development`"), ("function-auto-ready", 0, "")] {
        folder.compose(step(name, Value::Null)).write("functions.yaml", function(name, annotations.clone()));
        folder.render("functions.yaml").ends(status, words);
    }
    assert!(listener.accept().is_err());

    let Some((_server, address)) = own_server() else { return };
    let run = folder.render(&format!("functions.yaml -c --allow-development -a {target}={address}"));
    assert!(run.of_kind("Context")["fields"]["request"]["observed"].is_object());
}
