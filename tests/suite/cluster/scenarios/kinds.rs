//! What the server does for particular kinds.

use kmanifest::Code;
use kmanifest::merge::PatchType;
use serde_json::{Value, json};

use super::stage::*;

pub(super) async fn defaults(stage: Stage) {
    let made = stage.make(&deployment()).await;
    let mut spec = made["spec"].clone();
    // Servers before 1.34 write a null time here.
    spec["template"]["metadata"].as_object_mut().unwrap().shift_remove("creationTimestamp");
    let expected = json!({
        "replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600,
        "selector": {"matchLabels": {"app": "web"}},
        "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxSurge": "25%", "maxUnavailable": "25%"}},
        "template": {"metadata": {"labels": {"app": "web"}}, "spec": {
            "containers": [{
                "name": "app", "image": "shop:1", "imagePullPolicy": "IfNotPresent", "resources": {"limits": {"cpu": "500m"}},
                "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
            }],
            "dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler",
            "securityContext": {}, "terminationGracePeriodSeconds": 30,
        }},
    });
    assert_eq!(spec, expected);

    let job = stage.make(&job()).await;
    assert_eq!(
        job["spec"]["selector"]["matchLabels"]["batch.kubernetes.io/controller-uid"],
        job["metadata"]["uid"]
    );
    assert_eq!(json!([job["spec"]["backoffLimit"], job["spec"]["completions"]]), json!([6, 1]));
}

pub(super) async fn services(stage: Stage) {
    let made = stage.make(&service()).await;
    assert_eq!(made["spec"]["ports"], json!([{"port": 80, "protocol": "TCP", "targetPort": 80}]));
    assert!(made["spec"]["clusterIP"].as_str().unwrap().parse::<std::net::Ipv4Addr>().is_ok());
    assert_eq!(stage.replace(&service(), &by("a")).await.unwrap().object["spec"], made["spec"]);
    let exposed = stage.edit(&made, json!({"spec": {"type": "NodePort"}})).await;
    assert!((30_000..32_768).contains(&exposed["spec"]["ports"][0]["nodePort"].as_u64().unwrap()));
    assert_eq!(stage.edit(&made, json!({"spec": {"type": "ClusterIP"}})).await["spec"], made["spec"]);

    let mut rival = service();
    (rival["metadata"]["name"], rival["spec"]["clusterIP"]) =
        ("rival".into(), made["spec"]["clusterIP"].clone());
    assert!(stage.create(&rival, &by("a")).await.unwrap_err().to_string().contains("already allocated"));
}

pub(super) async fn immutable_fields(stage: Stage) {
    let mut frozen = config("one", json!({"a": "1", "b": "2"}));
    frozen["immutable"] = true.into();
    let image = json!({"spec": {"template": {"spec": {"containers": [{"name": "app", "image": "shop:2"}]}}}});
    let selector =
        json!({"spec": {"selector": {"matchExpressions": [{"key": "app", "operator": "Exists"}]}}});
    for (object, patch) in [(frozen, json!({"data": {"b": null}})), (job(), image), (deployment(), selector)]
    {
        stage.make(&object).await;
        stage.edit(&object, json!({"metadata": {"labels": {"still": "free"}}})).await;
        let error = stage.patch(&target(&object), &patch, PatchType::Merge, &by("a")).await.unwrap_err();
        assert_eq!(error.code(), Code::Immutable, "{error}");
        assert!(error.to_string().contains("immutable"), "{error}");
    }
}

pub(super) async fn subresources(stage: Stage) {
    let claim = stage.make(&claim()).await;
    assert_eq!(stage.edit(&claim, json!({"status": {"phase": "Lost"}})).await["status"]["phase"], "Pending");
    assert_eq!(stage.set_status(&claim, json!({"phase": "Bound"})).await["status"]["phase"], "Bound");

    let web = stage.make(&deployment()).await;
    let three = json!({"spec": {"replicas": 3}});
    let scale = stage.patch(&target(&web), &three, PatchType::Merge, &through("scale")).await.unwrap().object;
    assert_eq!(json!([scale["kind"], scale["spec"]]), json!(["Scale", three["spec"]]));
    let live = stage.edit(&web, json!({"metadata": {"labels": {"a": "b"}}})).await;
    assert_eq!(json!([live["spec"]["replicas"], live["metadata"]["generation"]]), json!([3, 2]));
}

pub(super) async fn quantities(stage: Stage) {
    let spellings = [
        ("0.5", "500m"),
        ("2000m", "2"),
        ("1500", "1500"),
        ("12000", "12k"),
        ("0Gi", "0"),
        ("1.5Gi", "1536Mi"),
        ("1024Mi", "1Gi"),
        ("0.5Ki", "512"),
        ("1.1Ki", "1126400m"),
        ("2e4", "20e3"),
        ("10e-1", "1"),
    ];
    let name = |index| format!("example.com/r{index}");
    let column = |pick: fn(&(&'static str, &'static str)) -> &'static str| -> Value {
        spellings.iter().enumerate().map(|(index, pair)| (name(index), pick(pair))).collect()
    };
    let limits = json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "sizes"}, "spec": {
        "limits": [{"type": "Pod", "max": column(|pair| pair.0)}],
    }});
    assert_eq!(stage.make(&limits).await["spec"]["limits"][0]["max"], column(|pair| pair.1));
}

pub(super) async fn warnings(stage: Stage) {
    let mut object = deployment();
    object["spec"]["template"]["spec"]["nodeSelector"] = json!({"beta.kubernetes.io/os": "linux"});
    let mut options = kmanifest::cluster::ApplyOptions::default();
    options.validate = true;
    for (replicas, count) in [(1, 1), (2, 1), (2, 0)] {
        object["spec"]["replicas"] = replicas.into();
        let report = stage.apply(&loaded(&[&object]), &options).await.unwrap();
        let found: Vec<_> = report.diagnostics().collect();
        assert_eq!(found.len(), count, "{found:?}");
        assert!(found.iter().all(|it| it.code == Code::ServerWarning && it.message.contains("nodeSelector")));
    }
}
