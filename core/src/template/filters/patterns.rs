//! Ansible's filters with regular expressions. They run in linear time, so a pattern cannot look around or back.

use std::collections::BTreeMap;

use minijinja::value::{Kwargs, Rest, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, State, Value};
use regex::{Captures, Regex, RegexBuilder};

use super::fragments::{Match, replaced};
use super::{argument, whole_number};
use crate::template::convert::{invalid, pay_for_bytes, text};

const MOST_COMPILED_BYTES: usize = 1 << 20;
const STEPS_TO_COMPILE: u64 = 5_000;
/// Few are kept, since each may be large.
const MOST_KEPT: usize = 64;

#[derive(Default)]
struct Compiled(BTreeMap<String, Regex>);

/// A part of a replacement.
enum Replacement {
    Character(char),
    Group(usize),
}

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("regex_replace", replace);
    environment.add_filter("regex_search", search);
    environment.add_filter("regex_findall", find_all);
    environment.add_filter("regex_escape", |state: &State, value: Value| {
        let escape =
            |c| "()[]{}?*+-|^$\\.&~# \t\n\r\u{B}\u{C}".contains(c).then_some('\\').into_iter().chain([c]);
        text(state, &value).map(|text| text.chars().flat_map(escape).collect::<String>())
    });
}

fn replace(
    state: &mut State,
    value: Value,
    pattern: Value,
    new: Option<Value>,
    named: Kwargs,
) -> Result<Value, Error> {
    let new = argument(new, &named, "replacement")?.unwrap_or_else(|| Value::from_safe_string(String::new()));
    let count = whole_number(None, &named, "count")?.filter(|count| *count > 0).unwrap_or(usize::MAX);
    let regex = compile(state, &text(state, &pattern)?, &named)?;
    let parts = replacement(&text(state, &new)?, &regex)?;
    replaced(state, &value, (&pattern, &new), |state, text| {
        let one = |groups: Captures| {
            pay_for_bytes(state, 64 + parts.iter().map(|part| 1 + part.length(&groups)).sum::<usize>())?;
            let mut by: Vec<(String, bool)> = Vec::new();
            for part in &parts {
                let mut buffer = [0; 4];
                let (text, is_new) = match part {
                    Replacement::Character(c) => (&*c.encode_utf8(&mut buffer), true),
                    Replacement::Group(number) => (group(&groups, *number), false),
                };
                match by.last_mut() {
                    Some((run, was_new)) if *was_new == is_new => *run += text,
                    _ => by.push((text.to_owned(), is_new)),
                }
            }
            Ok(Match { span: groups.get_match().range(), by })
        };
        matches(state, &regex, text)?.take(count).map(one).collect()
    })
}

/// The first match, or a list of the groups that the further arguments name. Null if there is none.
fn search(state: &mut State, value: Value, pattern: &str, rest: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let rest = rest.into_values();
    let (wanted, named): (&[Value], Kwargs) = from_args(&rest)?;
    let (regex, text) = (compile(state, pattern, &named)?, text(state, &value)?);
    let Some(groups) = matches(state, &regex, &text)?.next() else { return Ok(Value::from(())) };
    let pick = |reference: &Value| match replacement(reference.as_str().unwrap_or_default(), &regex)?[..] {
        [Replacement::Group(number)] => pay_for_bytes(state, text.len())
            .map(|()| Value::from(groups.get(number).map(|found| found.as_str()))),
        _ => Err(invalid(r"a group is named as in `\1` or `\g<name>`")),
    };
    if wanted.is_empty() { Ok(group(&groups, 0).into()) } else { wanted.iter().map(pick).collect() }
}

/// As Python's `re.findall`: the matches, or their one group, or lists of their groups.
fn find_all(state: &mut State, value: Value, pattern: &str, named: Kwargs) -> Result<Value, Error> {
    let (regex, text) = (compile(state, pattern, &named)?, text(state, &value)?);
    let item = |groups: Captures| {
        pay_for_bytes(state, groups.len().saturating_mul(64 + group(&groups, 0).len()))?;
        Ok(match groups.len() {
            count @ ..=2 => Value::from(group(&groups, count - 1)),
            count => (1..count).map(|number| Value::from(group(&groups, number))).collect(),
        })
    };
    matches(state, &regex, &text)?.map(item).collect()
}

impl Replacement {
    fn length(&self, groups: &Captures) -> usize {
        if let Self::Group(number) = self { group(groups, *number).len() } else { 1 }
    }
}

