//! Refuses the addresses and ranges that programs read in different ways, in the fields that used to take them.
//! As `IsValidIPForLegacyField` and `IsValidCIDRForLegacyField`. What is no address at all is for the caller to report.

use std::net::IpAddr;

use serde_json::Value;

use crate::format::{Format, parse_cidr, parse_ip};
use crate::server::Gate;
use crate::server::field::Field;

pub(in crate::server::rules) const IP: Format = Format {
    name: "an IP address with only one reading",
    rule: "use no leading zeros, and write an IPv4 address without `::ffff:`",
    accepts: |text| parse_ip(text).is_none() || plain_ip(text).is_some(),
};

pub(in crate::server::rules) const RANGE: Format = Format {
    name: "a range of IP addresses with only one reading",
    rule: "use no leading zeros, set no bits beyond the prefix, and write an IPv4 range without `::ffff:`",
    accepts: |text| is_plain_range(text.trim()),
};

pub(super) const RANGES: Format = Format { accepts: |text| text.split(',').all(RANGE.accepts), ..RANGE };

pub(in crate::server::rules) fn check(field: Field, format: Format) -> Field {
    if field.enabled(Gate::StrictIPCIDRValidation) { field.format(format) } else { field }
}

/// As [`check`], but an update may keep what the old object has.
pub(in crate::server::rules) fn unless_stored(field: Field, format: Format) -> Field {
    let is_stored = || field.root().old().is_some_and(|old| holds(old.value, field.value));
    if (format.accepts)(field.text()) || is_stored() { field } else { check(field, format) }
}

fn holds(whole: &Value, part: &Value) -> bool {
    match whole {
        Value::Array(items) => items.iter().any(|item| holds(item, part)),
        Value::Object(fields) => fields.values().any(|field| holds(field, part)),
        _ => whole == part,
    }
}

fn plain_ip(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

fn is_plain_range(text: &str) -> bool {
    let Some(((_, length), (address, digits))) = parse_cidr(text).zip(text.split_once('/')) else {
        return true;
    };
    let from_top = plain_ip(address).map(|address| match address {
        IpAddr::V4(address) => u128::from(address.to_bits()) << 96,
        IpAddr::V6(address) => address.to_bits(),
    });
    digits == length.to_string()
        && from_top.is_some_and(|bits| bits.checked_shl(length.into()).unwrap_or(0) == 0)
}
