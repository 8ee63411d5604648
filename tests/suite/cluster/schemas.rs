//! Pulling a cluster's schemas, and using them without it.

use std::time::Duration;

use kmanifest::Code;
use kmanifest::cluster::{
    BoxFuture, Client, ClientOptions, Clock, PulledSchemas, Request, Response, Transport, TransportError,
};
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, validate};
use kmanifest_host::{HttpsTransport, ReadOptions, Source, add_schemas};
use serde_json::{Value, json};

use crate::support::load;

/// Answers some paths itself, with a status or a body, and leaves the rest to a real server if there is one.
struct Canned(Value, Option<HttpsTransport>);

impl Clock for Canned {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'_, ()> {
        Box::pin(tokio::time::sleep(duration))
    }
}

impl Transport for Canned {
    fn send(&self, request: Request) -> BoxFuture<'_, Result<Response, TransportError>> {
        let (status, body) = match (&self.0[request.path.split('?').next().unwrap()], &self.1) {
            (Value::Null, Some(server)) => return server.send(request),
            (Value::Number(status), _) => {
                (status.as_u64().unwrap() as u16, json!({"kind": "Status", "message": "no"}))
            }
            (body, _) => (200, body.clone()),
        };
        Box::pin(async move { Ok(Response::new(status, Vec::new(), body.to_string().into_bytes())) })
    }
}

async fn pull(transport: Canned) -> PulledSchemas {
    let mut options = ClientOptions::default();
    options.retry.count = 0;
    Client::new(transport, options).pull_schemas().await.unwrap()
}

fn with(mut schemas: Schemas, file: &Value) -> Schemas {
    assert!(schemas.add(file).unwrap());
    schemas
}

fn golden() -> Value {
    serde_json::from_str(include_str!("schemas-1.json")).unwrap()
}

fn golden_2() -> Value {
    serde_json::from_str(include_str!("schemas-2.json")).unwrap()
}

fn codes(schemas: &Schemas, api_version: &str, kind: &str, spec: Value) -> Vec<Code> {
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
    let report = validate(&load(object.to_string()), schemas, &ValidateOptions::default());
    report.resources[0].diagnostics.iter().map(|finding| finding.code).collect()
}

/// Stored files depend on this form. A change takes a new format.
#[tokio::test]
async fn format_2_is_frozen() {
    let (mut definition, mut openapi) =
        (golden()["customResourceDefinitions"][0].take(), golden()["openApiDocuments"][0].take());
    definition["status"] = json!({"storedVersions": ["v1"]});
    definition["spec"]["conversion"] = json!({"strategy": "None"});
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "prose".into();
    openapi["components"]["schemas"]["Spec"]["description"] = "prose".into();
    openapi["components"]["schemas"]["Unused"] = json!({"type": "string"});
    let [parameter, mut namespace, policy, binding] =
        [0, 1, 2, 3].map(|at| golden_2()["admission"][at].take());
    namespace["metadata"]["uid"] = "1".into();
    let (mut unused, mut secretive, mut its_binding) = (parameter.clone(), policy.clone(), binding.clone());
    unused["metadata"]["name"] = "unused".into();
    (secretive["metadata"]["name"], secretive["spec"]["paramKind"]["kind"]) =
        ("keys".into(), "Secret".into());
    (its_binding["metadata"]["name"], its_binding["spec"]["policyName"]) = ("keys".into(), "keys".into());
    let groups =
        ["admissionregistration.k8s.io", "apiextensions.k8s.io", "example.com", "gauges.dev", "down.dev"]
            .map(|it| json!({"versions": [{"groupVersion": format!("{it}/v1")}]}));
    let resource = |kind: &str| json!({"kind": kind, "name": kind.to_lowercase() + "s", "verbs": ["list"]});
    let serves = |kinds: &str| json!({"resources": kinds.split(' ').map(resource).collect::<Value>()});
    let list = |items: &[Value]| json!({"metadata": {}, "items": items});
    let answers = json!({
        "/version": {"gitVersion": "v1.31.2-eks-1"},
        "/apis": {"groups": groups},
        "/api/v1": serves("Pod ConfigMap Namespace"),
        "/api/v1/configmaps": list(&[parameter, unused]),
        "/api/v1/namespaces": list(&[namespace]),
        "/apis/admissionregistration.k8s.io/v1": serves("ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding"),
        "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicys": list(&[secretive, policy]),
        "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings": list(&[its_binding, binding]),
        "/apis/apiextensions.k8s.io/v1": serves("CustomResourceDefinition"),
        "/apis/example.com/v1": serves("Widget"),
        "/apis/gauges.dev/v1": serves("Gauge"),
        "/apis/down.dev/v1": 503,
        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions": list(&[definition]),
        "/openapi/v3/apis/gauges.dev/v1": openapi,
    });
    let pulled = pull(Canned(answers, None)).await;
    assert_eq!(pulled.file, golden_2());
    assert!(
        matches!(&*pulled.warnings, [group, policy] if group.message.contains("down.dev/v1") && policy.message.contains("`keys`")),
        "{:?}",
        pulled.warnings
    );
}

#[test]
fn the_policies_and_namespaces_of_the_file_admit_objects() {
    let schemas = with(Schemas::default(), &golden_2());
    assert_eq!(codes(&schemas, "example.com/v1", "Widget", json!({"size": 3})), []);
    assert_eq!(codes(&schemas, "example.com/v1", "Widget", json!({"size": 4})), [Code::PolicyDenied]);
    let pod = json!({"hostPID": true, "containers": [{"name": "app", "image": "app"}]});
    assert_eq!(codes(&schemas, "v1", "Pod", pod), [Code::PodSecurity]);
}

