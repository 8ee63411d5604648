//! Addresses in a form that programs read differently. As `GetWarningsForIP` and `GetWarningsForCIDR`.

use std::net::IpAddr;

use crate::format::{parse_cidr, parse_ip};
use crate::server::Gate;
use crate::server::field::Field;

/// In a field that older releases did not look at.
pub(super) fn address(field: Field) {
    if field.enabled(Gate::AddressFormWarned) {
        service_address(field);
    }
}

/// In a field that older releases did not look at.
pub(super) fn range(field: Field) {
    if field.enabled(Gate::AddressFormWarned) {
        service_range(field);
    }
}

pub(super) fn service_address(field: Field) {
    if parse_ip(field.text()).is_some_and(|address| !is_usual(field, field.text(), address)) {
        unusual(field);
    }
}

pub(super) fn service_range(field: Field) {
    let Some(((address, length), (start, written_length))) =
        parse_cidr(field.text()).zip(field.text().split_once('/'))
    else {
        // The rules allow spaces around a source range.
        if !field.enabled(Gate::AddressFormWarned) {
            unusual(field);
        }
        return;
    };
    let (bits, width) = match address {
        IpAddr::V4(address) if start.contains(':') => (address.to_ipv6_mapped().to_bits(), 128),
        IpAddr::V4(address) => (address.to_bits().into(), 32),
        IpAddr::V6(address) => (address.to_bits(), 128),
    };
    if bits != 0
        && bits.trailing_zeros() + u32::from(length) < width
        && field.enabled(Gate::AddressFormWarned)
    {
        field
            .warn(format!(
                "{} has bits set beyond its prefix, so it may mean a range or one address",
                field.named()
            ))
            .help("write the first address of the range, or end with `/32` or `/128`");
    } else if !is_usual(field, start, address) || written_length != length.to_string() {
        unusual(field);
    }
}

fn is_usual(field: Field, text: &str, address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) if text.contains(':') && !field.enabled(Gate::AddressFormWarned) => {
            address.to_ipv6_mapped().to_string() == text
        }
        _ => address.to_string() == text,
    }
}

fn unusual(field: Field) {
    field.warn(format!("{} is not the standard form of this address", field.named())).help(
        "write it like `10.0.0.1` or `2001:db8::1`: shortest, in lowercase, and IPv4 without `::ffff:`",
    );
}
