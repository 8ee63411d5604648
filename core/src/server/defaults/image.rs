//! The pull policy that follows from an image. As `ParseImageName`, whose failure counts as having a tag.

const LONGEST_NAME: usize = 255;
const LONGEST_DOMAINLESS_NAME: usize = LONGEST_NAME - "library/".len();

pub(in crate::server) fn pull_policy(image: &str) -> &'static str {
    let (tagged, digest) = image.split_once('@').map_or((image, None), |(name, digest)| (name, Some(digest)));
    let (name, is_latest) = match tagged.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')) {
        Some((name, tag)) => (name, tag == "latest"),
        // Digits alone are the id of an image, and no name.
        None => (tagged, digest.is_none() && !is_hex(image, 64)),
    };
    if is_latest && is_name(name) && digest.is_none_or(is_digest) { "Always" } else { "IfNotPresent" }
}

fn is_name(name: &str) -> bool {
    match name.split_once('/') {
        Some((first, path)) => {
            let is_domain =
                first.contains(|c: char| c == '.' || c == ':' || c.is_ascii_uppercase()) && is_host(first);
            (is_domain || is_component(first))
                && path.split('/').all(is_component)
                && (if is_domain { path } else { name }).len() <= LONGEST_NAME
        }
        None => is_component(name) && name.len() <= LONGEST_DOMAINLESS_NAME,
    }
}

/// With or without a port.
fn is_host(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |(host, _)| host);
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    match host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(address) => {
            !address.is_empty() && address.bytes().all(|it| it.is_ascii_hexdigit() || it == b':')
        }
        None => host.split('.').all(is_label),
    }
}

fn is_component(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_separator = |text: &str| matches!(text, "." | "_" | "__") || text.bytes().all(|byte| byte == b'-');
    text.starts_with(is_plain) && text.ends_with(is_plain) && text.split(is_plain).all(is_separator)
}

fn is_digest(digest: &str) -> bool {
    let lengths = [("sha256:", 64), ("sha384:", 96), ("sha512:", 128)];
    lengths.iter().any(|(prefix, length)| digest.strip_prefix(prefix).is_some_and(|it| is_hex(it, *length)))
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
