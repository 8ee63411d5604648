//! Sprig's semantic versions.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Function;
use super::call::{Call, boolean, string};
use super::semver_range::allows;
use crate::render::go::value::{IntType, Outcome, Struct, Val, fail};

pub(super) const TYPE: &str = "*semver.Version";

pub(super) const FUNCTIONS: &[Function] = &[
    Function("semver", "s", |call| value(&call.str(0))),
    Function("semverCompare", "ss", |call| {
        call.runtime.work(call.bytes(0).len().saturating_mul(1 + call.bytes(1).len() / 64))?;
        allows(&call.str(0), &version(&call.str(1))?)
            .map_or_else(|| fail("the first argument is not a range of versions"), boolean)
    }),
];

pub(super) const METHODS: &[Function] = &[
    Function("Major", "a", |call| number(call, 0)),
    Function("Minor", "a", |call| number(call, 1)),
    Function("Patch", "a", |call| number(call, 2)),
    Function("Prerelease", "a", |call| string(argument(call, 0)?.prerelease)),
    Function("Metadata", "a", |call| string(argument(call, 0)?.metadata)),
    Function("Original", "a", |call| string(original(call, 0))),
    Function("String", "a", |call| call.text(call.any(0)).map(Val::Str)),
    Function("Compare", "av", |call| Ok(Val::int(order(call)? as i64))),
    Function("LessThan", "av", |call| boolean(order(call)?.is_lt())),
    Function("LessThanEqual", "av", |call| boolean(order(call)?.is_le())),
    Function("GreaterThan", "av", |call| boolean(order(call)?.is_gt())),
    Function("GreaterThanEqual", "av", |call| boolean(order(call)?.is_ge())),
    Function("Equal", "av", |call| boolean(order(call)?.is_eq())),
    Function("IncMajor IncMinor IncPatch", "a", |call| {
        let Version { numbers: [major, minor, patch], prerelease, .. } = argument(call, 0)?;
        let [major, minor, patch] = match call.name {
            "IncMajor" => [major.saturating_add(1), 0, 0],
            "IncMinor" => [major, minor.saturating_add(1), 0],
            _ => [major, minor, patch.saturating_add(prerelease.is_empty().into())],
        };
        value(&format!(
            "{}{major}.{minor}.{patch}",
            if original(call, 0).starts_with('v') { "v" } else { "" }
        ))
    }),
];

pub(super) struct Version {
    pub(super) numbers: [i64; 3],
    /// How many of the numbers are written.
    pub(super) given: usize,
    pub(super) prerelease: String,
    metadata: String,
}

impl Version {
    /// In a range, `x`, `X` or `*` may stand for a number and those after it.
    pub(super) fn parse(text: &str, in_range: bool) -> Option<Self> {
        let (rest, metadata) = suffix(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (rest, prerelease) = suffix(rest, '-')?;
        let (mut numbers, mut given) = ([0; 3], 0);
        for (at, part) in rest.split('.').enumerate() {
            let number = numbers.get_mut(at)?;
            if !(in_range && matches!(part, "x" | "X" | "*")) && given == at {
                (*number, given) = (part.parse().ok()?, at + 1);
            }
        }
        let is_padded = |part: &str| {
            part.len() > 1 && part.starts_with('0') && part.bytes().all(|digit| digit.is_ascii_digit())
        };
        let version =
            Self { numbers, given, prerelease: prerelease.to_owned(), metadata: metadata.to_owned() };
        (!prerelease.split('.').any(is_padded)).then_some(version)
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let release = |version: &Self| (version.numbers, version.prerelease.is_empty());
        release(self).cmp(&release(other)).then_with(|| self.identifiers().cmp(other.identifiers()))
    }

    /// Numbers come before words, as `Ok` does before `Err`.
    fn identifiers(&self) -> impl Iterator<Item = Result<u64, &str>> {
        self.prerelease.split('.').map(|part| part.parse().map_err(|_| part))
    }
}

/// Splits off the dotted identifiers after `mark`.
fn suffix(text: &str, mark: char) -> Option<(&str, &str)> {
    let Some((rest, suffix)) = text.split_once(mark) else { return Some((text, "")) };
    let is_identifier =
        |part: &str| !part.is_empty() && part.chars().all(|one| one.is_ascii_alphanumeric() || one == '-');
    suffix.split('.').all(is_identifier).then_some((rest, suffix))
}

fn version(text: &str) -> Outcome<Version> {
    Version::parse(text, false).map_or_else(|| fail("expected a version such as `1.2.3`"), Ok)
}

fn value(original: &str) -> Outcome {
    let Version { numbers: [major, minor, patch], prerelease, metadata, .. } = version(original)?;
    let mut text = format!("{major}.{minor}.{patch}");
    for (mark, suffix) in
        [("-", &prerelease), ("+", &metadata)].into_iter().filter(|(_, suffix)| !suffix.is_empty())
    {
        text.extend([mark, suffix]);
    }
    let fields = vec![("original", Val::str(original))];
    Ok(Val::Struct(Rc::new(Struct { type_name: TYPE, fields, json: Val::str(&text), text: Some(text) })))
}

fn original(call: &Call, at: usize) -> String {
    let Some(Val::Str(text)) = call.any(at).field("original") else { return String::new() };
    String::from_utf8_lossy(&text).into_owned()
}

fn argument(call: &mut Call, at: usize) -> Outcome<Version> {
    let text = original(call, at);
    call.runtime.work(text.len() / 8).and_then(|()| version(&text))
}

fn number(call: &mut Call, at: usize) -> Outcome {
    Ok(Val::Int(argument(call, 0)?.numbers.get(at).copied().unwrap_or(0), IntType::Uint64))
}

fn order(call: &mut Call) -> Outcome<Ordering> {
    Ok(argument(call, 0)?.compare(&argument(call, 1)?))
}
