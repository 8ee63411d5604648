//! Functions on semantic versions.

use std::rc::Rc;

use super::quantity::comparison;
use crate::cel::budget::Budget;
use crate::cel::value::{Failure, Outcome, Val};

/// The order of the fields is that of precedence, in which the build has no part.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::cel) struct Version {
    numbers: [u64; 3],
    is_release: bool,
    prerelease: Vec<Identifier>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], _: &mut Budget) -> Outcome<'a> {
    let read = |text: &str, options: &[Val]| match options {
        [] | [Val::Bool(false)] => Ok(Version::parse(text)),
        [Val::Bool(true)] => Ok(normalized(text).and_then(|text| Version::parse(&text))),
        _ => Err(Failure::Mismatch),
    };
    Ok(match (name, arguments) {
        ("isSemver", [Val::Text(text), options @ ..]) => Val::Bool(read(text, options)?.is_some()),
        ("semver", [Val::Text(text), options @ ..]) => Val::Version(Rc::new(
            read(text, options)?
                .ok_or(Failure::Error("it parses a string that is not a semantic version"))?,
        )),
        ("major", [Val::Version(version)]) => Val::Int(version.numbers[0] as i64),
        ("minor", [Val::Version(version)]) => Val::Int(version.numbers[1] as i64),
        ("patch", [Val::Version(version)]) => Val::Int(version.numbers[2] as i64),
        (_, [Val::Version(one), Val::Version(other)]) => return comparison(name, one.cmp(other)),
        _ => return Err(Failure::Mismatch),
    })
}

impl Version {
    /// Roughly, in bytes.
    pub(in crate::cel) fn len(&self) -> usize {
        self.prerelease
            .iter()
            .map(|it| if let Identifier::Word(word) = it { word.len() + 10 } else { 10 })
            .sum()
    }

    fn parse(text: &str) -> Option<Self> {
        let (text, build) = text.split_once('+').unwrap_or((text, "0"));
        let (numbers, prerelease) =
            text.split_once('-').map_or((text, None), |(head, tail)| (head, Some(tail)));
        let identifier = |text: &str| match text.bytes().all(|byte| byte.is_ascii_digit()) {
            true => number(text).map(Identifier::Number),
            false => is_word(text).then(|| Identifier::Word(text.to_owned())),
        };
        build.split('.').all(is_word).then_some(Self {
            numbers: numbers.split('.').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()?,
            is_release: prerelease.is_none(),
            prerelease: prerelease
                .iter()
                .flat_map(|it| it.split('.'))
                .map(identifier)
                .collect::<Option<_>>()?,
        })
    }
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|number: &u64| number.to_string() == text)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// Drops a `v` and leading zeros, and fills in a missing minor or patch number.
fn normalized(text: &str) -> Option<String> {
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() < 2 => part.to_owned(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> =
        text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    if parts.len() < 3 && parts.last()?.contains(['+', '-']) {
        return None;
    }
    parts.resize(3, "0".to_owned());
    Some(parts.join("."))
}