fn group<'t>(groups: &Captures<'t>, number: usize) -> &'t str {
    groups.get(number).map_or("", |found| found.as_str())
}

fn matches<'r, 't>(
    state: &State,
    regex: &'r Regex,
    text: &'t str,
) -> Result<regex::CaptureMatches<'r, 't>, Error> {
    pay_for_bytes(state, text.len().saturating_mul(1 + regex.as_str().len() / 8))?;
    Ok(regex.captures_iter(text))
}

/// Takes the last of the named arguments.
fn compile(state: &mut State, pattern: &str, named: &Kwargs) -> Result<Regex, Error> {
    let mut source = String::new();
    for (name, flag) in [("ignorecase", "(?i)"), ("multiline", "(?m)")] {
        source.extend(named.get::<Option<bool>>(name)?.filter(|is_on| *is_on).map(|_| flag));
    }
    named.assert_all_used()?;
    pay_for_bytes(state, pattern.len())?;
    source += &from_python(pattern);
    if let Some(regex) = state.get_or_insert_extension_with(Compiled::default).0.get(&source) {
        return Ok(regex.clone());
    }
    state.consume_fuel(STEPS_TO_COMPILE + source.len() as u64)?;
    // The library's message would show the pattern, which may be made of values.
    let regex = RegexBuilder::new(&source).size_limit(MOST_COMPILED_BYTES).build().map_err(|_| {
        invalid("the regular expression is malformed or too large, or it looks around or refers back")
    })?;
    let kept = &mut state.get_or_insert_extension_with(Compiled::default).0;
    if kept.len() >= MOST_KEPT {
        kept.pop_last();
    }
    kept.insert(source, regex.clone());
    Ok(regex)
}

/// Spells out the classes whose Unicode tables this build leaves out, and the escapes that differ.
fn from_python(pattern: &str) -> String {
    let (mut rewritten, mut characters) = (String::new(), pattern.chars());
    while let Some(c) = characters.next() {
        match (c == '\\').then(|| characters.next()).flatten() {
            Some('d') => rewritten += r"\p{Nd}",
            Some('D') => rewritten += r"\P{Nd}",
            Some('w') => rewritten += r"[\p{L}\p{N}_]",
            Some('W') => rewritten += r"[^\p{L}\p{N}_]",
            Some('s') => rewritten += r"[[:space:]\p{Z}]",
            Some('S') => rewritten += r"[^[:space:]\p{Z}]",
            Some('b') => rewritten += r"(?-u:\b)",
            Some('B') => rewritten += r"(?-u:\B)",
            Some('Z') => rewritten += r"\z",
            Some(literal @ ('<' | '>')) => rewritten.push(literal),
            Some(other) => rewritten.extend(['\\', other]),
            None => rewritten.push(c),
        }
    }
    rewritten
}

/// Reads Python's `\1`, `\g<name>` and `\n`.
fn replacement(text: &str, regex: &Regex) -> Result<Vec<Replacement>, Error> {
    let group = |name: &str| {
        let number = name.parse().ok().or_else(|| regex.capture_names().position(|own| own == Some(name)));
        let number = number.filter(|number| *number < regex.captures_len());
        number.map(Replacement::Group).ok_or_else(|| invalid("the regular expression has no such group"))
    };
    // In a string literal, `\1` is a control character.
    if text.contains(|c| ('\u{1}'..='\u{7}').contains(&c)) {
        return Err(invalid(r"a group needs two backslashes, as in `'\\1'`"));
    }
    let (mut parts, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        parts.extend(before.chars().map(Replacement::Character));
        let digits = after.bytes().take(2).take_while(u8::is_ascii_digit).count();
        let (part, length) = match after.chars().next() {
            Some('1'..='9') => (group(&after[..digits])?, digits),
            Some('g') => {
                let name =
                    after.strip_prefix("g<").and_then(|name| name.split_once('>')).unwrap_or_default().0;
                (group(name)?, "g<>".len() + name.len())
            }
            Some('n') => (Replacement::Character('\n'), 1),
            Some('r') => (Replacement::Character('\r'), 1),
            Some('t') => (Replacement::Character('\t'), 1),
            Some('\\') => (Replacement::Character('\\'), 1),
            Some(other) if !other.is_ascii_alphanumeric() => (Replacement::Character('\\'), 0),
            _ => return Err(invalid("the replacement has an unknown escape")),
        };
        parts.push(part);
        rest = after.get(length..).unwrap_or_default();
    }
    parts.extend(rest.chars().map(Replacement::Character));
    Ok(parts)
}
