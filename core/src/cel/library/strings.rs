//! Functions on text. Positions count characters.

use crate::cel::budget::Budget;
use crate::cel::value::{Failure, List, Outcome, Val};
use crate::gostd::regexp::{Pattern, is_go_regex};

const OUTSIDE: Failure = Failure::Error("an index is out of range for a string");
/// A pattern that is no constant is compiled for each call, so it must be small.
const MOST_PATTERN_BYTES: usize = 64 << 10;
const STEPS_PER_PATTERN: usize = 1000;

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], budget: &mut Budget) -> Outcome<'a> {
    let [Val::Text(text), rest @ ..] = arguments else {
        return match (name, arguments) {
            ("join", [Val::List(list)]) => join(list, "", budget),
            ("join", [Val::List(list), Val::Text(between)]) => join(list, between, budget),
            _ => Err(Failure::Mismatch),
        };
    };
    Ok(match (name, rest) {
        ("contains", [Val::Text(part)]) => Val::Bool(text.contains(&**part)),
        ("startsWith", [Val::Text(part)]) => Val::Bool(text.starts_with(&**part)),
        ("endsWith", [Val::Text(part)]) => Val::Bool(text.ends_with(&**part)),
        ("matches" | "find" | "findAll", [Val::Text(pattern), ..]) => {
            budget.spend(pattern.len().saturating_mul(20).max(STEPS_PER_PATTERN))?;
            search(name, &Pattern::within(pattern, MOST_PATTERN_BYTES), arguments, budget)?
        }
        ("format", [Val::List(values)]) => Val::text(super::interpolate::filled(text, values, budget)?),
        ("lowerAscii", []) => Val::text(text.to_ascii_lowercase()),
        ("upperAscii", []) => Val::text(text.to_ascii_uppercase()),
        ("trim", []) => Val::text(text.trim()),
        ("strings.quote", []) => Val::text(quoted(text)),
        ("charAt", [Val::Int(at)]) => Val::text(split_at(text, *at)?.1.chars().take(1).collect::<String>()),
        ("substring", [Val::Int(start)]) => Val::text(split_at(text, *start)?.1),
        ("substring", [Val::Int(start), Val::Int(end)]) => {
            Val::text(split_at(split_at(text, *end)?.0, *start)?.1)
        }
        ("indexOf", [Val::Text(part)]) => position(text, text.find(&**part)),
        ("lastIndexOf", [Val::Text(part)]) => position(text, text.rfind(&**part)),
        ("indexOf" | "lastIndexOf", [Val::Text(part), Val::Int(from)]) => {
            index_from(name, text, part, *from)?
        }
        ("replace", [Val::Text(old), Val::Text(new), most @ ..]) => {
            let count = text.matches(&**old).take(limit(most)?).count();
            budget.spend_bytes(count.saturating_mul(new.len()))?;
            Val::text(text.replacen(&**old, new, count))
        }
        ("split", [Val::Text(between), most @ ..]) => split(text, between, limit(most)?),
        _ => return Err(Failure::Mismatch),
    })
}

/// The second argument is the source of `pattern`.
pub(in crate::cel) fn search<'a>(
    name: &str,
    pattern: &Pattern,
    arguments: &[Val<'a>],
    budget: &mut Budget,
) -> Outcome<'a> {
    let [Val::Text(text), _, rest @ ..] = arguments else { return Err(Failure::Mismatch) };
    let bytes = text.len().saturating_mul(pattern.source.len().div_ceil(4));
    budget.spend_bytes(bytes)?;
    let Some(regex) = pattern.regex_for(text) else {
        budget.spend(pattern.source.len())?;
        return Err(match is_go_regex(&pattern.source) {
            true => Failure::Gap("a pattern is too large"),
            false => Failure::Error("a pattern is not a valid regular expression"),
        });
    };
    Ok(match (name, rest) {
        ("matches", []) => Val::Bool(regex.is_match(text)),
        ("find", []) => Val::text(regex.find(text).map_or("", |found| found.as_str())),
        ("findAll", most) => {
            // Each search may read to the end of the text.
            let each =
                |found: regex::Match| budget.spend(1 + text.len() / 100).map(|()| Val::text(found.as_str()));
            Val::list(regex.find_iter(text).take(limit(most)?).map(each).collect::<Result<Vec<_>, _>>()?)
        }
        _ => return Err(Failure::Mismatch),
    })
}

/// An optional last argument, where a negative number stands for no limit.
fn limit(rest: &[Val]) -> Result<usize, Failure> {
    match rest {
        [] => Ok(usize::MAX),
        [Val::Int(most)] => Ok(usize::try_from(*most).unwrap_or(usize::MAX)),
        _ => Err(Failure::Mismatch),
    }
}

fn split_at(text: &str, position: i64) -> Result<(&str, &str), Failure> {
    let mut starts = text.char_indices().map(|(start, _)| start).chain([text.len()]);
    let start = usize::try_from(position).ok().and_then(|position| starts.nth(position));
    start.map(|start| text.split_at(start)).ok_or(OUTSIDE)
}

fn position<'a>(text: &str, byte: Option<usize>) -> Val<'a> {
    byte.and_then(|byte| text.get(..byte)).map_or(Val::Int(-1), |before| Val::count(before.chars().count()))
}

fn index_from<'a>(name: &str, text: &str, part: &str, from: i64) -> Outcome<'a> {
    let (before, after) = match split_at(text, from) {
        _ if part.is_empty() => return Ok(Val::Int(from)),
        _ if from < 0 => return Err(OUTSIDE),
        Ok((before, after)) if !after.is_empty() => (before, after),
        _ => return Ok(Val::Int(-1)),
    };
    let found = match name {
        "indexOf" => after.find(part).map(|byte| before.len() + byte),
        _ => text[..text.floor_char_boundary(before.len() + part.len())].rfind(part),
    };
    Ok(position(text, found))
}

fn split<'a>(text: &str, between: &str, most: usize) -> Val<'a> {
    if !between.is_empty() {
        return Val::list(text.splitn(most, between).map(Val::text));
    }
    let part = |(index, (start, c)): (usize, (usize, char))| match index + 1 == most {
        true => Val::text(&text[start..]),
        false => Val::text(c.to_string()),
    };
    Val::list(text.char_indices().take(most).enumerate().map(part))
}

fn join<'a>(list: &List<'a>, between: &str, budget: &mut Budget) -> Outcome<'a> {
    let mut joined = String::new();
    for (index, item) in list.iter().enumerate() {
        let Val::Text(text) = item? else { return Err(Failure::Mismatch) };
        budget.spend_bytes(text.len() + between.len())?;
        joined.extend([if index == 0 { "" } else { between }, &text]);
    }
    Ok(Val::text(joined))
}

fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(c).and_then(|position| "abfnrtv\\\"".chars().nth(position)) {
            Some(mark) => quoted.extend(['\\', mark]),
            None => quoted.push(c),
        }
    }
    quoted + "\""
}
