//! The headers that say who sends a request, and for whom.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::header::AUTHORIZATION;
use http::{HeaderMap, HeaderName, HeaderValue};
use kmanifest::Error;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::profile::{Section, misshapen};

/// The server undoes these escapes in the key of an extra field.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A token wins over the user's password.
pub(super) fn of_user(user: &Section, token: Option<&str>) -> Result<HeaderMap, Error> {
    let mut headers = impersonation(user)?;
    if let Some(token) = token {
        headers.insert(AUTHORIZATION, bearer(token)?);
    } else if let (Some(username), Some(password)) = (user.text("username")?, user.text("password")?) {
        headers.insert(AUTHORIZATION, value("password", &basic(format!("{username}:{password}")))?);
    }
    Ok(headers)
}

pub(super) fn bearer(token: &str) -> Result<HeaderValue, Error> {
    value("token", &format!("Bearer {}", token.trim()))
}

/// `login` is a name, a colon and a password.
pub(super) fn basic(login: impl AsRef<[u8]>) -> String {
    format!("Basic {}", STANDARD.encode(login))
}

/// As client-go's `impersonatingRoundTripper`.
fn impersonation(user: &Section) -> Result<HeaderMap, Error> {
    let mut headers = HeaderMap::new();
    let mut add = |field: &str, suffix: &str, text: &str| {
        let (name, value) = (HeaderName::try_from(format!("impersonate-{suffix}")), value(field, text)?);
        let added = name.ok().and_then(|name| headers.try_append(name, value).ok());
        added.map(drop).ok_or_else(|| misshapen(field, "small enough for HTTP headers"))
    };
    for (field, suffix) in [("as", "user"), ("as-uid", "uid")] {
        user.text(field)?.map_or(Ok(()), |text| add(field, suffix, text))?;
    }
    let groups: Option<Vec<String>> = user.get("as-groups", "a list of names")?;
    groups.iter().flatten().try_for_each(|group| add("as-groups", "group", group))?;
    let extra: Option<BTreeMap<String, Vec<String>>> = user.get("as-user-extra", "a mapping of lists")?;
    for (key, texts) in extra.iter().flatten() {
        let suffix = format!("extra-{}", utf8_percent_encode(key, ESCAPED));
        texts.iter().try_for_each(|text| add("as-user-extra", &suffix, text))?;
    }
    Ok(headers)
}

fn value(field: &str, text: &str) -> Result<HeaderValue, Error> {
    let mut value = HeaderValue::from_bytes(text.as_bytes())
        .map_err(|_| misshapen(field, "one line of printable text"))?;
    value.set_sensitive(true);
    Ok(value)
}
