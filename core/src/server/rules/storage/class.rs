//! StorageClasses, VolumeAttributesClasses and the capacity of a class.
//! As `ValidateStorageClass`, `ValidateVolumeAttributesClass` and `ValidateCSIStorageCapacity`.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::diagnostic::Code;
use crate::format::{DNS_SUBDOMAIN, Format, QUALIFIED_NAME, is_qualified_name};
use crate::object::Quantity;
use crate::server::checks::unique;
use crate::server::field::Field;
use crate::server::selector;

const MOST_PARAMETERS: usize = 512;
const MOST_PARAMETER_BYTES: usize = 256 << 10;

const PROVISIONER: Format =
    Format { accepts: |text| is_qualified_name(&text.to_lowercase()), ..QUALIFIED_NAME };

pub(super) fn storage_class(class: Field) {
    class.at("provisioner").required().format(PROVISIONER);
    parameters(class.at("parameters"));
    class.at("reclaimPolicy").filled().one_of(&["Delete", "Retain"]);
    class.at("volumeBindingMode").one_of(&["Immediate", "WaitForFirstConsumer"]);
    topologies(class.at("allowedTopologies"));
    for name in ["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"] {
        class.at(name).immutable();
    }
}

pub(super) fn attributes_class(class: Field) {
    class.at("driverName").required().format(PROVISIONER);
    let values = class.at("parameters");
    parameters(values);
    if values.is_zero() {
        values.missing();
    }

    class.at("driverName").immutable();
    values.immutable();
}

pub(super) fn capacity(capacity: Field) {
    let (topology, class, size) =
        (capacity.at("nodeTopology"), capacity.at("storageClassName"), capacity.at("capacity"));
    selector::check(topology);
    class.required().format(DNS_SUBDOMAIN);
    if size.quantity().is_some_and(|size| size < Quantity::default()) {
        size.expected(Code::OutOfRange, "at least 0");
    }
    topology.immutable();
    class.immutable();
}

fn parameters(parameters: Field) {
    let mut bytes = 0;
    for (key, value) in parameters.max_len(MOST_PARAMETERS).entries() {
        if key.is_empty() {
            value.fail_key(Code::InvalidValue, "a parameter's key must not be empty");
        }
        bytes += key.len() + value.len();
    }
    if bytes > MOST_PARAMETER_BYTES {
        let message = format!("expected at most {MOST_PARAMETER_BYTES} bytes of parameters, found {bytes}");
        parameters.fail(Code::TooLong, message);
    }
}

fn topologies(terms: Field) {
    let mut seen = HashSet::new();
    for term in terms.items() {
        let expressions = term.at("matchLabelExpressions").required();
        expressions.unique_by("key");
        let mut wanted = BTreeMap::new();
        for expression in expressions.items() {
            let key = expression.at("key").required().format(QUALIFIED_NAME);
            let values = expression.at("values").required();
            unique(values.items());
            if let Some(empty) = values.items().filter(|value| value.is_zero()).nth(1) {
                empty.fail(Code::DuplicateValue, "the empty string is used more than once");
            }
            wanted.insert(key.text(), values.items().map(Field::text).collect::<BTreeSet<_>>());
        }
        if expressions.is_set() && !seen.insert(wanted) {
            expressions.fail(Code::DuplicateValue, "an earlier term allows the same topology");
        }
    }
}
