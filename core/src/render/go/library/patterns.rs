//! Sprig's regular expressions.

use std::rc::Rc;

use regex::Regex;

use super::Function;
use super::call::{Call, boolean, string};
use crate::gostd::regexp::Pattern;
use crate::render::go::value::{Outcome, Val, fail, within_limits};

const MOST_COMPILED_BYTES: usize = 1 << 20;
const STEPS_TO_COMPILE: usize = 5_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function("regexMatch mustRegexMatch", "ss", |call| {
        let (pattern, text) = (pattern(call)?, call.str(1));
        match pattern.regex_for(&text) {
            None if call.is_must() => invalid(),
            regex => boolean(regex.is_some_and(|regex| regex.is_match(&text))),
        }
    }),
    Function("regexFind mustRegexFind", "ss", |call| {
        search(call, |_, regex, text| string(regex.find(text).map_or("", |found| found.as_str())))
    }),
    Function("regexFindAll mustRegexFindAll", "ssi", |call| {
        search(call, |call, regex, text| {
            let found = regex.find_iter(text).take(call.count(2).unwrap_or(usize::MAX));
            let found = call.strings(found.map(|found| found.as_str()))?;
            Ok(if found.is_true() { found } else { Val::nil_list("[]string") })
        })
    }),
    Function("regexReplaceAll mustRegexReplaceAll", "sss", |call| search(call, replace)),
    Function("regexReplaceAllLiteral mustRegexReplaceAllLiteral", "sss", |call| search(call, replace)),
    Function("regexSplit mustRegexSplit", "ssi", |call| search(call, split)),
    Function("regexQuoteMeta", "s", |call| {
        let escape =
            |byte: &u8| br"\.+*?()|[]{}^$".contains(byte).then_some(b'\\').into_iter().chain([*byte]);
        string(call.bytes(0).iter().flat_map(escape).collect::<Vec<_>>())
    }),
];

fn invalid() -> Outcome {
    fail("the first argument is not a valid regular expression, or is too large")
}

fn pattern(call: &mut Call) -> Outcome<Rc<Pattern>> {
    let source = call.bytes(0);
    call.runtime.work(4 + (call.bytes(1).len() / 8).saturating_mul(1 + source.len() / 32))?;
    if let Some(pattern) = call.runtime.patterns.get(source) {
        return Ok(pattern.clone());
    }
    call.runtime.work(STEPS_TO_COMPILE + 10 * source.len())?;
    // Few are kept, since each may be large.
    if call.runtime.patterns.len() >= 64 {
        call.runtime.patterns.pop_last();
    }
    let mut pattern = Pattern::within(&call.str(0), MOST_COMPILED_BYTES);
    pattern.captures = true;
    let pattern = Rc::new(pattern);
    call.runtime.patterns.insert(source.into(), pattern.clone());
    Ok(pattern)
}

fn search(call: &mut Call, work: fn(&mut Call, &Regex, &str) -> Outcome) -> Outcome {
    let (pattern, text) = (pattern(call)?, call.str(1));
    pattern.regex_for(&text).map_or_else(invalid, |regex| work(call, regex, &text))
}

fn replace(call: &mut Call, regex: &Regex, text: &str) -> Outcome {
    let (replacement, mut out, mut done) = (call.str(2), String::new(), 0);
    let references = if call.name.ends_with("Literal") { 0 } else { replacement.matches('$').count() };
    for groups in regex.captures_iter(text) {
        let whole = groups.get_match();
        call.runtime.work(2 + references)?;
        within_limits(out.len().saturating_add(references.saturating_mul(whole.len())), 0)?;
        out += text.get(std::mem::replace(&mut done, whole.end())..whole.start()).unwrap_or_default();
        if references == 0 { out += &replacement } else { groups.expand(&replacement, &mut out) }
    }
    string(out + text.get(done..).unwrap_or_default())
}

/// Unlike Rust, Go makes no empty part for an empty match at either end.
fn split(call: &mut Call, regex: &Regex, text: &str) -> Outcome {
    let most = call.count(2).unwrap_or(usize::MAX);
    if most == 0 {
        return Ok(Val::nil_list("[]string"));
    }
    let (mut parts, mut done, mut last_start) = (Vec::new(), 0, 0);
    for found in regex.find_iter(text) {
        if parts.len() + 1 == most {
            break;
        }
        call.runtime.work(2)?;
        parts.extend(text.get(done..found.start()).filter(|_| found.end() > 0));
        (last_start, done) = (found.start(), found.end());
    }
    parts.extend(
        text.get(done..)
            .filter(|_| last_start != text.len() || (text.is_empty() && !call.bytes(0).is_empty())),
    );
    call.strings(parts)
}
