//! The downward API, by which a container reads fields and resources of its own pod.
//! As `validateObjectFieldSelector` and `validateContainerResourceFieldSelector`.

use super::resources::thousandths;
use crate::diagnostic::Code;
use crate::format::{QUALIFIED_NAME, is_qualified_name};
use crate::server::field::Field;

pub(super) const OF_VARIABLES: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

pub(super) const OF_FILES: &[&str] =
    &["metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"];

const RESOURCES: &[&str] = &[
    "limits.cpu",
    "limits.ephemeral-storage",
    "limits.memory",
    "requests.cpu",
    "requests.ephemeral-storage",
    "requests.memory",
];

pub(super) fn field(selector: Field, allowed: &[&str]) {
    let path = selector.at("fieldPath").required();
    if selector.at("apiVersion").filled().or_default().text() != "v1" {
        path.fail(Code::UnsupportedValue, "a field can be read only with the `apiVersion` `v1`");
        return;
    }
    let is_valid_key = match path.text().strip_suffix("']").and_then(|rest| rest.split_once("['")) {
        Some(("metadata.labels", key)) => is_qualified_name(key),
        Some(("metadata.annotations", key)) => is_qualified_name(&key.to_lowercase()),
        // The name that `spec.nodeName` once had.
        None if path.text() == "spec.host" && allowed.contains(&"spec.nodeName") => true,
        _ => {
            path.one_of(allowed);
            return;
        }
    };
    if !is_valid_key {
        path.expected(Code::InvalidValue, "a qualified name between the quotes").help(QUALIFIED_NAME.rule);
    }
}

pub(super) fn resource(selector: Field) {
    let resource = selector.at("resource").required();
    let is_pages =
        ["limits.hugepages-", "requests.hugepages-"].iter().any(|it| resource.text().starts_with(it));
    if is_pages || resource.one_of(RESOURCES).is_set() {
        divisor(selector.at("divisor"), !is_pages && resource.text().ends_with(".cpu"));
    }
}

/// The server goes by how it would write the amount, so `1000` passes as `1k`, but `1024` and `1e3` do not.
fn divisor(divisor: Field, is_cpu: bool) {
    let Some(amount) = thousandths(divisor).filter(|amount| *amount != 0) else { return };
    let text = divisor.text().trim();
    let base: i128 = if text.ends_with('i') { 1024 } else { 1000 };
    let is_unit = match is_cpu {
        true => matches!(amount, 1 | 1000),
        false => (0..=6).any(|power| amount == 1000 * base.pow(power)),
    };
    let (number, suffix) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let has_exponent = suffix.ends_with(|c: char| c.is_ascii_digit());
    // It keeps the spelling of a single one, such as `+1`.
    let is_odd = match number.trim_start_matches(['+', '0']).trim_end_matches('.') {
        "1" => number != "1" || has_exponent,
        _ => has_exponent && amount != 1000,
    };
    if !is_unit || is_odd {
        let units = if is_cpu { "`1` or `1m`" } else { "`1`, or one unit such as `1k` or `1Mi`" };
        divisor.expected(Code::UnsupportedValue, units);
    }
}
