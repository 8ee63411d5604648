use std::io::{BufRead, BufReader};
use std::process::Stdio;

use kmanifest_testkit::tools;

use crate::{Served, WEB, has_kubectl};

const WIDGETS: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, shortNames: [wd], categories: [all]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}
    additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer, default: 2, description: How many}}}
          status: {type: object, properties: {size: {type: integer}}}
";
const WIDGET: &str = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, spec: {}}";

/// The words of each line, without the ages.
fn table(text: &str) -> Vec<String> {
    let is_age = |word: &&str| word.strip_suffix('s').is_some_and(|count| count.parse::<u32>().is_ok());
    text.lines()
        .map(|line| line.split_whitespace().filter(|it| !is_age(it)).collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn both_kinds_of_apply_work_with_their_validation() {
    if !has_kubectl() {
        return;
    }
    let second = WEB.replace("shop:1", "shop:2").replace(", env: [{name: A, value: a}]", "");
    let list =
        "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}]}";
    let files = [
        ("1.yaml", WEB),
        ("2.yaml", &second),
        ("3.yaml", &WEB.replace("shop:1", "shop:3")),
        ("typo.yaml", &WEB.replace("image", "imge")),
        ("list.yaml", list),
    ];
    let served = Served::start(&files, "");
    let container =
        || served.kubectl("get deploy web -o jsonpath={..image}/{..env[*].name}/{..imagePullPolicy}");
    assert_eq!(served.kubectl("apply -f 1.yaml"), "deployment.apps/web created\n");
    assert_eq!(served.kubectl("apply -f 1.yaml"), "deployment.apps/web unchanged\n");
    assert_eq!(served.kubectl("apply -f 2.yaml"), "deployment.apps/web configured\n");
    assert_eq!(container(), "shop:2//IfNotPresent");
    assert_eq!(served.kubectl("apply --server-side -f 3.yaml"), "deployment.apps/web serverside-applied\n");
    assert_eq!(container(), "shop:3/A/IfNotPresent");
    assert!(served.kubectl_fails("apply --server-side --field-manager other -f 1.yaml").contains("conflict"));
    for flags in ["", " --server-side", " --dry-run=server"] {
        assert!(served.kubectl_fails(&format!("apply -f typo.yaml{flags}")).contains("imge"), "{flags}");
    }
    assert_eq!(served.kubectl("apply -f list.yaml"), "configmap/a created\n");
}

#[test]
fn the_create_helpers_work() {
    if !has_kubectl() {
        return;
    }
    let served = Served::start(&[], "");
    for words in [
        "namespace shop",
        "configmap a --from-literal=k=v",
        "secret generic a --from-literal=k=v",
        "serviceaccount a",
        "deployment a --image=shop:1 --replicas=0 --port=80",
        "service clusterip a --tcp=80:http",
        "job a --image=shop:1",
        "cronjob a --image=shop:1 --schedule=@daily",
        "role a --verb=get --resource=pods",
        "rolebinding a --role=a --serviceaccount=default:a",
        "ingress a --rule=example.com/=a:80",
        "quota a --hard=memory=1Gi",
        "poddisruptionbudget a --selector=app=a --min-available=50%",
        "priorityclass a --value=5",
    ] {
        assert!(served.kubectl(&format!("create {words}")).ends_with(" created\n"), "{words}");
    }
    let fields = "{..replicas}{..targetPort}{..data.k}{..hard.memory}";
    assert_eq!(
        served.kubectl(&format!("get deploy/a svc/a secret/a quota/a -o jsonpath={fields}")),
        "0httpdg==1Gi"
    );
    assert!(served.kubectl_fails("create configmap a").contains("already exists"));
    assert!(served.kubectl_fails("create configmap Capital").contains("metadata.name"));
}

#[test]
fn objects_are_shown_scaled_patched_awaited_and_deleted() {
    if !has_kubectl() {
        return;
    }
    let served = Served::start(&[("web.yaml", WEB)], "web.yaml --ready");
    assert_eq!(
        table(&served.kubectl("get deployments")),
        ["NAME READY UP-TO-DATE AVAILABLE AGE", "web 1/1 1 1"]
    );
    let mut watching = served.command(tools::kubernetes("kubectl").unwrap(), "get deploy -w --no-headers");
    let mut watching = watching.stdout(Stdio::piped()).spawn().unwrap();
    let mut rows =
        BufReader::new(watching.stdout.take().unwrap()).lines().map(|line| table(&line.unwrap()).remove(0));
    assert_eq!(rows.next().unwrap(), "web 1/1 1 1");
    served.kubectl("scale deployment web --replicas=3");
    assert_eq!([rows.next().unwrap(), rows.next().unwrap()], ["web 1/3 1 1", "web 3/3 3 3"]);
    watching.kill().and_then(|()| watching.wait()).unwrap();

    served.kubectl("scale deployment web --current-replicas=3 --replicas=2");
    served.kubectl(
        r#"patch deploy web -p {"spec":{"template":{"spec":{"containers":[{"name":"app","image":"b"}]}}}}"#,
    );
    served.kubectl(
        r#"patch deploy web --type=json -p [{"op":"add","path":"/metadata/labels","value":{"a":"b"}}]"#,
    );
    served.kubectl("wait deploy -l a=b --for=condition=Available --timeout=30s");
    served.kubectl("rollout status deploy/web --timeout=30s");
    served.kubectl("run shell --image=busybox");
    served.kubectl("expose deploy web --port=80 --cluster-ip=None");
    assert_eq!(
        table(&served.kubectl("get deploy -o wide --no-headers --sort-by=.spec.replicas")),
        ["web 2/2 2 2 app b"]
    );
    assert_eq!(
        table(&served.kubectl("get all --no-headers")),
        [
            "pod/shell 1/1 Running 0",
            "service/web ClusterIP None <none> 80/TCP",
            "deployment.apps/web 2/2 2 2",
            "replicaset.apps/web-ready 2 2 2"
        ]
    );
    assert!(served.kubectl("describe deploy web").contains("2 desired"));
    served.kubectl("delete deploy,pod --all");
    served.kubectl("wait deploy/web --for=delete --timeout=30s");
    assert_eq!(served.kubectl("get replicasets -o name"), "");
    assert!(served.kubectl_fails("get deploy web").contains("NotFound"));
}

#[test]
fn a_crd_is_served_with_its_names_columns_and_defaults() {
    if !has_kubectl() {
        return;
    }
    let served = Served::start(&[("crd.yaml", WIDGETS), ("a.yaml", WIDGET)], "--kubernetes-version 1.34");
    assert!(served.kubectl("version").contains("Server Version: v1.34.0"));
    served.kubectl("apply -f crd.yaml");
    served.kubectl("wait crd/widgets.example.com --for=condition=Established");
    served.kubectl("apply -f a.yaml");
    assert_eq!(table(&served.kubectl("get wd")), ["NAME SIZE", "a 2"]);
    served.kubectl("scale widget a --replicas=4");
    served.kubectl(r#"patch widget a --subresource=status --type=merge -p {"status":{"size":4}}"#);
    served.kubectl("wait widget/a --for=jsonpath={.status.size}=4 --timeout=30s");
    assert!(served.kubectl("explain widget.spec.size").contains("How many"));
    let kinds = table(&served.kubectl("api-resources"));
    for row in ["widgets wd example.com/v1 true Widget", "nodes no v1 false Node"] {
        assert!(kinds.iter().any(|it| it == row), "{kinds:#?}");
    }
}

#[test]
fn an_informer_gets_the_objects_and_then_its_bookmark() {
    if !has_kubectl() {
        return;
    }
    let served = Served::start(&[("web.yaml", WEB)], "web.yaml");
    let query = "watch=true&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&timeoutSeconds=1";
    let events =
        kmanifest::yaml::read(&served.kubectl(&format!("get --raw /apis/apps/v1/deployments?{query}")))
            .unwrap();
    assert_eq!([&events[0]["type"], &events[1]["type"]], ["ADDED", "BOOKMARK"]);
    assert_eq!(events[1]["object"]["metadata"]["annotations"]["k8s.io/initial-events-end"], "true");
}
