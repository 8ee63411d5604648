//! LimitRanges. As `ValidateLimitRange`.

use super::resource_name::{self, RESOURCE};
use crate::diagnostic::Code;
use crate::format::QUALIFIED_NAME;
use crate::object::Quantity;
use crate::server::field::Field;
use crate::server::rules::pod::resources::{OF_CONTAINERS, amount_in, in_thousandths};

/// No amount may be above that of a later map.
const ASCENDING: [&str; 4] = ["min", "defaultRequest", "default", "max"];
const RATIO: &str = "maxLimitRequestRatio";

pub(super) fn check(range: Field) {
    let limits = range.at("spec.limits");
    limits.unique_by("type");
    limits.items().for_each(limit);
}

fn limit(limit: Field) {
    let type_name = limit.at("type").required();
    match type_name.text().contains('/') {
        true => type_name.format(QUALIFIED_NAME),
        false => type_name.one_of(&["Container", "Pod", "PersistentVolumeClaim"]),
    };
    let names = if matches!(type_name.text(), "Container" | "Pod") { OF_CONTAINERS } else { RESOURCE };
    for map in ASCENDING.into_iter().chain([RATIO]) {
        limit.at(map).entries().for_each(|(name, amount)| amount.key_format(name, names));
    }
    let has_storage = |map| limit.at(map).value.get("storage").is_some();
    match type_name.text() {
        "Pod" => {
            for map in ["default", "defaultRequest"] {
                limit.at(map).filled().forbidden("when `type` is `Pod`");
            }
        }
        "PersistentVolumeClaim" if !has_storage("min") && !has_storage("max") => {
            limit.fail(Code::Required, "`min.storage` or `max.storage` is required here");
        }
        _ => {}
    }
    order(limit);
    limit.at(RATIO).entries().for_each(|(name, field)| ratio(limit, name, field));
    limit.at("defaultRequest").entries().for_each(|(name, field)| default_request(limit, name, field));
}

/// The server fills in a container's defaults from the other amounts, which keeps their order.
fn order(limit: Field) {
    for (rank, low_map) in ASCENDING.into_iter().enumerate() {
        for (name, low) in limit.at(low_map).entries() {
            let is_below = |high_map: &&'static str| {
                amount(limit, high_map, name).is_some_and(|high| Some(high) < amount(limit, low_map, name))
            };
            match ASCENDING.into_iter().skip(rank + 1).find(is_below) {
                // The server blames the default, and not the bound.
                Some(high_map) if low_map == "min" && high_map != "max" => {
                    limit.at(high_map).key(name).expected(Code::OutOfRange, "at least the amount in `min`");
                }
                Some(high_map) => {
                    low.expected(Code::OutOfRange, &format!("at most the amount in `{high_map}`"));
                }
                None => {}
            }
        }
    }
}

fn ratio(limit: Field, name: &str, field: Field) {
    let thousandths = |map| Some(in_thousandths(amount(limit, map, name)?)? as f64);
    let Some(ratio) = thousandths(RATIO).map(|ratio| ratio / 1000.0) else { return };
    if ratio < 1.0 {
        field.expected(Code::OutOfRange, "at least 1");
    } else if thousandths("max").zip(thousandths("min")).is_some_and(|(max, min)| ratio > max / min) {
        field.expected(Code::OutOfRange, "at most `max` divided by `min`");
    }
}

fn default_request(limit: Field, name: &str, field: Field) {
    let is_container = limit.at("type").text() == "Container";
    let source = if is_container && amount(limit, "default", name).is_none() { "max" } else { "default" };
    let is_less = amount(limit, "defaultRequest", name).zip(amount(limit, source, name));
    if is_less.is_some_and(|(request, default)| request < default) && !resource_name::can_overcommit(name) {
        let what = format!("the same amount as in `{source}`, since this resource cannot be overcommitted");
        field.expected(Code::InvalidValue, &what);
    }
}

fn amount(limit: Field, map: &'static str, name: &str) -> Option<Quantity> {
    amount_in(limit.at(map), name)
}
