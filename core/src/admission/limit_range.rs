//! The defaults and bounds of a namespace's LimitRanges. As the plugin `LimitRanger`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Admission, Kind, workload};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::manifest::Manifest;
use crate::object::{Edit, Quantity, Read};
use crate::path::Path;
use crate::server::{Field, Gate, Pipeline, in_thousandths, peak};

pub(super) const KIND: Kind = ("", "LimitRange");

/// In thousandths, by resource.
type Amounts<'a> = BTreeMap<&'a str, i128>;

/// Gives a new Pod's containers the requests and limits that they lack, and says so in an annotation.
pub(super) fn fill(admission: Admission, pod: &mut Value) {
    for range in admission.objects.list(KIND, admission.namespace) {
        let mut changes = Vec::new();
        for (list, label) in [("spec.containers", "container"), ("spec.initContainers", "init container")] {
            for container in pod.items_mut(list) {
                for (side, source) in [("request", "defaultRequest"), ("limit", "default")] {
                    let filled = fill_side(container, &format!("resources.{side}s"), range, source);
                    let name = container.key("name").text();
                    changes
                        .extend((!filled.is_empty()).then(|| format!("{filled} {side} for {label} {name}")));
                }
            }
        }
        if !changes.is_empty() {
            let text = format!("LimitRanger plugin set: {}", changes.join("; "));
            pod.map_at("metadata.annotations")
                .map(|it| it.insert("kubernetes.io/limit-ranger".into(), text.into()));
        }
    }
}

/// Gives the names of the resources that it has set.
fn fill_side(container: &mut Value, place: &str, range: &Value, source: &str) -> String {
    let defaults: BTreeMap<_, _> =
        limits(range, "Container").flat_map(|it| it.key(source).entries()).collect();
    let mut filled = Vec::new();
    for (name, amount) in defaults {
        if container.at(place).key(name).is_null() {
            container.map_at(place).map(|amounts| amounts.insert(name.clone(), amount.clone()));
            filled.push(name.as_str());
        }
    }
    filled.join(", ")
}

pub(super) fn check(admission: Admission, stored: &Manifest) -> Vec<Diagnostic> {
    let ranges = admission.objects.list(KIND, admission.namespace);
    match (stored.object().group_kind(), admission.pipeline.old) {
        _ if ranges.is_empty() => Vec::new(),
        (("", "Pod"), None) => admission.pipeline.inspect(stored, |pod| check_pod(pod.at("spec"), &ranges)),
        (("", "PersistentVolumeClaim"), old)
            if old.is_none_or(|it| it.at("metadata.deletionTimestamp").is_null()) =>
        {
            admission.pipeline.inspect(stored, |claim| check_claim(claim.at("spec.resources"), &ranges))
        }
        _ if admission.foresees_pods && workload::makes_pods(stored.object()) => {
            check_future_pod(admission, stored.object(), &ranges).unwrap_or_default()
        }
        _ => Vec::new(),
    }
}

/// The server takes the workload without a word, so these are warnings.
fn check_future_pod(admission: Admission, workload: &Value, ranges: &[&Value]) -> Option<Vec<Diagnostic>> {
    let (template, pipeline) =
        (workload::template_path(workload)?, Pipeline::new("v1", "Pod", admission.pipeline.schemas)?);
    let (mut pod, _) =
        pipeline.decode(json!({"apiVersion": "v1", "kind": "Pod", "spec": workload.at(template)["spec"]}))?;
    fill(admission, &mut pod);
    let prefix = Path::of_keys(&template.split('.').collect::<Vec<_>>());
    let warning = |found: Diagnostic| Diagnostic {
        severity: Severity::Warning,
        message: format!("its Pods would be refused: {}", found.message),
        path: found.path.as_ref().map(|path| prefix.join(path)),
        ..found
    };
    Some(
        pipeline
            .inspect(&pod.into(), |pod| check_pod(pod.at("spec"), ranges))
            .into_iter()
            .map(warning)
            .collect(),
    )
}

fn check_pod(spec: Field, ranges: &[&Value]) {
    for range in ranges {
        for container in ["containers", "initContainers"].into_iter().flat_map(|list| spec.at(list).items()) {
            let usage = Usage::of(container.at("resources"));
            limits(range, "Container").for_each(|limit| usage.check(range, limit));
        }
        limits(range, "Pod").for_each(|limit| Usage::of_pod(spec).check(range, limit));
    }
}

