//! Sprig's functions for URLs.

use super::Function;
use super::call::{Call, string};
use crate::render::go::value::{Outcome, Val, fault};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("urlParse", "s", |call| parse(&call.str(0)).map_or_else(|| fault("the text is not a URL"), Ok)),
    Function("urlJoin", "m", join),
];

/// Writes as `%XX` all but letters, digits, `-_.~` and `kept`.
pub(super) fn escape(text: &[u8], kept: &str) -> String {
    let mut out = String::new();
    for &byte in text {
        if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) || kept.as_bytes().contains(&byte) {
            out.push(byte.into());
        } else {
            out += &format!("%{byte:02X}");
        }
    }
    out
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut parts = text.split('%');
    let mut out = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (code, rest) = part.split_at_checked(2).filter(|_| !part.starts_with('+'))?;
        out.push(u8::from_str_radix(code, 16).ok()?);
        out.extend(rest.bytes());
    }
    Some(out)
}

/// The name and the password, escaped in the standard way.
fn user_info(text: &str) -> Option<String> {
    let parts = text.splitn(2, ':').map(|part| Some(escape(&unescape(part)?, "$&+,;=")));
    Some(parts.collect::<Option<Vec<_>>>()?.join(":"))
}

fn parse(text: &str) -> Option<Val> {
    let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_scheme = |name: &str| {
        name.starts_with(|one: char| one.is_ascii_alphabetic())
            && name.chars().all(|one| one.is_ascii_alphanumeric() || "+-.".contains(one))
    };
    let (scheme, rest) = rest.split_once(':').filter(|(name, _)| is_scheme(name)).unwrap_or(("", rest));
    if text.contains(|one: char| one.is_ascii_control())
        || (scheme.is_empty() && rest.split('/').next()?.contains(':'))
    {
        return None;
    }
    let (opaque, rest) = if scheme.is_empty() || rest.starts_with('/') { ("", rest) } else { (rest, "") };
    let (authority, path) =
        match rest.strip_prefix("//").filter(|rest| !scheme.is_empty() || !rest.starts_with('/')) {
            Some(rest) => rest.split_at_checked(rest.find('/').unwrap_or(rest.len()))?,
            None => ("", rest),
        };
    let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (name, port) = host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, ""));
    if !port.bytes().all(|digit| digit.is_ascii_digit())
        || host.contains([' ', '\\', '^', '`', '{', '|', '}'])
    {
        return None;
    }
    let fields = [
        ("scheme", Val::str(scheme.to_ascii_lowercase())),
        ("host", Val::str(unescape(host)?)),
        ("hostname", Val::str(unescape(name.trim_matches(['[', ']']))?)),
        ("path", Val::str(unescape(path)?)),
        ("query", Val::str(query)),
        ("opaque", Val::str(opaque)),
        ("fragment", Val::str(unescape(fragment)?)),
        ("userinfo", Val::str(user_info(user)?)),
    ];
    Some(Val::map(fields.map(|(key, value)| (key.as_bytes().into(), value))))
}

fn join(call: &mut Call) -> Outcome {
    let mut part = |key: &str| match call.any(0).get(key) {
        None => Ok(String::new()),
        Some(Val::Str(text)) => {
            call.world.work(text.len() / 4).map(|()| String::from_utf8_lossy(&text).into_owned())
        }
        Some(other) => fault(format!("`{key}` must be a string, not {}", other.described())),
    };
    let marked = |before: &str, text: &str, after: &str| {
        if text.is_empty() { String::new() } else { [before, text, after].concat() }
    };
    let (scheme, host, mut rest) = (part("scheme")?, part("host")?, part("opaque")?);
    let Some(user) = user_info(&part("userinfo")?) else { return fault("`userinfo` has a bad `%` escape") };
    if rest.is_empty() {
        let path = escape(part("path")?.as_bytes(), "$&+,/:;=@");
        if !host.is_empty() || !user.is_empty() || (!scheme.is_empty() && !path.is_empty()) {
            rest = format!("//{}{}", marked("", &user, "@"), escape(host.as_bytes(), "!$&'()*+,;=:[]<>\""));
        }
        rest += &marked(if host.is_empty() || path.starts_with('/') { "" } else { "/" }, &path, "");
    }
    let fragment = escape(part("fragment")?.as_bytes(), "$&+,/:;=?@!()*");
    string(
        [marked("", &scheme, ":"), rest, marked("?", &part("query")?, ""), marked("#", &fragment, "")]
            .concat(),
    )
}
