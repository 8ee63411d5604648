//! Requests and limits. As `validateResourceRequirements`.

use super::claims;
use super::scope::{Scope, unless_kept};
use crate::diagnostic::Code;
use crate::format::{Format, is_qualified_name};
use crate::object::Quantity;
use crate::server::Gate;
use crate::server::field::Field;

pub(in crate::server::rules) const OF_CONTAINERS: Format = Format {
    name: "a resource of containers",
    rule: "use `cpu`, `memory`, `ephemeral-storage`, `hugepages-` and a size, or a name with a domain",
    accepts: |name| match name {
        "cpu" | "memory" | "ephemeral-storage" => true,
        _ if !name.contains('/') => is_huge_pages(name) && is_qualified_name(name),
        _ => is_extended(name) || (is_native(name) && is_qualified_name(name)),
    },
};

pub(super) fn of_container(resources: Field, scope: &Scope) {
    check(resources, OF_CONTAINERS);
    huge_pages_are_not_alone(resources, &["limits", "requests"].map(|list| resources.at(list)));
    if resources.enabled(Gate::DynamicResourceAllocation) {
        claims::of_container(resources.at("claims"), scope);
    }
}

/// A ResourceRequirements' `limits`, or a Pod's `overhead`: names and amounts.
pub(in crate::server::rules) fn container_resource_list(list: Field) {
    list.entries().for_each(|(name, amount)| _ = entry(name, amount, OF_CONTAINERS));
    huge_pages_are_not_alone(list, &[list]);
}

pub(super) fn check(resources: Field, names: Format) {
    let limits = resources.at("limits");
    limits.entries().for_each(|(name, limit)| _ = entry(name, limit, names));
    for (name, request) in resources.at("requests").entries() {
        let Some(amount) = entry(name, request, names) else { continue };
        let is_exact = is_huge_pages(name) || !is_native(name);
        match amount_in(limits, name) {
            None if is_exact => {
                limits.key(name).missing().help("this resource needs a limit that equals its request");
            }
            Some(limit) if is_exact && amount != limit => {
                request.expected(Code::InvalidValue, "the same amount as the limit of this resource");
            }
            Some(limit) if amount > limit => {
                let limit = limits.key(name).shown().map(|limit| format!(" of {limit}")).unwrap_or_default();
                request.expected(Code::OutOfRange, &format!("no more than the limit{limit}"));
            }
            _ => {}
        }
    }
}

/// Gives the amount of a valid entry.
fn entry(name: &str, field: Field, names: Format) -> Option<Quantity> {
    if !(names.accepts)(name) {
        field.key_format(name, names);
        return None;
    }
    let amount = rounded(field.quantity()?);
    if amount < Quantity::default() {
        field.expected(Code::OutOfRange, "at least 0");
    } else if !is_native(name) && !is_whole(&amount) {
        field.expected(Code::InvalidValue, "a whole number");
    } else if is_huge_pages(name) && !fills_pages(name, &amount) && unless_kept(field).is_set() {
        field.expected(Code::InvalidValue, "a multiple of the page size with which the name ends");
    } else {
        return Some(amount);
    }
    None
}

pub(super) fn huge_pages_are_not_alone(resources: Field, lists: &[Field]) {
    let names = || lists.iter().filter_map(|list| list.value.as_object()).flat_map(|list| list.keys());
    if names().any(|name| is_huge_pages(name)) && !names().any(|name| is_compute(name)) {
        resources.fail(Code::Required, "huge pages need `cpu` or `memory` beside them");
    }
}

fn fills_pages(name: &str, amount: &Quantity) -> bool {
    let size = name.strip_prefix("hugepages-").and_then(Quantity::parse).map(rounded);
    let Some(size) = size.filter(|size| *size > Quantity::default() && is_whole(size)) else { return false };
    match (in_thousandths(amount.clone().round_up(0)), in_thousandths(size)) {
        (Some(amount), Some(size)) => amount.checked_rem(size) == Some(0),
        _ => true,
    }
}

/// The amount of one resource in a list, where a null is a zero.
pub(in crate::server::rules) fn amount_in(list: Field, name: &str) -> Option<Quantity> {
    match list.value.get(name)? {
        serde_json::Value::Null => Some(Quantity::default()),
        amount => Quantity::from_value(amount).map(rounded),
    }
}

/// `None` for an amount beyond all use.
pub(super) fn thousandths(amount: Field) -> Option<i128> {
    in_thousandths(amount.quantity()?)
}

pub(crate) fn in_thousandths(amount: Quantity) -> Option<i128> {
    let text = rounded(amount).to_string();
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let zeros = u32::try_from(exponent.parse::<i64>().ok()?.checked_add(3)?).ok()?;
    digits.parse::<i128>().ok()?.checked_mul(10_i128.checked_pow(zeros)?)
}

/// The server keeps resources in thousandths.
pub(in crate::server::rules) fn rounded(amount: Quantity) -> Quantity {
    amount.round_up(-3)
}

pub(in crate::server::rules) fn is_whole(amount: &Quantity) -> bool {
    amount.clone().round_up(0) == *amount
}

pub(super) fn is_compute(name: &str) -> bool {
    matches!(name, "cpu" | "memory")
}

pub(in crate::server::rules) fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

pub(in crate::server::rules) fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

/// A quota must be able to name it.
pub(in crate::server::rules) fn is_extended(name: &str) -> bool {
    !name.starts_with("requests.") && is_qualified_name(&format!("requests.{name}"))
}
