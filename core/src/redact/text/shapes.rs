//! Credentials that can be told by their own form, under any name.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{Part, is_in_name, runs};
use crate::redact::Reason;
use crate::redact::literal::{is_no_secret, leading_reference, looks_random};

const PEM_BEGIN: &str = "-----BEGIN ";
const PEM_DASHES: &str = "-----";
/// The prefixes that GitHub, GitLab, Slack, Stripe, age, Vault, Google, npm and the makers of models give their keys.
const TOKEN_STARTS: &str = "ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- glrt- xoxb- xoxp- xapp- sk_live_ rk_live_ \
    AGE-SECRET-KEY-1 hvs. AIza npm_ hf_ sk-ant- sk-proj-";
const SHORTEST_TOKEN: usize = 24;
/// What follows is all that it takes to post.
const WEBHOOKS: [&str; 2] = ["hooks.slack.com/services/", "discord.com/api/webhooks/"];
const WEB_SCHEMES: [&str; 6] = ["http", "https", "oci", "docker", "git", "ssh"];
pub(super) const SHORTEST_BASE64: usize = 16;

pub(super) fn find(text: &str) -> Vec<Part> {
    let keys = private_keys(text).map(|range| Part { range, reason: Reason::PrivateKey });
    let passwords = url_passwords(text).chain(mysql_passwords(text));
    let passwords = passwords.map(|range| Part { range, reason: Reason::UrlPassword });
    keys.chain(passwords).chain(tokens(text).map(|range| Part { range, reason: Reason::Token })).collect()
}

fn starts<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> {
    // Most texts are short, and the test is quicker than setting up a search.
    text.contains(needle).then(|| text.match_indices(needle).map(|(at, _)| at)).into_iter().flatten()
}

/// A key that was cut off reaches to the end of its string.
fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    starts(text, PEM_BEGIN).filter_map(|start| {
        let block = text[start + PEM_BEGIN.len()..].split(PEM_BEGIN).next()?;
        let (label, body) = block.split_once(PEM_DASHES)?;
        let footer = format!("-----END {label}{PEM_DASHES}");
        let cut_off = || body.split(['"', '\'']).next().unwrap_or_default().trim_end().len();
        let length = body.find(&footer).map_or_else(cut_off, |end| end + footer.len());
        let end = start + PEM_BEGIN.len() + label.len() + PEM_DASHES.len() + length;
        (label.contains("PRIVATE KEY") && length > 0).then_some(start..end)
    })
}

fn url_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    starts(text, "://").filter_map(|at| {
        let start = at + "://".len();
        let rest = text[start..].split("://").next()?;
        let is_web = WEB_SCHEMES.iter().any(|scheme| text[..at].ends_with(scheme));
        let part = secret_of_user(&rest[..url_length(rest)], is_web)?;
        Some(start + part.start..start + part.end)
    })
}

fn url_length(rest: &str) -> usize {
    let mut at = 0;
    while let Some(next) = rest[at..].chars().next().filter(|c| !c.is_whitespace() && !"\"`".contains(*c)) {
        at += leading_reference(&rest[at..]).unwrap_or(next.len_utf8());
    }
    at
}

/// People leave `@`, `/` and `#` unescaped in passwords, so this takes more than a URL parser would.
/// Only the path of a web address has an `@` of its own, as in `host:8080/image@digest`.
fn secret_of_user(url: &str, is_web: bool) -> Option<Range<usize>> {
    let is_before_host = |at: &usize| {
        let after = &url[at + 1..];
        let end = after.find(['/', '?', ',', '@']).unwrap_or(after.len());
        match after.as_bytes().get(end) {
            Some(b'/') => is_web && after[..end].contains(['.', ':']),
            next => next != Some(&b'@'),
        }
    };
    let signs = || url.match_indices('@').map(|(at, _)| at);
    let first = signs().next()?;
    let query = url[first..].find('?').map_or(url.len(), |at| first + at);
    let user = &url
        [..signs().take_while(|at| *at < query).find(is_before_host).or_else(|| url[..query].rfind('@'))?];
    let (name, password) = user.split_once(':').unwrap_or((user, ""));
    if is_web && name.len() >= SHORTEST_TOKEN && name.bytes().all(is_in_name) && looks_random(name) {
        return Some(0..user.len());
    }
    let is_port =
        |port: &str| !port.is_empty() && (port.bytes().all(|it| it.is_ascii_digit()) || is_no_secret(port));
    let has_port = password
        .split_once(['/', '?'])
        .is_some_and(|(port, _)| is_port(port) && (is_web || password.contains('?')));
    (!has_port && !name.contains(['/', '?', '[']) && !is_no_secret(password))
        .then_some(name.len() + 1..user.len())
}

/// Go's MySQL driver takes `user:password@tcp(host)/database`.
fn mysql_passwords(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    starts(text, "@tcp(").filter_map(move |end| {
        let before = &text[std::mem::replace(&mut from, end)..end];
        let user = before.rsplit([' ', '\n', '"']).next()?.rsplit("://").next()?;
        let password = user.split_once(':')?.1;
        (!is_no_secret(password)).then_some(end - password.len()..end)
    })
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_token = |word: &str| {
        let is_jwt = word.starts_with("eyJ") && word.matches('.').count() >= 2;
        let tail = || TOKEN_STARTS.split(' ').find_map(|start| word.strip_prefix(start));
        is_jwt
            || tail()
                .is_some_and(|tail| tail.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()))
    };
    let words = runs(text, is_in_name)
        .filter(move |word| word.len() >= SHORTEST_TOKEN && is_token(&text[word.clone()]));
    let hooks = WEBHOOKS.into_iter().flat_map(move |host| {
        starts(text, host).map(move |at| {
            let start = at + host.len();
            let path = text[start..].split(host).next().unwrap_or_default();
            start..start + path.bytes().take_while(|byte| is_in_name(*byte) || *byte == b'/').count()
        })
    });
    words.chain(hooks)
}

/// The parts that are text in base64, with that text.
pub(super) fn base64_runs(text: &str) -> impl Iterator<Item = (Range<usize>, String)> {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/';
    let is_wrapped =
        text.contains('\n') && text.bytes().all(|byte| is_digit(byte) || b"=\r\n".contains(&byte));
    let long = runs(text, is_digit)
        .chain(is_wrapped.then_some(0..text.len()))
        .filter(|run| run.len() >= SHORTEST_BASE64);
    long.filter_map(|run| {
        let padding = text[run.end..].bytes().take_while(|byte| *byte == b'=').count();
        Some((run.start..run.end + padding, from_base64(&text[run])?))
    })
}

/// `None` unless it gives text.
pub(in crate::redact) fn from_base64(encoded: &str) -> Option<String> {
    let digits: Vec<_> = encoded.bytes().filter(|byte| !b"\r\n=".contains(byte)).collect();
    let text = String::from_utf8(STANDARD_NO_PAD.decode(digits).ok()?).ok()?;
    (!text.contains(|c: char| c.is_control() && !c.is_whitespace())).then_some(text)
}
