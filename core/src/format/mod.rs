//! The forms of names and addresses that many kinds share.

pub(crate) mod openapi;

use std::net::{IpAddr, Ipv4Addr};

/// A form of text, for `Field::format`.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    /// Follows "expected".
    pub(crate) name: &'static str,
    /// The help, if the name does not say enough.
    pub(crate) rule: &'static str,
    pub(crate) accepts: fn(&str) -> bool,
}

pub(crate) const DNS_LABEL: Format = Format {
    name: "a DNS label",
    rule: "use at most 63 lowercase letters, digits and `-`, with a letter or digit at each end",
    accepts: is_dns_label,
};

pub(crate) const DNS_1035_LABEL: Format = Format {
    name: "a DNS label that starts with a letter",
    rule: "use at most 63 lowercase letters, digits and `-`, with a letter first and a letter or digit last",
    accepts: |text| is_dns_label(text) && text.starts_with(|c: char| c.is_ascii_lowercase()),
};

pub(crate) const DNS_SUBDOMAIN: Format = Format {
    name: "a DNS name",
    rule: "use at most 253 lowercase letters, digits, `-` and `.`, with a letter or digit at each end and beside each `.`",
    accepts: is_dns_subdomain,
};

/// The loosest form of an object's name.
pub(crate) const PATH_SEGMENT: Format = Format {
    name: "a name that can stand in a URL",
    rule: "it must not be `.` or `..`, nor contain `/` or `%`",
    accepts: |text| !matches!(text, "." | "..") && !text.contains(['/', '%']),
};

/// The loosest form of an object's `generateName`.
pub(crate) const PATH_SEGMENT_START: Format = Format {
    rule: "it must not contain `/` or `%`",
    accepts: |text| !text.contains(['/', '%']),
    ..PATH_SEGMENT
};

/// The form of a label's key.
pub(crate) const QUALIFIED_NAME: Format = Format {
    name: "a qualified name",
    rule: "use at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end; \
           a DNS name and one `/` may come before",
    accepts: is_qualified_name,
};

/// The form of a controller's name.
pub(crate) const DOMAIN_PATH: Format = Format {
    name: "a domain and a path, such as `example.com/controller`",
    rule: "",
    accepts: |text| {
        let fits_in_url = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte);
        text.split_once('/').is_some_and(|(domain, path)| {
            is_dns_subdomain(domain) && !path.is_empty() && path.bytes().all(fits_in_url)
        })
    },
};

pub(crate) const LABEL_VALUE: Format = Format {
    name: "a label value",
    rule: "use at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    accepts: |text| text.is_empty() || is_label_word(text),
};

pub(crate) const API_VERSION: Format = Format {
    name: "an API version such as `apps/v1`",
    rule: "",
    accepts: |text| text.matches('/').count() < 2,
};

pub(crate) const KIND_NAME: Format = Format {
    name: "the name of a kind",
    rule: "use at most 63 letters, digits and `-`, with a letter first and a letter or digit last",
    accepts: |text| (DNS_1035_LABEL.accepts)(&text.to_lowercase()),
};

pub(crate) const PORT_NAME: Format = Format {
    name: "a port name",
    rule: "use at most 15 lowercase letters, digits and single `-` between them, with at least one letter",
    accepts: |text| {
        text.len() <= 15
            && is_dns_word(text)
            && !text.contains("--")
            && text.contains(|c: char| c.is_ascii_lowercase())
    },
};

/// The form of the keys of ConfigMaps and Secrets.
pub(crate) const DATA_KEY: Format = Format {
    name: "a file name",
    rule: "use at most 253 letters, digits, `-`, `_` and `.`; it must not be `.` or start with `..`",
    accepts: |text| {
        (1..=253).contains(&text.len())
            && text.bytes().all(is_label_byte)
            && text != "."
            && !text.starts_with("..")
    },
};

pub(crate) const IP_ADDRESS: Format =
    Format { name: "an IP address", rule: "", accepts: |text| parse_ip(text).is_some() };

pub(crate) const CIDR: Format = Format {
    name: "a range of IP addresses",
    rule: "write it like `10.0.0.0/8` or `2001:db8::/64`",
    accepts: |text| parse_cidr(text).is_some(),
};

pub(crate) const PORT_NUMBERS: std::ops::RangeInclusive<i64> = 1..=65535;
pub(crate) const PROTOCOLS: &[&str] = &["SCTP", "TCP", "UDP"];

pub(crate) fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && is_dns_word(text)
}

/// Unlike DNS itself, the server does not limit the length of each part.
pub(crate) fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(is_dns_word)
}

pub(crate) fn is_c_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub(crate) fn is_qualified_name(text: &str) -> bool {
    match text.split_once('/') {
        Some((prefix, name)) => is_dns_subdomain(prefix) && is_label_word(name),
        None => is_label_word(text),
    }
}

/// As the server's older fields read an address: with leading zeros, and `::ffff:1.2.3.4` as IPv4.
pub(crate) fn parse_ip(text: &str) -> Option<IpAddr> {
    let Some((head, tail)) = text.rsplit_once(':') else { return parse_ipv4(text).map(IpAddr::V4) };
    let tail =
        if tail.contains('.') { parse_ipv4(tail)?.to_string() } else { without_zeros(tail).to_owned() };
    let head: Vec<_> = head.split(':').map(without_zeros).collect();
    Some(IpAddr::V6(format!("{}:{tail}", head.join(":")).parse().ok()?).to_canonical())
}

/// An address as [`parse_ip`] reads it, and the length of the prefix as it is written.
pub(crate) fn parse_cidr(text: &str) -> Option<(IpAddr, u8)> {
    let (address, length) = text.split_once('/')?;
    let length =
        parse_byte(length).filter(|length| *length <= if address.contains(':') { 128 } else { 32 })?;
    Some((parse_ip(address)?, length))
}

fn parse_ipv4(text: &str) -> Option<Ipv4Addr> {
    let bytes: [u8; 4] = text.split('.').map(parse_byte).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(bytes.into())
}

fn parse_byte(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| !digits.starts_with('+'))
}

fn without_zeros(group: &str) -> &str {
    match group.trim_start_matches('0') {
        "" if !group.is_empty() => "0",
        digits => digits,
    }
}

fn is_dns_word(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    has_alphanumeric_ends(text) && text.bytes().all(is_allowed)
}

fn is_label_word(text: &str) -> bool {
    text.len() <= 63 && has_alphanumeric_ends(text) && text.bytes().all(is_label_byte)
}

fn is_label_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.')
}

fn has_alphanumeric_ends(text: &str) -> bool {
    [text.bytes().next(), text.bytes().next_back()]
        .iter()
        .all(|end| end.is_some_and(|end| end.is_ascii_alphanumeric()))
}
