//! DeviceClasses, ResourceClaims and their templates.
//! As `ValidateDeviceClass`, `ValidateResourceClaim` and `ValidateResourceClaimTemplate`.

use std::collections::HashSet;

use crate::cel::{Environment, Type};
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN, Format, LABEL_VALUE, QUALIFIED_NAME, is_c_identifier};
use crate::server::Gate;
use crate::server::checks::unique;
use crate::server::field::Field;
use crate::server::metadata;
use crate::server::rules::admission::expression;
use crate::server::rules::storage::DRIVER_NAME;

const MOST_ITEMS: usize = 32;
const MOST_ALTERNATIVES: usize = 8;
/// Of an expression, or of a driver's parameters.
const MOST_BYTES: usize = 10 << 10;
/// As `CELSelectorExpressionMaxCost`.
const MOST_COST: u64 = 1_000_000;

/// The fields of a request that the server drops while their gate is off.
const GATED_FIELDS: [(Gate, &str); 2] =
    [(Gate::DRAConsumableCapacity, "capacity"), (Gate::DRADerivedAttributes, "derivedAttributes")];

const ATTRIBUTE: Format = Format {
    name: "an attribute with its domain, such as `example.com/model`",
    rule: "write a DNS name of at most 63 characters, a `/`, and at most 32 letters, digits and `_` with no digit first",
    accepts: |text| match text.split('/').collect::<Vec<_>>()[..] {
        [domain, name] => (DRIVER_NAME.accepts)(domain) && name.len() <= 32 && is_c_identifier(name),
        [_] => false,
        // The server lets any text with more slashes through.
        _ => true,
    },
};

const EXTENDED_RESOURCE: Format = Format {
    name: "the name of an extended resource, such as `example.com/gpu`",
    rule: "write a domain other than `kubernetes.io`, a `/` and a name",
    accepts: |text| {
        text.contains('/')
            && !text.contains("kubernetes.io/")
            && !text.starts_with("requests.")
            && (QUALIFIED_NAME.accepts)(&format!("requests.{text}"))
    },
};

pub(super) fn class(class: Field) {
    selectors(class.at("spec.selectors"));
    class.at("spec.config").max_len(MOST_ITEMS).items().for_each(configuration);
    if class.enabled(Gate::DRAExtendedResource) {
        class.at("spec.extendedResourceName").format(EXTENDED_RESOURCE);
    }
}

pub(super) fn claim(claim: Field) {
    unchanged(claim.at("spec"));
    devices(claim.at("spec.devices"));
}

pub(super) fn claim_template(template: Field) {
    unchanged(template.at("spec"));
    devices(template.at("spec.spec.devices"));
    for (name, field) in template.at("spec.metadata").entries() {
        match name {
            "labels" => metadata::labels(field),
            "annotations" => metadata::annotations(field),
            _ if field.is_zero() && !field.value.is_array() => {}
            _ => field.forbidden("in a template, which takes only `labels` and `annotations`"),
        }
    }
}

fn unchanged(spec: Field) {
    let dropped = GATED_FIELDS.into_iter().filter(|(gate, _)| !spec.enabled(*gate));
    let dropped: Vec<_> =
        dropped.flat_map(|(_, name)| [("ExactDeviceRequest", name), ("DeviceSubRequest", name)]).collect();
    if spec.changed_except(&dropped) {
        spec.refuse_change();
    }
}

fn devices(devices: Field) {
    // Earlier versions have other fields, and are switched off by default.
    if devices.root().at("apiVersion").text() != "resource.k8s.io/v1" {
        return;
    }
    let requests = devices.at("requests");
    requests.max_len(MOST_ITEMS).unique_by("name");
    requests.items().for_each(request);

    let names = request_names(requests);
    for constraint in devices.at("constraints").max_len(MOST_ITEMS).items() {
        references(constraint.at("requests"), &names);
        let is_distinct =
            !constraint.at("matchAttribute").is_set() && constraint.at("distinctAttribute").is_set();
        constraint
            .at(if is_distinct { "distinctAttribute" } else { "matchAttribute" })
            .required()
            .format(ATTRIBUTE);
    }
    for config in devices.at("config").max_len(MOST_ITEMS).items() {
        references(config.at("requests"), &names);
        configuration(config);
    }
}

