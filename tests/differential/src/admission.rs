//! Puts the same objects to a real server's admission and to ours. `tests/admission/README.md` tells how.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use kmanifest::manifest::Entry;
use kmanifest::schema::Schemas;
use kmanifest::validate::{ValidateOptions, Validator};
use kmanifest::{Code, Diagnostic};
use kmanifest_testkit::api::Api;
use kmanifest_testkit::repository;
use serde_json::{Value, json};

use crate::area::Area;
use crate::case::Case;
use crate::change::Change;
use crate::mutate;
use crate::openapi::OpenApi;
use crate::values::Values;

const POLICIES: &str = "admissionregistration.k8s.io/v1";

/// How often the server gave each answer, and where ours was another.
#[derive(Default)]
pub struct AdmissionTally {
    /// By `accepted`, `invalid`, `not checked`, `unknown`, or the plugin that refused.
    pub answers: BTreeMap<&'static str, usize>,
    /// One line for each disagreement.
    pub disagreements: Vec<String>,
}

impl fmt::Display for AdmissionTally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.disagreements.iter().take(30).try_for_each(|line| writeln!(out, "{line}"))?;
        writeln!(out, "admission: {:?}; {} disagreements", self.answers, self.disagreements.len())
    }
}

/// Installs `existing` on the server for good, and creates changed `inputs` as dry runs. Where either has no
/// paths, the files of `tests/admission` are used.
pub fn compare_admission(
    api: &Api,
    [existing, inputs]: [&[PathBuf]; 2],
    seed: u64,
    count: usize,
) -> Result<AdmissionTally> {
    let own = |name: &str| repository().join("tests/admission").join(name);
    let or_own = |paths: &[PathBuf], name| if paths.is_empty() { vec![own(name)] } else { paths.to_vec() };
    let version = api.get("/version")?;
    let schemas = Schemas::for_version(version["gitVersion"].as_str().context("the server has no version")?)?;
    let mut validator = Validator::new(&schemas, &ValidateOptions::default());
    let namespaces = install(api, &schemas, read(&or_own(existing, "cluster.yaml"))?, &mut validator)?;

    let mut area = Area::of_inputs(&or_own(inputs, "objects.yaml"))?;
    area.objects
        .retain(|object| address(&schemas, object, "any").is_some_and(|it| it.contains("/namespaces/any/")));
    let (openapi, mut values) = (OpenApi::fetch(api, &area.objects, &[])?, Values::new());
    area.objects.iter().for_each(|object| values.learn("", object));
    let listed = std::fs::read_to_string(own("changes.txt"))?;
    let (listed, mut rng) = (listed.lines().collect::<Vec<_>>(), Rng::with_seed(seed));
    let mut tally = AdmissionTally::default();
    for _ in 0..count {
        let mut case = Case::of(rng.choice(&area.objects).context("there is no object to start from")?);
        let spec = if case.original["kind"] == "Pod" { "spec" } else { "spec.template.spec" };
        let has_pods = case.original.pointer(&format!("/{}", spec.replace('.', "/"))).is_some();
        for _ in 0..rng.usize(..4) {
            case.changes.extend(match listed[rng.usize(..listed.len())] {
                line if has_pods && rng.u8(..5) > 0 => {
                    let (mark, rest) = line.split_at(usize::from(line.starts_with('!')));
                    Some(Change::read(&format!("{mark}{spec}.{rest}"))?.0)
                }
                _ => mutate::change(&case.object(), openapi.of(&case.original), &values, &mut rng),
            });
        }
        let (namespace, mut object) =
            (rng.choice(&namespaces).context("there is no namespace")?, case.object());
        object["metadata"]["namespace"] = namespace.as_str().into();
        let path = address(&schemas, &object, namespace).context("the kind is unknown")?;
        let (status, answer) = api.post(&format!("{path}?dryRun=All&fieldValidation=Strict"), &object)?;
        let outcome = validator.check(&Entry::Object(object.clone().into()));
        let (message, ours) = (answer["message"].as_str().unwrap_or_default(), outcome.diagnostics());
        let (answer, agrees) = judge(status, message, ours, object["kind"] == "Pod");
        *tally.answers.entry(answer).or_default() += 1;
        if !agrees {
            let ours: Vec<_> = ours.iter().map(ToString::to_string).collect();
            tally
                .disagreements
                .push(format!("in {namespace}: {case}\n    server: {message:.400}\n    we: {ours:?}"));
        }
    }
    Ok(tally)
}

