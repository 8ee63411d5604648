//! URLs as Go reads them, which is not as browsers do.

use std::net::Ipv6Addr;

use super::split_while;

#[derive(Clone, Default, PartialEq)]
pub(in crate::validate) struct Url {
    pub(in crate::validate) scheme: String,
    user: Option<String>,
    /// With the port.
    pub(in crate::validate) host: String,
    /// What follows a scheme with no `/` after it.
    opaque: String,
    path: String,
    query: Option<String>,
    fragment: String,
}

impl Url {
    /// An absolute URL or an absolute path, as a request has it: `#` means nothing there.
    pub(in crate::validate) fn is_valid(text: &str) -> bool {
        Self::read(text, true).is_some()
    }

    pub(in crate::validate) fn parse(text: &str) -> Option<Self> {
        let (rest, fragment) = Self::is_valid(text).then(|| text.split_once('#').unwrap_or((text, "")))?;
        Some(Self { fragment: unescaped_text(fragment)?, ..Self::read(rest, false)? })
    }

    /// Roughly, in bytes.
    pub(in crate::validate) fn len(&self) -> usize {
        let parts = [&self.scheme, &self.host, &self.opaque, &self.path, &self.fragment];
        parts.into_iter().chain(&self.user).chain(&self.query).map(String::len).sum()
    }

    pub(in crate::validate) fn hostname_and_port(&self) -> (&str, &str) {
        let split = self.host.rsplit_once(':').filter(|(_, port)| is_port(port));
        let (name, port) = split.unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }

    pub(in crate::validate) fn escaped_path(&self) -> String {
        if self.path.bytes().all(|byte| is_plain(byte, b"$&+,/:;=@!'()*[]%")) {
            return self.path.clone();
        }
        let escaped = |byte| match is_plain(byte, b"$&+,/:;=@") {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
        unescaped(&self.path).into_iter().flatten().map(escaped).collect()
    }

    /// Malformed pairs are left out.
    pub(in crate::validate) fn query(&self) -> impl Iterator<Item = (String, String)> {
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        pairs.filter(|pair| !pair.is_empty() && !pair.contains(';')).filter_map(|pair| {
            let pair = pair.replace('+', " ");
            let (key, value) = pair.split_once('=').unwrap_or((&pair, ""));
            unescaped_text(key).zip(unescaped_text(value))
        })
    }

    fn read(text: &str, is_request: bool) -> Option<Self> {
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
            return (!scheme.is_empty()).then(|| Self { opaque: rest.to_owned(), ..url });
        }
        let can_have_host = !scheme.is_empty() || !(is_request || rest.starts_with("///"));
        if let Some(after) = rest.strip_prefix("//").filter(|_| can_have_host) {
            let mut host;
            (host, rest) = split_while(after, |c| c != '/');
            if let Some((user, after)) = host.rsplit_once('@') {
                let is_user = user.bytes().all(|byte| is_plain(byte, b":!$&'()*+,;=%@"));
                (url.user, host) = (Some(unescaped_text(user).filter(|_| is_user)?), after);
            }
            // Whatever stands before a bracket is dropped.
            host = &host[host.rfind('[').unwrap_or(0)..];
            url.host = unescaped_text(host).filter(|_| is_host(host))?;
        }
        unescaped(rest).map(|_| Self { path: rest.to_owned(), ..url })
    }
}

fn is_host(host: &str) -> bool {
    let is_allowed = |byte: u8| !byte.is_ascii() || is_plain(byte, b"!$&'()*+,;=:[]<>\"%");
    let has_form = match host.strip_prefix('[') {
        Some(inner) => inner.rsplit_once(']').is_some_and(|(address, port)| {
            let (address, zone) = address.split_once("%25").unwrap_or((address, "none"));
            let has_port = port.is_empty() || port.strip_prefix(':').is_some_and(is_port);
            has_port && !zone.is_empty() && address.parse::<Ipv6Addr>().is_ok()
        }),
        None => {
            // Only `%` itself and bytes beyond ASCII may be escaped.
            let may_be_escaped =
                |code: &str| code.starts_with("25") || !code.starts_with(|c| ('0'..'8').contains(&c));
            host.split('%').skip(1).all(may_be_escaped)
                && host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))
        }
    };
    has_form && host.bytes().all(is_allowed)
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_plain(byte: u8, further: &[u8]) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || further.contains(&byte)
}

fn unescaped(text: &str) -> Option<Vec<u8>> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (code, rest) = part.split_at_checked(2).filter(|_| !part.starts_with('+'))?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    Some(bytes)
}

fn unescaped_text(text: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&unescaped(text)?).into_owned())
}
