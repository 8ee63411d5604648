//! The warnings of references that a build does not meet.

use kmanifest::diagnostic::{Code, Severity};
use kmanifest::manifest::{LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, Run, Status, ValidateOptions, Validator};

use super::{check, check_with, codes};

const CODES: [Code; 5] =
    [Code::UnmatchedSelector, Code::MissingPort, Code::MissingKey, Code::MissingObject, Code::NameTooLong];

/// A build that meets every reference that it makes.
const SHOP: &str = include_str!("shop.yaml");

const RELEASE: &str =
    "---\n{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: db}}\n";
const POD: &str = "spec.template.spec";

fn changed(text: &str, from: &str, to: &str) -> String {
    assert_eq!(text.matches(from).count(), 1, "{from}");
    text.replace(from, to)
}

/// Each as `Kind code path: help`.
fn warnings(report: &Report) -> Vec<String> {
    let all = report.resources.iter().flat_map(|row| row.diagnostics.iter().map(move |it| (row, it)));
    all.filter(|(_, it)| CODES.contains(&it.code))
        .map(|(row, it)| {
            assert_eq!(it.severity, Severity::Warning);
            let (kind, path) = (row.id.kind.as_deref().unwrap(), it.path.as_ref().unwrap());
            format!("{kind} {} {path}: {}", it.code.as_str(), it.help.as_deref().unwrap_or_default())
        })
        .collect()
}

#[track_caller]
fn assert_quiet(text: &str) {
    assert_eq!(warnings(&check(text)), [""; 0]);
}

#[track_caller]
fn assert_warns(text: &str, start: &str) {
    let found = warnings(&check(text));
    assert!(found.len() == 1 && found[0].starts_with(start), "{found:?}");
}

/// The text that is right, a slip in it, the warning, and the name that it suggests.
fn slips() -> Vec<(&'static str, &'static str, String, &'static str)> {
    let in_pod = |code, path| format!("Deployment {code} {POD}.{path}");
    let key = |path| in_pod("missing-key", path);
    let object = |path| in_pod("missing-object", path);
    let port = |path| in_pod("missing-port", path);
    let backend = "spec.rules[0].http.paths[0].backend.service";
    vec![
        (
            "selector: {app: web,",
            "selector: {app: wbe,",
            "Service unmatched-selector spec.selector.app".into(),
            "web",
        ),
        (
            "tier: front}\n  ports",
            "teir: front}\n  ports",
            "Service unmatched-selector spec.selector.teir".into(),
            "tier",
        ),
        (
            "targetPort: http",
            "targetPort: htpp",
            "Service missing-port spec.ports[0].targetPort".into(),
            "http",
        ),
        (
            "httpGet: {port: http}}",
            "httpGet: {port: htp}}",
            port("containers[0].readinessProbe.httpGet.port"),
            "http",
        ),
        (
            "tcpSocket: {port: http}",
            "tcpSocket: {port: htp}",
            port("containers[0].livenessProbe.tcpSocket.port"),
            "http",
        ),
        (
            "/quit, port: http",
            "/quit, port: htp",
            port("containers[0].lifecycle.preStop.httpGet.port"),
            "http",
        ),
        ("key: colour}", "key: color}", key("containers[0].env[0].valueFrom.configMapKeyRef.key"), "colour"),
        (
            "key: password}",
            "key: pasword}",
            key("containers[0].env[1].valueFrom.secretKeyRef.key"),
            "password",
        ),
        ("key: logo, path: a", "key: lgoo, path: a", key("volumes[0].configMap.items[0].key"), "logo"),
        ("key: token, path: b", "key: tokn, path: b", key("volumes[1].secret.items[0].key"), "token"),
        (
            "key: token, path: c",
            "key: tokn, path: c",
            key("volumes[2].projected.sources[0].secret.items[0].key"),
            "token",
        ),
        (
            "Ref: {name: settings}",
            "Ref: {name: setings}",
            object("containers[0].envFrom[0].configMapRef.name"),
            "settings",
        ),
        (
            "{name: settings, key",
            "{name: setings, key",
            object("containers[0].env[0].valueFrom.configMapKeyRef.name"),
            "settings",
        ),
        ("{name: settings, items", "{name: setings, items", object("volumes[0].configMap.name"), "settings"),
        (
            "kube-root-ca.crt",
            "kube-root-ca.cert",
            object("volumes[2].projected.sources[1].configMap.name"),
            "kube-root-ca.crt",
        ),
        (
            "store, port: {number",
            "stroe, port: {number",
            "Ingress missing-object spec.defaultBackend.service.name".into(),
            "store",
        ),
        (
            "port: {name: public}",
            "port: {name: pubic}",
            format!("Ingress missing-port {backend}.port.name"),
            "public",
        ),
        (
            "Deployment, name: shop",
            "Deployment, name: shpo",
            "HorizontalPodAutoscaler missing-object spec.scaleTargetRef.name".into(),
            "shop",
        ),
        (
            "Role, name: reader",
            "Role, name: raeder",
            "RoleBinding missing-object roleRef.name".into(),
            "reader",
        ),
        (
            "Role, name: reader",
            "ClusterRole, name: veiw",
            "RoleBinding missing-object roleRef.name".into(),
            "view",
        ),
    ]
}