/// The kind of the server's answer, and whether our findings agree with it.
fn judge(status: u16, message: &str, ours: &[Diagnostic], is_pod: bool) -> (&'static str, bool) {
    // We refuse a workload for its Pods, and the server does not.
    let mut errors = ours.iter().filter(|it| it.is_error() && (is_pod || it.code != Code::PodSecurity));
    let policy =
        message.split_once("ValidatingAdmissionPolicy '").and_then(|(_, rest)| rest.split_once('\''));
    let is_unchecked = |name| ours.iter().any(|it| it.code == Code::NotChecked && it.message.contains(name));
    match policy {
        _ if matches!(status, 200 | 201 | 409) => ("accepted", errors.next().is_none()),
        Some((name, _)) if is_unchecked(name) => ("not checked", true),
        Some((name, _)) => ("policy", errors.any(|it| it.message.contains(&format!("`{name}` denies")))),
        None if message.contains("violates PodSecurity") => {
            ("pod security", errors.any(|it| it.code == Code::PodSecurity))
        }
        None if message.contains(" usage per ") || message.contains(" ratio per ") => {
            ("limit range", errors.any(|it| it.message.contains("LimitRange")))
        }
        // These are about objects that we were not given, or about the plugin that the server runs without.
        None if [
            "not found",
            "was found",
            "integer value of priority",
            "Overhead",
            "serviceAccountName",
            "computed PreemptLowerPriority",
        ]
        .iter()
        .any(|words| message.contains(words)) =>
        {
            ("unknown", true)
        }
        None => (if status == 403 { "other plugin" } else { "invalid" }, errors.next().is_some()),
    }
}

fn read(paths: &[PathBuf]) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for path in paths {
        match path.is_dir() {
            true => objects.extend(read(&crate::area::sorted_files(path)?)?),
            false => objects.extend(crate::area::read_objects(path).unwrap_or_default()),
        }
    }
    Ok(objects)
}

/// Gives the names of the Namespaces.
fn install(
    api: &Api,
    schemas: &Schemas,
    mut objects: Vec<Value>,
    validator: &mut Validator,
) -> Result<Vec<String>> {
    let is_bound =
        |policy: &Value| objects.iter().any(|it| it["spec"]["policyName"] == policy["metadata"]["name"]);
    let unbound = objects.iter().filter(|it| it["kind"] == "ValidatingAdmissionPolicy" && !is_bound(it));
    let unbound: Vec<_> = unbound.filter(|it| it["spec"]["paramKind"].is_null()).cloned().collect();
    for (policy, number) in unbound.iter().zip(1..) {
        objects.extend(namespace_and_binding(&format!("policy-{number}"), &policy["metadata"]["name"]));
    }
    objects.sort_by_key(|object| object["kind"] != "Namespace");
    let mut namespaces = Vec::new();
    for object in objects {
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or("default");
        let Some(path) = address(schemas, &object, namespace) else { continue };
        // Other people's files may hold objects that this server does not take.
        if api.post(&path, &object)?.0 == 201 {
            let name = object["metadata"]["name"].as_str().filter(|_| object["kind"] == "Namespace");
            namespaces.extend(name.map(str::to_owned));
            validator.add_existing(object)?;
        }
    }
    wait_for_policies(api, schemas)?;
    Ok(namespaces)
}

/// The server takes up policies once a second. When the last one denies, all are in force.
fn wait_for_policies(api: &Api, schemas: &Schemas) -> Result<()> {
    let rule =
        json!({"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]});
    let spec =
        json!({"matchConstraints": {"resourceRules": [rule]}, "validations": [{"expression": "false"}]});
    let last = json!({"apiVersion": POLICIES, "kind": "ValidatingAdmissionPolicy", "metadata": {"name": "last"}, "spec": spec});
    for object in [last].into_iter().chain(namespace_and_binding("last", &json!("last"))) {
        let (status, answer) = api.post(&address(schemas, &object, "").context("no such kind")?, &object)?;
        ensure!(status == 201, "{answer}");
    }
    for _ in 0..100 {
        std::thread::sleep(Duration::from_millis(200));
        let (_, answer) =
            api.post("/api/v1/namespaces/last/secrets?dryRun=All", &json!({"metadata": {"name": "a"}}))?;
        if answer["message"].as_str().is_some_and(|message| message.contains("Policy 'last'")) {
            return Ok(());
        }
    }
    bail!("the policies do not come into force")
}

fn namespace_and_binding(name: &str, policy: &Value) -> [Value; 2] {
    let selector = json!({"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}}});
    let spec = json!({"policyName": policy, "validationActions": ["Deny"], "matchResources": selector});
    [
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}),
        json!({"apiVersion": POLICIES, "kind": "ValidatingAdmissionPolicyBinding", "metadata": {"name": name}, "spec": spec}),
    ]
}

fn address(schemas: &Schemas, object: &Value, namespace: &str) -> Option<String> {
    let resource = schemas.resource(object["apiVersion"].as_str()?, object["kind"].as_str()?)?;
    let root = if resource.group().is_empty() { "api" } else { "apis" };
    let scope = if resource.namespaced { format!("/namespaces/{namespace}") } else { String::new() };
    Some(format!("/{root}/{}{scope}/{}", resource.api_version, resource.plural))
}
