//! The metrics by which an autoscaler scales. As `validateMetricSpec`.

use crate::diagnostic::Code;
use crate::format::{API_VERSION, DNS_LABEL, PATH_SEGMENT};
use crate::object::Quantity;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::pod;

/// A type, the field that describes it, and that field's rules.
type Source = (&'static str, &'static str, fn(Field));

const SOURCES: [Source; 5] = [
    ("ContainerResource", "containerResource", container_resource),
    ("External", "external", external),
    ("Object", "object", object),
    ("Pods", "pods", pods),
    ("Resource", "resource", resource),
];

pub(super) fn check(metric: Field) {
    let chosen = metric.at("type").required().one_of(&SOURCES.map(|source| source.0)).text();
    for (name, field, check) in SOURCES.into_iter().filter(|_| !chosen.is_empty()) {
        let source = metric.at(field);
        if name != chosen {
            source.forbidden(&format!("when `type` is `{chosen}`"));
        } else if source.required().is_set() {
            check(source);
            target(source.at("target"));
        }
    }
}

pub(super) fn reference(reference: Field) {
    reference.at("kind").required().format(PATH_SEGMENT);
    reference.at("name").required().format(PATH_SEGMENT);
}

fn target(target: Field) {
    target.at("type").required().one_of(&["AverageValue", "Utilization", "Value"]);
    target.at("averageUtilization").at_least(1);
    for amount in [target.at("value"), target.at("averageValue")] {
        if amount.quantity().is_some_and(|amount| amount <= Quantity::default()) {
            amount.expected(Code::OutOfRange, "more than zero");
        }
    }
}

fn resource(source: Field) {
    source.at("name").required();
    one_amount(source.at("target"), "averageUtilization", "averageValue");
}

fn container_resource(source: Field) {
    resource(source);
    source.at("name").filled().format(pod::OF_CONTAINERS);
    source.at("container").required().format(DNS_LABEL);
}

fn pods(source: Field) {
    source.at("metric.name").required().format(PATH_SEGMENT);
    source.at("target.averageValue").required();
}

fn external(source: Field) {
    source.at("metric.name").required().format(PATH_SEGMENT);
    one_amount(source.at("target"), "averageValue", "value");
}

fn object(source: Field) {
    source.at("metric.name").required().format(PATH_SEGMENT);
    reference(source.at("describedObject"));
    let api_version = source.at("describedObject.apiVersion");
    let is_checked = source.enabled(Gate::AutoscalerApiVersionChecked);
    if is_checked && api_version.old().is_none_or(|old| (API_VERSION.accepts)(old.text())) {
        api_version.format(API_VERSION);
    }
    if !source.at("target.value").is_set() {
        needs_either(source.at("target.averageValue"), "value");
    }
}

fn one_amount(target: Field, usual: &'static str, other: &'static str) {
    if target.at_most_one_of(&[usual, other]).is_none() {
        needs_either(target.at(usual), other);
    }
}

fn needs_either(field: Field, other: &str) {
    if !field.is_set() {
        field.fail(Code::Required, format!("this field or `{other}` is required"));
    }
}