fn request(request: Field) {
    request.at("name").required().format(DNS_LABEL);
    let (exactly, alternatives) = (request.at("exactly"), request.at("firstAvailable").filled());
    if exactly.is_set() {
        alternatives.forbidden("together with `exactly`");
        return wish(exactly);
    }
    if !alternatives.is_set() {
        request.fail(Code::Required, "`exactly` or `firstAvailable` is required here");
    }
    alternatives.max_len(MOST_ALTERNATIVES).unique_by("name");
    for alternative in alternatives.items() {
        alternative.at("name").required().format(DNS_LABEL);
        wish(alternative);
    }
}

/// Which devices, and how many.
fn wish(wish: Field) {
    wish.at("deviceClassName").required().format(DNS_SUBDOMAIN);
    selectors(wish.at("selectors"));
    let count = wish.at("count").filled().at_least(1);
    if wish.at("allocationMode").filled().one_of(&["ExactCount", "All"]).text() == "All" {
        count.forbidden("when `allocationMode` is `All`");
    }
    wish.at("tolerations").items().for_each(toleration);
}

/// The server checks these even while device taints are switched off.
fn toleration(toleration: Field) {
    toleration.at("key").filled().format(QUALIFIED_NAME);
    toleration.at("effect").filled().one_of(&["NoSchedule", "NoExecute"]);
    match toleration.at("operator").filled().one_of(&["Equal", "Exists"]).text() {
        "Exists" => toleration.at("value").filled().forbidden("when `operator` is `Exists`"),
        _ => drop(toleration.at("value").format(LABEL_VALUE)),
    }
}

fn selectors(selectors: Field) {
    for selector in selectors.max_len(MOST_ITEMS).items() {
        let source = selector.at("cel.expression").required().max_len(MOST_BYTES);
        let mut environment = Environment::of_device_selector(source.cel_library());
        // An attribute may be a boolean.
        if (1..=MOST_BYTES).contains(&source.len())
            && let Some(compiled) = expression::compile(source, &mut environment, &[Type::Bool, Type::Dyn])
            && compiled.cost > MOST_COST
        {
            expression::too_costly(source, "this expression", compiled.cost, MOST_COST, "nest fewer loops");
        }
    }
}

fn configuration(configuration: Field) {
    let opaque = configuration.at("opaque").required();
    if !opaque.is_set() {
        return;
    }
    opaque.at("driver").required().format(DRIVER_NAME);
    let parameters = opaque.at("parameters").required();
    if parameters.is_set() && !parameters.value.is_object() {
        parameters.expected(Code::InvalidValue, "a map");
    } else if parameters.value.to_string().len() > MOST_BYTES {
        parameters.fail(Code::TooLong, format!("expected at most {MOST_BYTES} bytes of JSON"));
    }
}

/// Each `REQUEST` and `REQUEST/ALTERNATIVE`, as a pair.
type Names<'a> = HashSet<(&'a str, Option<&'a str>)>;

fn request_names(requests: Field) -> Names {
    let names = requests.items().flat_map(|request| {
        let alternatives = request.at("firstAvailable").items().map(|it| Some(it.at("name").text()));
        alternatives.chain([None]).map(move |alternative| (request.at("name").text(), alternative))
    });
    names.collect()
}

fn references<'a>(references: Field<'a>, names: &Names<'a>) {
    unique(references.max_len(MOST_ITEMS).items());
    for reference in references.items() {
        let text = reference.text();
        let name = text.split_once('/').map_or((text, None), |(request, rest)| (request, Some(rest)));
        if !names.contains(&name) {
            reference.expected(Code::UnresolvedName, "the name of a request, or `REQUEST/ALTERNATIVE`");
        }
    }
}
