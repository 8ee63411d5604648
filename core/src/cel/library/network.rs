//! Functions on URLs, IP addresses and their ranges.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::rc::Rc;

use crate::cel::budget::Budget;
use crate::cel::value::{Failure, Outcome, Val};
use crate::gostd::url::{Url, parse_query};

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], _: &mut Budget) -> Outcome<'a> {
    let is_url = |text: &str| Url::parse_request(text, true).is_some();
    let lossy = |bytes: &[u8]| Val::text(String::from_utf8_lossy(bytes));
    Ok(match (name, arguments) {
        ("isURL", [Val::Text(text)]) => Val::Bool(is_url(text)),
        ("url", [Val::Text(text)]) => Val::Url(Rc::new(
            Url::parse(text, true)
                .filter(|_| is_url(text))
                .ok_or(Failure::Error("it parses a string that is not a URL"))?,
        )),
        ("getScheme", [Val::Url(url)]) => Val::text(&*url.scheme),
        ("getHost", [Val::Url(url)]) => lossy(&url.host),
        ("getHostname", [Val::Url(url)]) => lossy(url.hostname_and_port().0),
        ("getPort", [Val::Url(url)]) => lossy(url.hostname_and_port().1),
        ("getEscapedPath", [Val::Url(url)]) => Val::text(url.escaped_path()),
        ("getQuery", [Val::Url(url)]) => query(url),

        ("isIP", [Val::Text(text)]) => Val::Bool(ip(text).is_ok()),
        ("ip", [Val::Text(text)]) => Val::Ip(ip(text)?),
        ("ip.isCanonical", [Val::Text(text)]) => Val::Bool(ip(text)?.to_string() == **text),
        ("family", [Val::Ip(address)]) => Val::Int(if address.is_ipv4() { 4 } else { 6 }),
        (_, [Val::Ip(address)]) => Val::Bool(is_of_class(*address, name).ok_or(Failure::Mismatch)?),

        ("isCIDR", [Val::Text(text)]) => Val::Bool(cidr(text).is_ok()),
        ("cidr", [Val::Text(text)]) => cidr(text).map(|(address, bits)| Val::Cidr(address, bits))?,
        ("ip", &[Val::Cidr(address, _)]) => Val::Ip(address),
        ("masked", &[Val::Cidr(address, bits)]) => Val::Cidr(masked(address, bits), bits),
        ("prefixLength", &[Val::Cidr(_, bits)]) => Val::Int(bits.into()),
        (_, [Val::Cidr(outer, bits), inner]) => {
            let (inner, inner_bits) = match (name, inner) {
                ("containsIP", Val::Ip(address)) => (*address, u8::MAX),
                ("containsIP", Val::Text(text)) => (ip(text)?, u8::MAX),
                ("containsCIDR", Val::Cidr(address, bits)) => (*address, *bits),
                ("containsCIDR", Val::Text(text)) => cidr(text)?,
                _ => return Err(Failure::Mismatch),
            };
            Val::Bool(inner_bits >= *bits && masked(inner, *bits) == masked(*outer, *bits))
        }
        _ => return Err(Failure::Mismatch),
    })
}

fn query<'a>(url: &Url) -> Val<'a> {
    let mut values = BTreeMap::<_, Vec<_>>::new();
    let pairs = parse_query(url.query.as_deref().unwrap_or_default());
    pairs.for_each(|(key, value)| values.entry(key).or_default().push(Val::text(value)));
    Val::Map(values.into_iter().map(|(key, values)| (Val::text(key), Val::list(values))).collect())
}

/// With no leading zero, no zone and no IPv4 address inside an IPv6 one.
fn ip(text: &str) -> Result<IpAddr, Failure> {
    let address = text.parse::<IpAddr>().ok().filter(|address| address.to_canonical() == *address);
    address.ok_or(Failure::Error("it parses a string that is not an IP address"))
}

fn cidr(text: &str) -> Result<(IpAddr, u8), Failure> {
    let read = || {
        let (address, length) = text.split_once('/')?;
        let (address, bits) = (ip(address).ok()?, length.parse::<u8>().ok()?);
        (bits.to_string() == length && bits <= if address.is_ipv4() { 32 } else { 128 })
            .then_some((address, bits))
    };
    read().ok_or(Failure::Error("it parses a string that is not a CIDR range"))
}

fn masked(address: IpAddr, bits: u8) -> IpAddr {
    match address {
        IpAddr::V4(address) => (address & Ipv4Addr::from(!u32::MAX.unbounded_shr(bits.into()))).into(),
        IpAddr::V6(address) => (address & Ipv6Addr::from(!u128::MAX.unbounded_shr(bits.into()))).into(),
    }
}

fn is_of_class(address: IpAddr, class: &str) -> Option<bool> {
    let is_link_local = match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    };
    Some(match (class, address) {
        ("isUnspecified", _) => address.is_unspecified(),
        ("isLoopback", _) => address.is_loopback(),
        ("isLinkLocalUnicast", _) => is_link_local,
        ("isLinkLocalMulticast", IpAddr::V4(address)) => address.octets().starts_with(&[224, 0, 0]),
        ("isLinkLocalMulticast", IpAddr::V6(address)) => address.segments()[0] & 0xff0f == 0xff02,
        ("isGlobalUnicast", _) => {
            let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
            !is_special && !is_link_local && address != Ipv4Addr::BROADCAST
        }
        _ => return None,
    })
}
