//! IP addresses and ranges, and the two kinds that stand for them.
//! As `ValidateEndpointIP`, `ValidateServiceCIDR` and `ValidateIPAddress`.

use std::net::{IpAddr, Ipv6Addr};

use super::strict;
use crate::diagnostic::Code;
use crate::format::{CIDR, DNS_SUBDOMAIN, Format, IP_ADDRESS, PATH_SEGMENT, parse_cidr, parse_ip};
use crate::server::field::Field;

pub(super) const CANONICAL_IP: Format = Format {
    name: "an IP address in its shortest form",
    rule: "write it like `10.0.0.1` or `2001:db8::1`, in lowercase and with no leading zeros",
    accepts: |text| parse_ip(text).is_some_and(|address| address.to_string() == text),
};

const CANONICAL_CIDR: Format = Format {
    name: "a range of IP addresses in its shortest form",
    rule: "write it like `10.0.0.0/8` or `2001:db8::/64`, in lowercase, with no leading zeros and no bits \
           set beyond the prefix",
    accepts: |text| {
        Range::parse(text).is_some_and(|range| format!("{}/{}", range.first(), range.length) == text)
    },
};

const REACHABLE_IP: Format = Format {
    name: "an address that other machines can reach",
    rule: "it must not be all zeros, a loopback address or a link-local one",
    accepts: |text| parse_ip(text).is_none_or(|address| !is_local(address)),
};

/// A range of addresses, with IPv4 mapped into IPv6.
#[derive(Clone, Copy)]
pub(super) struct Range {
    bits: u128,
    mask: u128,
    /// The length of the prefix as it is written.
    length: u8,
}

impl Range {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (address, length) = parse_cidr(text)?;
        let width: u8 = if text.contains(':') { 128 } else { 32 };
        let mask = u128::MAX.checked_shl(width.saturating_sub(length).into()).unwrap_or(0);
        let address = match address {
            IpAddr::V4(address) => address.to_ipv6_mapped(),
            IpAddr::V6(address) => address,
        };
        Some(Self { bits: address.to_bits() & mask, mask, length })
    }

    pub(super) fn is_smaller_part_of(self, whole: Self) -> bool {
        self.first().is_ipv4() == whole.first().is_ipv4()
            && self.bits & whole.mask == whole.bits
            && self.length > whole.length
    }

    fn first(self) -> IpAddr {
        Ipv6Addr::from_bits(self.bits).to_canonical()
    }
}

/// An address to which traffic is sent.
pub(super) fn reachable(address: Field) -> Field {
    strict::unless_stored(address.format(IP_ADDRESS), strict::IP).format(REACHABLE_IP)
}

/// `IPv4` or `IPv6`, as the API names them.
pub(super) fn family(address: &str) -> Option<&'static str> {
    parse_ip(address).map(|address| if address.is_ipv4() { "IPv4" } else { "IPv6" })
}

/// Refuses an address of the other family.
pub(super) fn in_family<'a>(address: Field<'a>, wanted: &str) -> Field<'a> {
    if family(address.text()).is_none_or(|family| family == wanted) {
        return address;
    }
    address.expected(Code::InvalidValue, &format!("an {wanted} address"));
    address.absent()
}

pub(super) fn service_cidr(object: Field) {
    let ranges = object.at("spec.cidrs").required().max_len(2);
    let is_ipv4 = |index| {
        let range = ranges.item(index).format(CIDR).format(CANONICAL_CIDR);
        Range::parse(range.text()).map(|range| range.first().is_ipv4())
    };
    if matches!((is_ipv4(0), is_ipv4(1)), (Some(first), Some(second)) if first == second) {
        ranges.item(1).fail(Code::InvalidValue, "of two ranges, one must be IPv4 and the other IPv6");
    }
    // A second range may be added.
    match ranges.old().map(Field::len) {
        Some(1) => ranges.item(0).immutable(),
        _ => ranges.immutable(),
    }
}

pub(super) fn ip_address(object: Field) {
    // For this kind the server adds nothing to `generateName`.
    for name in ["metadata.name", "metadata.generateName"] {
        object.at(name).filled().format(CANONICAL_IP);
    }
    let parent = object.at("spec.parentRef").required();
    if parent.is_set() {
        parent.at("group").filled().format(DNS_SUBDOMAIN);
        parent.at("resource").required().format(PATH_SEGMENT);
        parent.at("name").required().format(PATH_SEGMENT);
        parent.at("namespace").format(PATH_SEGMENT);
        parent.immutable();
    }
}

fn is_local(address: IpAddr) -> bool {
    let is_link_local = match address {
        IpAddr::V4(address) => matches!(address.octets(), [169, 254, ..] | [224, 0, 0, _]),
        IpAddr::V6(address) => address.is_unicast_link_local() || address.segments()[0] & 0xff0f == 0xff02,
    };
    is_link_local || address.is_unspecified() || address.is_loopback()
}