#[test]
fn a_whole_build_has_no_findings() {
    assert_eq!(codes(&check(SHOP)), [""; 0]);
}

#[test]
fn a_slip_is_warned_of_at_its_line_in_any_order_and_beside_an_operator() {
    for (from, to, warning, meant) in slips() {
        let text = changed(SHOP, from, to);
        let reversed: Vec<_> = text.rsplit("---\n").collect();
        for text in [text.clone(), reversed.join("---\n"), text.clone() + RELEASE] {
            let report = check(&text);
            assert_eq!(warnings(&report), [format!("{warning}: did you mean `{meant}`?")]);
            let line = text[..text.find(to).unwrap()].matches('\n').count() + 1;
            assert_eq!(report.diagnostics().next().unwrap().line, Some(line), "{to}");
            assert!(report.ok && report.resources.is_sorted_by_key(|row| row.id.line));
        }
    }
}

#[test]
fn each_code_can_be_silenced_alone() {
    let long = format!("---\n{}", stateful_set(53));
    for text in slips().into_iter().map(|(from, to, ..)| changed(SHOP, from, to)).chain([long]) {
        let code = check(&text).diagnostics().next().unwrap().code;
        for silenced in CODES {
            let mut options = ValidateOptions::default();
            options.silence = vec![silenced];
            let report = check_with(text.as_str(), &Schemas::default(), &options);
            assert_eq!(report.summary.warnings, usize::from(silenced != code));
        }
    }
}

#[test]
fn an_absence_counts_only_where_nothing_could_make_up_for_it() {
    let monitor = "---\n{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, metadata: {name: a}}\n";
    for (from, to, warning) in [
        ("selector: {app: web,", "selector: {app: db,", "Service unmatched-selector spec.selector.app"),
        ("Ref: {name: settings}", "Ref: {name: other}", "Deployment missing-object"),
        ("store, port: {number", "other, port: {number", "Ingress missing-object"),
        ("Deployment, name: shop", "Deployment, name: other", "HorizontalPodAutoscaler missing-object"),
        ("Role, name: reader", "Role, name: other", "RoleBinding missing-object"),
    ] {
        let text = changed(SHOP, from, to);
        assert_warns(&text, warning);
        assert_warns(&(text.clone() + monitor), warning);
        assert_quiet(&(text.clone() + RELEASE));
        assert_quiet(&(text.clone() + "---\nkind: [\n"));
        assert_quiet(&text.replace("namespace: shop", "namespace: kube-system"));
        assert_quiet(&text.replace("namespace: shop", "namespace: shop, resourceVersion: '7'"));
    }
}

#[test]
fn rights_in_the_build_explain_config_maps_and_labels() {
    let rights = |to| changed(SHOP, "resources: [pods], verbs: [get]", to);
    let lacks_map = |text: &str| changed(text, "Ref: {name: settings}", "Ref: {name: other}");
    let lacks_label = |text: &str| changed(text, "tier: front}\n  ports", "role: primary}\n  ports");
    let (creates, patches) =
        (rights("resources: [configmaps], verbs: [create]"), rights("resources: [pods], verbs: [patch]"));
    assert_quiet(&lacks_map(&creates));
    assert_quiet(&lacks_label(&patches));
    assert_warns(&lacks_map(&patches), "Deployment missing-object");
    assert_warns(&lacks_label(&creates), "Service unmatched-selector spec.selector.role");
}

