//! Pod Security, policies, LimitRanges and the other plugins, by our own cases, recorded answers and a real server.

use std::collections::BTreeSet;
use std::fs;

use kmanifest::manifest::{Entry, LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{PodSecurityLevel, Report, ValidateOptions, Validator};
use kmanifest::{Code, Diagnostic, Severity};
use kmanifest_differential::compare_admission;
use kmanifest_testkit::control_plane::ControlPlane;
use kmanifest_testkit::{recorded, tools};
use serde_json::{Value, json};

use super::check;

const CLUSTER: &str = include_str!("../../admission/cluster.yaml");

fn objects(text: &str) -> Vec<Value> {
    load(text, &LoadOptions::default(), &Schemas::default()).into_objects().unwrap()
}

fn validator(existing: &str) -> Validator {
    let mut validator = Validator::new(&Schemas::default(), &ValidateOptions::default());
    objects(existing).into_iter().for_each(|object| validator.add_existing(object).unwrap());
    validator
}

fn report(validator: Validator, text: &str) -> Report {
    validator.report(&load(text, &LoadOptions::default(), &Schemas::default()))
}

fn messages(report: &Report) -> Vec<(Severity, &str)> {
    report.diagnostics().map(|finding| (finding.severity, finding.message.as_str())).collect()
}

fn pod(namespace: &str, container: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: p, namespace: {namespace}}}\nspec:\n  containers:\n    - {container}\n"
    )
}

fn deployment(namespace: &str, container: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: d, namespace: {namespace}}}\nspec:\n  selector: {{matchLabels: {{a: b}}}}\n  \
         template:\n    metadata: {{labels: {{a: b}}}}\n    spec:\n      containers:\n        - {container}\n"
    )
}

fn policy(validation: &str, action: &str, match_resources: &str) -> String {
    let head = "apiVersion: admissionregistration.k8s.io/v1\nmetadata: {name: rule}\nkind: ValidatingAdmissionPolicy";
    let rule =
        "{apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: [pods, secrets, services]}";
    format!(
        "{head}\nspec:\n  matchConstraints: {{resourceRules: [{rule}]}}\n  validations: [{validation}]\n---\n\
         {head}Binding\nspec: {{policyName: rule, validationActions: [{action}], matchResources: {match_resources}}}\n"
    )
}

const PLAIN: &str = "{name: app, image: 'nginx:1'}";
const PRIVILEGED: &str = "{name: app, image: 'nginx:1', securityContext: {privileged: true}}";

#[test]
fn a_workload_whose_pods_would_be_refused_is_an_error_at_the_field() {
    let found = report(validator(CLUSTER), &deployment("baseline", PRIVILEGED));
    let [finding] = &found.resources[0].diagnostics[..] else { panic!("{found:?}") };
    assert_eq!(
        (finding.severity, finding.code, finding.line),
        (Severity::Error, Code::PodSecurity, Some(10))
    );
    assert_eq!(
        finding.path.as_ref().unwrap().to_string(),
        "spec.template.spec.containers[0].securityContext.privileged"
    );
}

#[test]
fn the_option_is_for_namespaces_without_a_label() {
    let mut options = ValidateOptions::default();
    options.pod_security = Some(PodSecurityLevel::Baseline);
    let warning = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: a\n  labels: {pod-security.kubernetes.io/warn: baseline, pod-security.kubernetes.io/enforce: privileged}\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: c}}";
    let severities = |namespace| {
        let found = report(
            Validator::new(&Schemas::default(), &options),
            &format!("{}---\n{warning}", pod(namespace, PRIVILEGED)),
        );
        found.diagnostics().map(|finding| finding.severity).collect::<Vec<_>>()
    };
    assert_eq!(["a", "b", "c"].map(severities), [[Severity::Warning], [Severity::Error], [Severity::Error]]);
}

#[test]
fn a_policy_and_its_parameter_count_wherever_they_stand() {
    let (parameter, rest): (Vec<_>, Vec<_>) =
        CLUSTER.split("---\n").partition(|it| it.starts_with("{apiVersion: v1, kind: ConfigMap"));
    let found = check(&[&[&*pod("registry", PLAIN)][..], &parameter, &rest].concat().join("---\n"));
    let message = &found.resources[0].diagnostics[0].message;
    assert_eq!(message, "the policy `registry` denies this: the image of app is from elsewhere");
}

