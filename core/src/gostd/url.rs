//! As Go's `net/url`, which does not read URLs as browsers do.

use std::net::Ipv6Addr;

use super::scan::split_while;

/// What each part may have unescaped, besides letters, digits and `-_.~`.
pub(crate) const IN_HOST: &str = "!$&'()*+,;=:[]<>\"";
pub(crate) const IN_PATH: &str = "$&+,/:;=@";

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Url {
    /// In lower case.
    pub(crate) scheme: String,
    /// As [`user_info`] gives it.
    pub(crate) user: Option<String>,
    /// Unescaped, and with the port.
    pub(crate) host: Vec<u8>,
    /// What follows a scheme with no `/` after it.
    pub(crate) opaque: String,
    /// As it is written.
    pub(crate) path: String,
    /// As it is written.
    pub(crate) query: Option<String>,
    /// Unescaped.
    pub(crate) fragment: Vec<u8>,
}

impl Url {
    /// As Go's `url.Parse`. With `checks_brackets` it is that of Go 1.24.8, which wants an IPv6 address in them.
    pub(crate) fn parse(text: &str, checks_brackets: bool) -> Option<Self> {
        let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
        Some(Self { fragment: unescape(fragment)?, ..Self::read(rest, false, checks_brackets)? })
    }

    /// As Go's `url.ParseRequestURI`: an absolute URL or an absolute path, in which `#` means nothing.
    pub(crate) fn parse_request(text: &str, checks_brackets: bool) -> Option<Self> {
        Self::read(text, true, checks_brackets)
    }

    pub(crate) fn has_scheme_and_host(&self) -> bool {
        !self.scheme.is_empty() && !self.host.is_empty()
    }

    /// Roughly, in bytes.
    pub(crate) fn len(&self) -> usize {
        let texts = [&self.scheme, &self.opaque, &self.path].into_iter().chain(&self.user).chain(&self.query);
        texts.map(String::len).sum::<usize>() + self.host.len() + self.fragment.len()
    }

    /// As Go's `URL.Hostname` and `URL.Port`.
    pub(crate) fn hostname_and_port(&self) -> (&[u8], &[u8]) {
        let mut parts = self.host.rsplitn(2, |byte| *byte == b':');
        let port = parts.next().filter(|port| port.iter().all(u8::is_ascii_digit));
        let (name, port) = parts.next().zip(port).unwrap_or((&self.host, &[]));
        (name.strip_prefix(b"[").and_then(|name| name.strip_suffix(b"]")).unwrap_or(name), port)
    }

    /// As Go's `URL.EscapedPath`.
    pub(crate) fn escaped_path(&self) -> String {
        if self.path.bytes().all(|byte| is_plain(byte, "$&+,/:;=@!'()*[]%")) {
            return self.path.clone();
        }
        escape(&unescape(&self.path).unwrap_or_default(), IN_PATH)
    }

    fn read(text: &str, is_request: bool, checks_brackets: bool) -> Option<Self> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return None;
        }
        let (word, after) = split_while(text, |c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
        let after_scheme =
            after.strip_prefix(':').filter(|_| word.starts_with(|c: char| c.is_ascii_alphabetic()));
        let (scheme, rest) = after_scheme.map_or(("", text), |rest| (word, rest));
        let (mut rest, query) =
            rest.split_once('?').map_or((rest, None), |(rest, query)| (rest, Some(query)));
        let mut url =
            Self { scheme: scheme.to_ascii_lowercase(), query: query.map(str::to_owned), ..Self::default() };
        if !rest.starts_with('/') && text != "*" {
            if !scheme.is_empty() {
                return Some(Self { opaque: rest.to_owned(), ..url });
            }
            // A colon in the first step would be that of a malformed scheme.
            if is_request || rest.split('/').next()?.contains(':') {
                return None;
            }
        }
        let can_have_host = !scheme.is_empty() || !(is_request || rest.starts_with("///"));
        if let Some(after) = rest.strip_prefix("//").filter(|_| can_have_host) {
            let mut host;
            (host, rest) = split_while(after, |c| c != '/');
            if let Some((user, after)) = host.rsplit_once('@') {
                let is_user = user.bytes().all(|byte| is_plain(byte, ":!$&'()*+,;=%@"));
                (url.user, host) = (Some(user_info(user).filter(|_| is_user)?), after);
            }
            url.host = parse_host(host, checks_brackets)?;
        }
        unescape(rest).map(|_| Self { path: rest.to_owned(), ..url })
    }
}

/// As Go's `url.ParseQuery`. Malformed pairs are left out.
pub(crate) fn parse_query(query: &str) -> impl Iterator<Item = (String, String)> {
    query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')).filter_map(|pair| {
        let pair = pair.replace('+', " ");
        let (key, value) = pair.split_once('=').unwrap_or((&pair, ""));
        unescape_text(key).zip(unescape_text(value))
    })
}

/// As Go's `Userinfo.String`: the name and any password, escaped in the standard way.
pub(crate) fn user_info(text: &str) -> Option<String> {
    let parts = text.splitn(2, ':').map(|part| Some(escape(&unescape(part)?, "$&+,;=")));
    Some(parts.collect::<Option<Vec<_>>>()?.join(":"))
}

/// Writes as `%XX` all but letters, digits, `-_.~` and `kept`.
pub(crate) fn escape(bytes: &[u8], kept: &str) -> String {
    let mut escaped = String::with_capacity(bytes.len());
    for &byte in bytes {
        if is_plain(byte, kept) { escaped.push(byte.into()) } else { escaped += &format!("%{byte:02X}") }
    }
    escaped
}

/// As Go's `url.PathUnescape`.
pub(crate) fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (code, rest) = part.split_at_checked(2).filter(|_| !part.starts_with('+'))?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    Some(bytes)
}

/// As [`unescape`], with U+FFFD for bytes that are not UTF-8.
pub(crate) fn unescape_text(text: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&unescape(text)?).into_owned())
}

fn parse_host(host: &str, checks_brackets: bool) -> Option<Vec<u8>> {
    let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    // The check drops whatever stands before a bracket.
    let host = host.get(host.rfind('[').filter(|_| checks_brackets).unwrap_or(0)..)?;
    let (name, zone, has_form) = match host.strip_prefix('[') {
        Some(inner) => {
            let (inside, port) = inner.rsplit_once(']')?;
            let (address, zone) = inside.split_once("%25").unwrap_or((inside, "none"));
            let has_address = !checks_brackets || (!zone.is_empty() && address.parse::<Ipv6Addr>().is_ok());
            (address, zone, has_address && (port.is_empty() || port.strip_prefix(':').is_some_and(is_port)))
        }
        None => (host, "", host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))),
    };
    let escapes_fit = |text: &str, fits: fn(u8) -> bool| {
        let mut bytes =
            text.split('%').skip(1).filter_map(|rest| u8::from_str_radix(rest.get(..2)?, 16).ok());
        bytes.all(|byte| byte == b'%' || fits(byte))
    };
    let is_valid = has_form
        && host.bytes().all(|byte| !byte.is_ascii() || byte == b'%' || is_plain(byte, IN_HOST))
        && escapes_fit(name, |byte| !byte.is_ascii())
        && escapes_fit(zone, |byte| byte == b' ' || is_plain(byte, IN_HOST));
    unescape(host).filter(|_| is_valid)
}

fn is_plain(byte: u8, kept: &str) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || kept.as_bytes().contains(&byte)
}
