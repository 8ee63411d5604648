//! Sprig's functions for URLs.

use super::Function;
use super::call::{Call, string};
use crate::gostd::url::{IN_HOST, IN_PATH, Url, escape, unescape, user_info};
use crate::render::go::value::{Outcome, Val, fail};

pub(super) const FUNCTIONS: &[Function] = &[
    Function("urlParse", "s", |call| parse(&call.str(0)).map_or_else(|| fail("the text is not a URL"), Ok)),
    Function("urlJoin", "m", join),
];

fn parse(text: &str) -> Option<Val> {
    let url = Url::parse(text, false)?;
    let fields = [
        ("scheme", Val::str(url.scheme.as_str())),
        ("host", Val::str(url.host.as_slice())),
        ("hostname", Val::str(url.hostname_and_port().0)),
        ("path", Val::str(unescape(&url.path)?)),
        ("query", Val::str(url.query.unwrap_or_default())),
        ("opaque", Val::str(url.opaque)),
        ("fragment", Val::str(url.fragment)),
        ("userinfo", Val::str(url.user.unwrap_or_default())),
    ];
    Some(Val::map(fields.map(|(key, value)| (key.as_bytes().into(), value))))
}

fn join(call: &mut Call) -> Outcome {
    let mut part = |key: &str| match call.any(0).get(key) {
        None => Ok(String::new()),
        Some(Val::Str(text)) => {
            call.runtime.work(text.len() / 4).map(|()| String::from_utf8_lossy(&text).into_owned())
        }
        Some(other) => fail(format!("`{key}` must be a string, not {}", other.described())),
    };
    let marked = |before: &str, text: &str, after: &str| {
        if text.is_empty() { String::new() } else { [before, text, after].concat() }
    };
    let (scheme, host, mut rest) = (part("scheme")?, part("host")?, part("opaque")?);
    let Some(user) = user_info(&part("userinfo")?) else { return fail("`userinfo` has a bad `%` escape") };
    if rest.is_empty() {
        let path = escape(part("path")?.as_bytes(), IN_PATH);
        if !host.is_empty() || !user.is_empty() || (!scheme.is_empty() && !path.is_empty()) {
            rest = format!("//{}{}", marked("", &user, "@"), escape(host.as_bytes(), IN_HOST));
        }
        rest += &marked(if host.is_empty() || path.starts_with('/') { "" } else { "/" }, &path, "");
    }
    let fragment = escape(part("fragment")?.as_bytes(), "$&+,/:;=?@!()*");
    string(
        [marked("", &scheme, ":"), rest, marked("?", &part("query")?, ""), marked("#", &fragment, "")]
            .concat(),
    )
}