#[test]
fn what_cannot_be_known_is_not_checked() {
    let by_label = "{namespaceSelector: {matchLabels: {team: shop}}}";
    for (expression, match_resources) in [
        ("request.userInfo.username == 'ci'", "{}"),
        ("authorizer.group('').resource('pods').check('create').allowed()", "{}"),
        ("namespaceObject.metadata.labels.team == 'shop'", "{}"),
        ("false", by_label),
    ] {
        let existing = policy(&format!("{{expression: \"{expression}\"}}"), "Deny", match_resources);
        let found = report(validator(&existing), &pod("a", PLAIN));
        let codes: Vec<_> = found.diagnostics().map(|finding| finding.code).collect();
        assert_eq!((found.ok, codes), (true, vec![Code::NotChecked]), "{expression}");
    }
    let settled = policy(
        "{expression: \"namespaceObject.metadata.name == 'a' || request.userInfo.uid == ''\"}",
        "Deny",
        by_label,
    );
    assert_eq!(messages(&report(validator(&settled), &pod("a", PLAIN))), []);
}

#[test]
fn a_policy_on_what_the_server_allocates_is_not_checked() {
    let not_headless = "object.spec.clusterIP != 'None'";
    let no_node_port = "object.spec.ports.all(port, !has(port.nodePort))";
    for (expression, spec, expected) in [
        (not_headless, "ports: [{port: 80}]", Some(Code::NotChecked)),
        ("object.?spec.?clusterIP.hasValue()", "ports: [{port: 80}]", Some(Code::NotChecked)),
        (not_headless, "clusterIP: None", Some(Code::PolicyDenied)),
        (not_headless, "type: ExternalName, externalName: example.com", Some(Code::PolicyDenied)),
        (no_node_port, "type: NodePort, ports: [{port: 80}]", Some(Code::NotChecked)),
        (no_node_port, "type: NodePort, ports: [{port: 80, nodePort: 30080}]", Some(Code::PolicyDenied)),
        (no_node_port, "ports: [{port: 80}]", None),
    ] {
        let existing = policy(&format!("{{expression: \"{expression}\"}}"), "Deny", "{}");
        let service = format!("apiVersion: v1\nkind: Service\nmetadata: {{name: s}}\nspec: {{{spec}}}\n");
        let codes: Vec<_> = report(validator(&existing), &service).diagnostics().map(|it| it.code).collect();
        assert_eq!(codes, Vec::from_iter(expected), "{expression} on {spec}");
    }
}

#[test]
fn the_action_decides_the_severity() {
    let found = |action| {
        report(validator(&policy("{expression: 'false', message: never}", action, "{}")), &pod("a", PLAIN))
    };
    assert_eq!(messages(&found("Warn")), [(Severity::Warning, "the policy `rule` warns: never")]);
    assert_eq!(messages(&found("Audit")), []);
}

#[test]
fn a_computed_message_shows_no_secret() {
    let existing =
        policy("{expression: 'false', message: never, messageExpression: object.data.key}", "Deny", "{}");
    let found = report(
        validator(&existing),
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {key: hunter2}}",
    );
    assert_eq!(messages(&found), [(Severity::Error, "the policy `rule` denies this: never")]);
}

#[test]
fn a_policy_sees_the_old_object_with_its_defaults() {
    let map = |app| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: s, namespace: owners, labels: {{team: shop, app: {app}}}}}, spec: {{ports: [{{port: 80}}]}}}}"
        )
    };
    let mut updating = validator(CLUSTER);
    updating.add_old(objects(&map("old")).remove(0));
    assert_eq!(messages(&report(updating.clone(), &map("old"))), []);
    assert_eq!(
        messages(&report(updating, &map("new"))),
        [(Severity::Error, "the policy `owners` denies this: the app stays")]
    );
}

#[test]
fn a_limit_range_refuses_a_pod_and_warns_of_a_workload() {
    let large = "{name: app, image: 'nginx:1', resources: {requests: {cpu: 100m}, limits: {memory: 2Gi}}}";
    let words = "for `memory`, the LimitRange `limits` requires at most `1Gi` in each Container";
    assert_eq!(messages(&report(validator(CLUSTER), &pod("bounds", large))), [(Severity::Error, words)]);
    let warning = format!("its Pods would be refused: {words}");
    assert_eq!(
        messages(&report(validator(CLUSTER), &deployment("bounds", large))),
        [(Severity::Warning, &*warning)]
    );
}

#[test]
fn a_node_port_belongs_to_one_service() {
    let service = |name, port| {
        format!(
            "---\n{{apiVersion: v1, kind: Service, metadata: {{name: {name}}}, spec: {{type: NodePort, ports: [{{port: 80, nodePort: {port}}}]}}}}\n"
        )
    };
    let taken = [(Severity::Error, "the Service `default/a` has the node port 30080 already")];
    assert_eq!(messages(&check(&(service("a", 30080) + &service("b", 30080)))), taken);
    assert_eq!(messages(&report(validator(&service("a", 30080)), &service("b", 30080))), taken);
    assert_eq!(
        messages(&report(validator(&service("a", 30080)), &(service("a", 30081) + &service("b", 30080)))),
        []
    );
}