#[test]
fn what_is_optional_unknown_or_made_by_the_cluster_is_not_warned_of() {
    for (from, to) in [
        ("key: password}", "key: other, optional: true}"),
        ("Ref: {name: settings}", "Ref: {name: other, optional: true}"),
        ("settings, items: [{key: logo", "settings, optional: true, items: [{key: other"),
        ("name: login, key", "name: other, key"),
        ("Ref: {name: settings}", "Ref: {name: '${MAP}'}"),
        ("{name: settings, namespace", "{name: '${APP}-settings', namespace"),
        ("{name: settings, namespace: shop", "{name: settings"),
        ("{name: store, namespace: shop", "{name: store, namespace: '${NS}'"),
        ("labels: {app: web,", "labels: {app: 'ENC[AES256_GCM,data:eA==,type:str]',"),
        ("selector: {app: web,", "selector: {app: '${APP}',"),
        ("selector: {app: web,", "selector: {pod-template-hash: abc, app: web,"),
        ("{name: http, containerPort", "{name: '${PORT}', containerPort"),
        ("targetPort: http", "targetPort: 9999"),
        ("targetPort: http", "targetPort: http-envoy-prom"),
        ("stringData: {password: plum-Tree-42, token: yam}", "type: Opaque"),
        ("store, port: {name: public}", "redirect, port: {name: use-annotation}"),
        ("Role, name: reader", "Role, name: extension-apiserver-authentication-reader"),
        ("Role, name: reader", "ClusterRole, name: of-an-add-on"),
        ("apps/v1, kind: Deployment, name: shop", "argoproj.io/v1alpha1, kind: Rollout, name: other"),
    ] {
        assert_quiet(&changed(SHOP, from, to));
    }
}

#[test]
fn keys_and_ports_that_others_add_are_not_warned_of() {
    let lacks_key = changed(SHOP, "key: password}", "key: other}");
    assert_warns(&lacks_key, "Deployment missing-key");
    let generated =
        "{name: login, annotations: {secret-generator.v1.mittwald.de/autogenerate: other}, namespace";
    assert_quiet(&changed(&lacks_key, "{name: login, namespace", generated));
    assert_quiet(
        &(lacks_key
            + "---\n{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: login}}"),
    );

    let lacks_port = changed(SHOP, "targetPort: http", "targetPort: proxy");
    assert_warns(&lacks_port, "Service missing-port spec.ports[0].targetPort: the choices are `http`");
    assert_quiet(&changed(&lacks_port, "labels: {app", "labels: {sidecar.istio.io/inject: 'true', app"));
}

#[test]
fn a_service_ingress_or_autoscaler_alone_gives_no_reason() {
    let alone = |kind| SHOP.split("---\n").find(|it| it.contains(&format!("\nkind: {kind}\n"))).unwrap();
    ["Service", "Ingress", "HorizontalPodAutoscaler"].into_iter().map(alone).for_each(assert_quiet);
    assert_warns(alone("RoleBinding"), "RoleBinding missing-object");
}

#[test]
fn the_help_names_another_namespace_kind_or_generated_name() {
    let help = |from, to| {
        let report = check(&changed(SHOP, from, to));
        report.diagnostics().next().unwrap().help.clone().unwrap()
    };
    assert_eq!(
        help("settings, namespace: shop", "settings, namespace: b"),
        "there is one in another namespace"
    );
    assert_eq!(
        help("store, namespace: shop", "store, namespace: b"),
        "the Pods with these labels are in another namespace"
    );
    assert_eq!(
        help("Deployment, name: shop", "StatefulSet, name: shop"),
        "there is a Deployment of that name"
    );
    assert_eq!(help("Role, name: reader", "ClusterRole, name: reader"), "there is a Role of that name");
    assert_eq!(
        help("settings, namespace", "settings-5h8k9g7f2c, namespace"),
        "did you mean `settings-5h8k9g7f2c`?"
    );
    assert_eq!(help("{number: 80}", "{number: 8080}"), "the choices are `80`");
}

#[test]
fn an_invalid_object_is_there_and_its_error_has_no_echo() {
    for (from, to) in [
        ("data: {colour: red}", "data: {colour: 7}"),
        ("data: {colour: red}", "dtaa: {colour: red}"),
        ("ports: [{name: http", "prots: [{name: http"),
        ("labels: {app", "lables: {app"),
        ("targetPort: http", "targetPort: no--name"),
    ] {
        let report = check(&changed(SHOP, from, to));
        assert_eq!((report.summary.invalid, report.summary.warnings), (1, 0), "{to}");
    }
}

