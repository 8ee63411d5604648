//! URLs with a scheme and a host, accepted as Go accepts them.

use std::net::Ipv6Addr;

pub(in super::super) struct Url<'t> {
    pub(super) scheme: &'t str,
    pub(super) has_user: bool,
    pub(super) query: &'t str,
}

impl<'t> Url<'t> {
    /// A `#` has no meaning here, so cut off any fragment first. The server looks into brackets since 1.34.
    pub(in super::super) fn parse(text: &'t str, checks_brackets: bool) -> Option<Self> {
        let (scheme, rest) = text.split_once("://")?;
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (user, host) = authority.rsplit_once('@').unzip();
        let is_valid = !text.contains(|c: char| c.is_ascii_control())
            && scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
            && user.is_none_or(is_user)
            && is_host(host.unwrap_or(authority), checks_brackets)
            && escapes(path).all(|byte| byte.is_some());
        is_valid.then_some(Self { scheme, has_user: user.is_some(), query })
    }
}

fn is_user(user: &str) -> bool {
    user.chars().all(|c| c.is_ascii_alphanumeric() || "-._:~!$&'()*+,;=%@".contains(c))
        && escapes(user).all(|byte| byte.is_some())
}

/// With its port, if there is one.
fn is_host(host: &str, checks_brackets: bool) -> bool {
    let is_port = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let bracketed =
        if checks_brackets { host.rsplit_once('[').map(|parts| parts.1) } else { host.strip_prefix('[') };
    if let Some(bracketed) = bracketed {
        return bracketed.rsplit_once(']').is_some_and(|(address, rest)| {
            (!checks_brackets || is_ipv6(address))
                && (rest.is_empty() || rest.strip_prefix(':').is_some_and(is_port))
        });
    }
    !host.is_empty()
        && host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))
        && host
            .chars()
            .all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=:[]<>\"%".contains(c))
        && escapes(host).all(|byte| byte.is_some_and(|byte| byte == b'%' || !byte.is_ascii()))
}

/// With its zone, if there is one.
fn is_ipv6(text: &str) -> bool {
    let (address, zone) = text.split_once("%25").unzip();
    zone != Some("") && address.unwrap_or(text).parse::<Ipv6Addr>().is_ok()
}

/// The byte that each `%` stands for, or `None` where two hex digits do not follow.
fn escapes(text: &str) -> impl Iterator<Item = Option<u8>> {
    let byte = |digits: &str| u8::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    text.split('%').skip(1).map(move |rest| rest.get(..2).and_then(byte))
}