#[test]
fn a_request_has_at_most_three_mebibytes() {
    let is_ok = |bytes| {
        let object = json!({"apiVersion": "example.com/v1", "kind": "Blob", "metadata": {"name": "b"}, "text": "a".repeat(bytes)});
        !validator("").check(&Entry::Object(object.into())).diagnostics().iter().any(Diagnostic::is_error)
    };
    assert_eq!((is_ok((3 << 20) - 100), is_ok(3 << 20)), (true, false));
}

#[test]
fn the_stored_form_has_what_the_plugins_add_and_nothing_made_up() {
    let stored = |text: &str| validator(CLUSTER).stored(&objects(text).remove(0).into()).unwrap();
    let pod = stored(&pod("bounds", PLAIN));
    assert_eq!(pod["spec"]["containers"][0]["resources"]["limits"], json!({"cpu": "500m", "memory": "1Gi"}));
    assert_eq!(
        (&pod["spec"]["serviceAccountName"], &pod["spec"]["priority"]),
        (&json!("default"), &json!(0))
    );
    let job = stored(&format!(
        "{{apiVersion: batch/v1, kind: Job, metadata: {{generateName: j-}}, spec: {{template: {{spec: {{restartPolicy: Never, containers: [{PLAIN}]}}}}}}}}"
    ));
    assert_eq!(job["spec"]["backoffLimit"], 6);
    assert!(
        ["xxxxx", "uid", "selector", "default\""].iter().all(|word| !job.to_string().contains(word)),
        "{job}"
    );
}

#[test]
fn the_recorded_answers_are_ours() {
    let Some((rows, policies)) =
        recorded::rows("admission/admission.jsonl").zip(recorded::path("admission/policies.json"))
    else {
        return;
    };
    let with = |level, existing: &str| {
        let mut options = ValidateOptions::default();
        options.pod_security = level;
        let mut validator = Validator::new(&Schemas::for_version("1.34").unwrap(), &options);
        objects(existing).into_iter().for_each(|object| validator.add_existing(object).unwrap());
        validator
    };
    let levels = [
        ("baseline", with(Some(PodSecurityLevel::Baseline), "")),
        ("restricted", with(Some(PodSecurityLevel::Restricted), "")),
    ];
    let (policies, mut refusals, mut denials) = (with(None, &fs::read_to_string(policies).unwrap()), 0, 0);
    for row in rows {
        let entry = Entry::Object(row["object"].clone().into());
        for (name, level) in levels.iter().filter(|_| row["podSecurity"].is_object()) {
            let is_found =
                level.check(&entry).diagnostics().iter().any(|finding| finding.code == Code::PodSecurity);
            assert_eq!(is_found, row["podSecurity"][name].is_string(), "{name}: {row}");
            refusals += usize::from(is_found);
        }
        let Some(denied) = row["denied"].as_array() else { continue };
        let outcome = policies.check(&entry);
        let ours = outcome.diagnostics().iter().filter(|finding| finding.code == Code::PolicyDenied);
        let ours: BTreeSet<_> = ours.filter_map(|finding| finding.message.split('`').nth(1)).collect();
        assert_eq!(ours, denied.iter().filter_map(Value::as_str).collect(), "{row}\n{outcome:?}");
        denials += ours.len();
    }
    println!("{refusals} refusals by Pod Security, {denials} denials");
    assert!(refusals > 0 && denials > 0);
}

#[test]
fn a_real_server_admits_alike() {
    let Some(server) = tools::or_skip(ControlPlane::start()) else { return };
    let tally = compare_admission(&server, [&[], &[]], 1, 1000).unwrap();
    let is_common = |answer| tally.answers.get(answer).is_some_and(|count| *count > 20);
    assert!(
        tally.disagreements.is_empty()
            && ["accepted", "limit range", "pod security", "policy"].map(is_common) == [true; 4],
        "{tally}"
    );
}

#[test]
fn a_pod_that_contradicts_a_class_of_the_input_is_an_error() {
    let class =
        "---\napiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: high}\nvalue: 9\n";
    let with = |priority| {
        let text = format!("{}  priorityClassName: high\n  priority: {priority}\n{class}", pod("a", PLAIN));
        report(validator(""), &text)
    };
    assert_eq!(messages(&with(9)), []);
    assert_eq!(
        messages(&with(1)),
        [(Severity::Error, "the Pod's PriorityClass sets this field to a different value")]
    );
}

#[test]
fn an_existing_object_of_a_kind_that_no_cluster_has_is_refused() {
    let add = |api_version, kind| {
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
        validator("").add_existing(object).map_err(|error| error.diagnostic().code)
    };
    assert_eq!(add("v1", "namespace"), Err(Code::UnknownKind));
    assert_eq!(add("example.com/v1", "Parameters"), Ok(()));
}