#[test]
fn existing_objects_count() {
    let schemas = Schemas::default();
    let loaded = |text: &str| load(text, &LoadOptions::default(), &schemas);
    let with = |existing| {
        let mut validator = Validator::new(&schemas, &ValidateOptions::default());
        validator.add_existing(loaded(existing).into_objects().unwrap().remove(0)).unwrap();
        warnings(&validator.report(&loaded(&changed(SHOP, "{name: settings, key", "{name: other, key"))))
    };
    assert_eq!(
        with("{apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {colour: a}}"),
        [""; 0]
    );
    let found = with("{apiVersion: v1, kind: ConfigMap, metadata: {name: other}, data: {size: a}}");
    assert!(found.len() == 1 && found[0].starts_with("Deployment missing-key"), "{found:?}");
}

#[test]
fn no_secret_reaches_a_message() {
    let mut options = ValidateOptions::default();
    options.sensitive =
        vec!["spec.template.metadata.labels".parse().unwrap(), "roleRef.name".parse().unwrap()];
    for (from, to, secret) in [
        ("key: password}", "key: yam}", "yam"),
        ("key: colour}", "key: plum-Tree-42}", "plum-Tree-42"),
        ("Role, name: reader", "Role, name: project-x", "project-x"),
        ("selector: {app: web,", "selector: {app: wbe,", "web"),
    ] {
        let report = check_with(changed(SHOP, from, to), &Schemas::default(), &options);
        let words: Vec<_> = report.diagnostics().map(|it| format!("{it} {:?}", it.help)).collect();
        assert_eq!(words.len(), 1, "{to}: {words:?}");
        assert!(!words.concat().contains(secret), "{words:?}");
    }
}

fn workload(kind: &str, length: usize) -> String {
    let template = "{metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}";
    format!(
        "apiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: {}}}\n\
         spec: {{selector: {{matchLabels: {{a: b}}}}, template: {template}}}\n",
        "n".repeat(length)
    )
}

fn stateful_set(length: usize) -> String {
    workload("StatefulSet", length)
}

#[test]
fn a_name_is_too_long_from_where_its_controller_can_fail() {
    let cron_job = |length| {
        let template = "{spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}";
        format!(
            "apiVersion: batch/v1\nkind: CronJob\nmetadata: {{name: {}}}\nspec:\n  schedule: '@daily'\n  \
             jobTemplate: {{spec: {{completionMode: Indexed, completions: 11, template: {template}}}}}\n",
            "n".repeat(length)
        )
    };
    let kinds = [
        ("StatefulSet", 52, &stateful_set as &dyn Fn(usize) -> String),
        ("DaemonSet", 242, &|length| workload("DaemonSet", length)),
        ("CronJob", 51, &cron_job),
    ];
    for (kind, longest, make) in kinds {
        assert_eq!(codes(&check(&make(longest))), [""; 0]);
        assert_warns(
            &make(longest + 1),
            &format!("{kind} name-too-long metadata.name: use at most {longest} "),
        );
    }
    // The server refuses this one itself.
    assert_quiet(&stateful_set(64));
}

const BINDING: &str = "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, \
                       roleRef: {kind: Role, name: a}}\n";

fn accounts(count: usize) -> String {
    (0..count)
        .map(|it| format!("---\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a{it}\n"))
        .collect()
}

#[test]
fn rows_wait_only_until_their_references_are_met() {
    let role = "---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}}\n";
    let schemas = Schemas::default();
    let text = format!("{}---\n{BINDING}{}{role}", accounts(1), accounts(1));
    let validator = Validator::new(&schemas, &ValidateOptions::default());
    let mut run = Run::new(&validator);
    let entries = load(text, &LoadOptions::default(), &schemas).entries;
    let released: Vec<_> = entries.iter().map(|entry| run.add(validator.check_alone(entry)).len()).collect();
    assert_eq!(released, [1, 0, 0, 3]);
}

#[test]
fn past_the_limit_one_note_stands_for_the_checks() {
    assert_eq!(codes(&check(&format!("{BINDING}{}", accounts(19_999)))), ["missing-object"]);
    let report = check(&format!("{BINDING}{}", accounts(20_001)));
    assert_eq!(codes(&report), ["not-checked"]);
    assert_eq!(report.resources.iter().filter(|row| row.status == Status::Valid).count(), 20_002);
    assert!(report.resources.is_sorted_by_key(|row| row.id.line));
}
