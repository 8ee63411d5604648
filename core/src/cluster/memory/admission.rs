//! Admission, with the objects of the store.

use serde_json::Value;

use super::refusal::{Outcome, Refusal};
use super::store::{Key, Store};
use crate::admission::{Admission, Expressions, Kind, Objects};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::redact::Redactor;
use crate::server::Pipeline;

pub(super) fn mutate(store: &Store, pipeline: Pipeline, key: &Key, object: &mut Value) -> Outcome<()> {
    answer(key, admission(store, pipeline, key, None).mutate(object)).map(drop)
}

/// Gives the warnings.
pub(super) fn check(store: &Store, pipeline: Pipeline, key: &Key, object: &Value) -> Outcome<Vec<String>> {
    let redactor = Redactor::default();
    let admission = admission(store, pipeline, key, Some(&redactor));
    if !admission.concerns(object) {
        return Ok(Vec::new());
    }
    let mut warnings = answer(key, admission.check_limits(&object.clone().into()))?;
    warnings.extend(answer(key, admission.check_policies(object))?);
    Ok(warnings)
}

fn admission<'a>(
    store: &'a Store,
    pipeline: Pipeline<'a>,
    key: &'a Key,
    redactor: Option<&'a Redactor>,
) -> Admission<'a> {
    let namespace = key.namespace.as_str();
    Admission { pipeline, objects: store, namespace, pod_security: None, foresees_pods: false, redactor }
}

/// A policy that cannot be checked lets the object in, with a warning.
fn answer(key: &Key, findings: Vec<Diagnostic>) -> Outcome<Vec<String>> {
    let words = |found: &Diagnostic| match &found.path {
        Some(path) => format!("{path}: {}", found.message),
        None => found.message.clone(),
    };
    let errors: Vec<_> = findings.iter().filter(|found| found.severity == Severity::Error).collect();
    let Some(first) = errors.first() else { return Ok(findings.iter().map(words).collect()) };
    let reasons: Vec<_> = errors.iter().copied().map(words).collect();
    let status = if first.code == Code::PolicyDenied { 422 } else { 403 };
    Err(Refusal::about(status, key, &format!("is forbidden: {}", reasons.join("; "))))
}

impl Store {
    fn key_of(&self, (group, kind): Kind, namespace: &str, name: &str) -> Option<Key> {
        let resource = self.schemas.resources_named(kind).find(|known| known.group() == group)?;
        Some(Key::new(resource, namespace, name))
    }
}

impl Objects for Store {
    fn list(&self, kind: Kind, namespace: &str) -> Vec<&Value> {
        let within = self.key_of(kind, namespace, "").into_iter().flat_map(|scope| self.within(scope));
        within.filter(|(key, _)| key.namespace == namespace).map(|(_, object)| object).collect()
    }

    fn get(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Value> {
        Store::get(self, &self.key_of(kind, namespace, name)?)
    }

    fn expressions(&self) -> &Expressions {
        &self.expressions
    }
}