/// Only what a claim requests counts, for the upper bound too.
fn check_claim(resources: Field, ranges: &[&Value]) {
    let requests = amounts(resources.at("requests"));
    let usage = Usage { resources, limits: requests.clone(), requests, limits_field: "requests" };
    for range in ranges {
        limits(range, "PersistentVolumeClaim").for_each(|limit| usage.check_bounds(range, limit));
    }
}

fn limits<'a>(range: &'a Value, of: &'static str) -> impl Iterator<Item = &'a Value> {
    range.at("spec.limits").items().iter().filter(move |limit| limit.key("type") == of)
}

fn amounts(list: Field) -> Amounts {
    list.entries().filter_map(|(name, amount)| Some((name, in_thousandths(amount.quantity()?)?))).collect()
}

/// What a container, a Pod or a claim asks for.
struct Usage<'a> {
    resources: Field<'a>,
    requests: Amounts<'a>,
    limits: Amounts<'a>,
    limits_field: &'static str,
}

impl<'a> Usage<'a> {
    fn of(resources: Field<'a>) -> Self {
        let (requests, limits) = (amounts(resources.at("requests")), amounts(resources.at("limits")));
        Self { resources, requests, limits, limits_field: "limits" }
    }

    fn of_pod(spec: Field<'a>) -> Self {
        let whole = Self::of(spec.at("resources"));
        let total = |list, own: &Amounts<'a>| {
            let is_counted =
                |name: &str| matches!(name, "cpu" | "memory") && spec.enabled(Gate::PodLevelResources);
            let own = own.iter().filter(|(name, _)| is_counted(name)).map(|(name, amount)| (*name, *amount));
            peak(spec, &[list]).into_iter().chain(own).collect()
        };
        Self { requests: total("requests", &whole.requests), limits: total("limits", &whole.limits), ..whole }
    }

    fn check(&self, range: &Value, limit: &Value) {
        self.check_bounds(range, limit);
        for (name, text, most) in bounds(limit, "maxLimitRequestRatio") {
            let wanted = format!("a limit of at most {text} times the request");
            match (self.requests.get(name), self.limits.get(name)) {
                (None | Some(0), _) => self.refuse("requests", name, Code::Required, &wanted, range, limit),
                (_, None | Some(0)) => self.refuse("limits", name, Code::Required, &wanted, range, limit),
                (Some(request), Some(own)) if own.saturating_mul(1000) > most.saturating_mul(*request) => {
                    self.refuse("limits", name, Code::OutOfRange, &wanted, range, limit)
                }
                _ => {}
            }
        }
    }

    /// A lower bound needs a request, and an upper one a limit.
    fn check_bounds(&self, range: &Value, limit: &Value) {
        let (requests, limits) = (("requests", &self.requests), (self.limits_field, &self.limits));
        for (key, words, sides) in
            [("min", "at least", [requests, limits]), ("max", "at most", [limits, requests])]
        {
            for (name, text, bound) in bounds(limit, key) {
                let is_past = |amount: &i128| if key == "min" { *amount < bound } else { *amount > bound };
                let [(needed, amounts), _] = sides;
                let fault = match amounts.contains_key(name) {
                    true => sides
                        .iter()
                        .find(|(_, it)| it.get(name).is_some_and(is_past))
                        .map(|it| (it.0, Code::OutOfRange)),
                    false => Some((needed, Code::Required)),
                };
                if let Some((side, code)) = fault {
                    self.refuse(side, name, code, &format!("{words} {text}"), range, limit);
                }
            }
        }
    }

    fn refuse(&self, side: &'static str, name: &str, code: Code, wanted: &str, range: &Value, limit: &Value) {
        let (range, subject) = (quote(range.name()), limit.key("type").text());
        let lack =
            if code == Code::Required { format!(", but it is missing from `{side}`") } else { String::new() };
        let message =
            format!("for {}, the LimitRange {range} requires {wanted} in each {subject}{lack}", quote(name));
        self.resources.at(side).key(name).fail(code, message);
    }
}

/// Each resource, and its bound as it is shown and in thousandths.
fn bounds<'a>(limit: &'a Value, key: &str) -> impl Iterator<Item = (&'a str, String, i128)> + use<'a> {
    limit.key(key).entries().filter_map(|(name, bound)| {
        Some((name.as_str(), quote(bound.text()), in_thousandths(Quantity::from_value(bound)?)?))
    })
}