#[test]
fn the_file_gives_its_kinds_and_version() {
    let mut schemas = Schemas::default();
    let file = kmanifest_testkit::repository().join("tests/suite/cluster/schemas-1.json");
    add_schemas(&mut schemas, &[Source::parse(file.into_os_string())], &ReadOptions::default()).unwrap();
    assert_eq!(schemas.version(), "1.31");
    assert_eq!(codes(&schemas, "example.com/v1", "Widget", json!({"size": "x"})), [Code::WrongType]);
    assert_eq!(codes(&schemas, "gauges.dev/v1", "Gauge", json!({"levle": 1})), [Code::UnknownField]);
    assert_eq!(schemas.is_cluster_scoped("gauges.dev/v1", "Gauge"), Some(true));
    assert_eq!(with(Schemas::for_version("1.33").unwrap(), &golden()).version(), "1.33");

    let mut old = golden();
    old["kubernetesVersion"] = "v1.9.0".into();
    assert_eq!(Some(with(Schemas::default(), &old).version()), Schemas::bundled_versions().next());
}

#[test]
fn a_later_or_malformed_file_is_refused() {
    let error = Schemas::default().add(&json!({"kmanifestSchemas": 3})).unwrap_err();
    assert!(error.to_string().contains("in format 3"), "{error}");
    for part in ["kmanifestSchemas", "kubernetesVersion", "customResourceDefinitions", "openApiDocuments"] {
        let mut file = golden();
        file[part] = "x".into();
        assert_eq!(Schemas::default().add(&file).unwrap_err().code(), Code::InvalidSchema);
    }
}

/// The server has the CRD of `Widget`.
pub(super) async fn from_a_real_server(client: &Client, server: HttpsTransport) {
    let checks_widgets = |file: &Value| {
        assert!(!file.to_string().contains("prose"));
        let schemas = with(Schemas::default(), file);
        assert_eq!(codes(&schemas, "example.com/v2", "Widget", json!({"size": 9})), []);
        assert_eq!(codes(&schemas, "example.com/v2", "Widget", json!({"size": 10})), [Code::OutOfRange]);
    };
    let pulled = client.pull_schemas().await.unwrap();
    assert_eq!((&*pulled.warnings, &pulled.file["openApiDocuments"]), (&[][..], &json!([])));
    checks_widgets(&pulled.file);

    let answers = json!({"/version": {"gitVersion": "v1.99.0"}, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions": 403});
    let PulledSchemas { mut file, warnings, .. } = pull(Canned(answers, Some(server))).await;
    assert!(matches!(&*warnings, [only] if only.code == Code::AccessDenied), "{warnings:?}");
    checks_widgets(&file);

    let documents = file["openApiDocuments"].as_array_mut().unwrap().iter_mut();
    for spec in
        documents.filter_map(|it| it.pointer_mut("/components/schemas/io.k8s.api.core.v1.PodSpec/properties"))
    {
        spec["warpFactor"] = json!({"type": "integer"});
        spec["dnsPolicy"]["enum"] = json!(["Telepathy"]);
        spec.as_object_mut().unwrap().remove("hostIPC");
    }
    let pod = |schemas: &Schemas, field: &str, value: Value| {
        let app = json!({"name": "app", "image": "app", "resources": {"limits": {"cpu": 1}}});
        codes(schemas, "v1", "Pod", json!({"containers": [app], field: value}))
    };
    let newer = with(Schemas::default(), &file);
    assert_eq!(pod(&newer, "warpFactor", json!(9)), []);
    assert_eq!(pod(&newer, "dnsPolicy", json!("Telepathy")), []);
    assert_eq!(pod(&newer, "warpFactor", json!("x")), [Code::WrongType]);
    assert_eq!(pod(&newer, "warpFacter", json!(9)), [Code::UnknownField]);
    assert_eq!(pod(&newer, "hostIPC", json!(true)), [Code::UnknownField]);
    assert_eq!(pod(&newer, "hostname", json!("no good")), [Code::InvalidValue]);
    assert_eq!(
        pod(&with(Schemas::for_version("1.34").unwrap(), &file), "warpFactor", json!(9)),
        [Code::UnknownField]
    );
}

/// A cluster of 1.36 was newer than the bundle, so its file has the built-in kinds that 1.34 lacks.
#[test]
fn a_pulled_kind_keeps_its_fingerprint_once_it_is_bundled() {
    let (api_version, kind) = ("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy");
    let text =
        golden().to_string().replace("gauges.dev", "admissionregistration.k8s.io").replace("Gauge", kind);
    let mut file: Value = serde_json::from_str(&text).unwrap();
    file["kubernetesVersion"] = "v1.36.1".into();
    file["openApiDocuments"][0]["components"]["schemas"]["Spec"]["properties"]["tags"] =
        json!({"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"});
    let object = json!({"apiVersion": api_version, "kind": kind, "spec": {"tags": ["a"]}});
    let hash =
        |schemas| kmanifest::drift::fingerprint(&object, &object, schemas, &Default::default()).unwrap();
    let (now, before) = (with(Schemas::default(), &file), with(Schemas::for_version("1.34").unwrap(), &file));
    let without = Schemas::default();
    assert_eq!((now.version(), hash(&now)), ("1.36", hash(&before)));
    assert_ne!(hash(&now), hash(&without));
    assert_eq!(now.resources().filter(|it| it.api_version == api_version && it.kind == kind).count(), 1);
}
