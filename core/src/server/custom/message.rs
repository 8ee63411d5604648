//! Reports violations with their messages, at their fields.

use std::cell::LazyCell;

use serde_json::Value;

use super::rules::Rule;
use super::violation::{Problem, Violations};
use crate::diagnostic::{Code, Diagnostic, quote, suggest};
use crate::path::Segment;
use crate::schema::{Keyword, Unit};
use crate::server::checks::alternatives;
use crate::server::field::Field;
use crate::server::findings::Reported;

const MOST_LISTED: usize = 20;
const LONGEST_MESSAGE: usize = 500;

pub(super) fn report(top: Field, violations: Violations) {
    let has_secrets = LazyCell::new(|| top.has_secrets());
    for mut violation in violations.0 {
        let field = violation.way.iter().rev().fold(top, |field, segment| match segment {
            Segment::Key(key) => field.key(key),
            Segment::Index(index) => field.item(*index),
            _ => field,
        });
        if let Problem::RuleBroken { computed, .. } = &mut violation.problem {
            computed.take_if(|_| *has_secrets);
        }
        let (finding, help) = problem(field, violation.problem);
        let alternatives = || "the schema allows several forms here, of which this is the nearest".to_owned();
        if let Some(help) = help.or_else(|| violation.has_alternatives.then(alternatives)) {
            finding.help(help);
        }
    }
}

type Finding<'a> = (Reported<'a>, Option<String>);

fn problem<'a>(field: Field<'a>, problem: Problem) -> Finding<'a> {
    let not_checked = |message: String| field.report(Diagnostic::note(Code::NotChecked, message));
    let finding = match problem {
        Problem::Unmet(keyword) => return unmet(field, keyword),
        #[cfg(feature = "json-schema")]
        Problem::UnmetInFull(keyword) => return unmet(field, &keyword),
        #[cfg(feature = "json-schema")]
        Problem::Other(code, message) => field.fail(code, message),
        Problem::Missing => field.missing(),
        Problem::MissingChoice(names) => {
            field.fail(Code::Required, format!("{} is required here", listed(&names)))
        }
        Problem::UnknownKey => field.fail_key(Code::UnknownField, "the schema allows no key of this name"),
        Problem::Duplicate([]) => {
            field.fail(Code::DuplicateValue, format!("{} is used more than once", field.named()))
        }
        Problem::Duplicate(keys) => {
            let keys = keys.iter().map(|key| quote(key)).collect::<Vec<_>>().join(" and ");
            field.fail(Code::DuplicateValue, format!("an earlier item has the same {keys}"))
        }
        Problem::Ambiguous(count) => {
            let message =
                format!("expected exactly one of the forms that the schema allows here, found {count}");
            return (
                field.fail(Code::Forbidden, message),
                Some("remove fields that exclude each other".to_owned()),
            );
        }
        Problem::RuleBroken { rule, computed, .. } => {
            match computed.as_ref().unwrap_or(&rule.message).as_str() {
                "" => field.fail(Code::FailedRule, format!("{} does not hold", named(rule))),
                message => {
                    return (
                        field.fail(Code::FailedRule, one_line(message)),
                        Some(format!("meet {}", named(rule))),
                    );
                }
            }
        }
        Problem::RuleFails(rule, why) => {
            let help =
                (!rule.message.is_empty()).then(|| format!("the rule says: {}", one_line(&rule.message)));
            return (field.fail(Code::FailedRule, format!("{} fails because {why}", named(rule))), help);
        }
        Problem::RuleUnknown(rule, why) => {
            not_checked(format!("{} was not checked because {why}", named(rule)))
        }
        Problem::Unsupported(what) => not_checked(format!("a schema with {what} was not checked in full")),
    };
    (finding, None)
}

fn unmet<'a>(field: Field<'a>, keyword: &Keyword) -> Finding<'a> {
    let finding = match keyword {
        Keyword::Type { names, .. } => {
            let types: Vec<_> = names.iter().map(|name| type_in_words(name)).collect();
            field.fail(
                Code::WrongType,
                format!("expected {}, found {}", types.join(" or "), field.described()),
            )
        }
        Keyword::Allowed(allowed) => return unsupported_value(field, allowed),
        Keyword::Bound { limit, is_upper, is_exclusive } => {
            let relation = match (is_upper, is_exclusive) {
                (false, false) => "at least",
                (false, true) => "more than",
                (true, false) => "at most",
                (true, true) => "less than",
            };
            let finding = field.expected(Code::OutOfRange, &format!("{relation} {limit}"));
            return (finding, decimals_hint(field, *limit));
        }
        Keyword::MultipleOf(factor) => {
            let finding = field.expected(Code::InvalidValue, &format!("a multiple of {factor}"));
            return (finding, decimals_hint(field, *factor));
        }
        &Keyword::Size { unit, limit, is_upper } => {
            let (code, relation) =
                if is_upper { (Code::TooLong, "at most") } else { (Code::InvalidValue, "at least") };
            let found = unit.count(field.value).map(|size| format!(", found {size}")).unwrap_or_default();
            field.fail(code, format!("expected {relation} {limit} {}{found}", unit_in_words(unit, limit)))
        }
        Keyword::Pattern(pattern) => {
            field.expected(Code::InvalidValue, &format!("text that matches `{}`", one_line(&pattern.source)))
        }
        Keyword::Format { format, .. } => {
            let help = (!format.rule.is_empty()).then(|| format.rule.to_owned());
            return (field.expected(Code::InvalidValue, format.name), help);
        }
        _ => field.fail(Code::Forbidden, format!("the schema rules out {}", field.named())),
    };
    (finding, None)
}

fn unsupported_value<'a>(field: Field<'a>, allowed: &[Value]) -> Finding<'a> {
    let written = |value: &Value| {
        value.as_str().filter(|it| !it.is_empty()).map_or_else(|| value.to_string(), str::to_owned)
    };
    let names: Vec<_> = allowed.iter().filter(|value| !value.is_null()).map(written).collect();
    let meant =
        field.shown().and_then(|_| suggest::nearest(field.text(), allowed.iter().filter_map(Value::as_str)));
    let help = meant.filter(|meant| !meant.is_empty()).map(suggest::did_you_mean);
    (field.expected(Code::UnsupportedValue, &listed(&names)), help)
}

fn decimals_hint(field: Field, limit: f64) -> Option<String> {
    let hint = "for a whole number, the server cuts the decimals off the schema's number";
    (limit.fract() != 0.0 && field.value.as_f64().is_some_and(|it| it.fract() == 0.0))
        .then(|| hint.to_owned())
}

fn listed(names: &[String]) -> String {
    let first = alternatives(&names.iter().take(MOST_LISTED).map(String::as_str).collect::<Vec<_>>());
    if names.len() > MOST_LISTED { format!("one of {} values, such as {first}", names.len()) } else { first }
}

fn named(rule: &Rule) -> String {
    format!(
        "the rule {}",
        quote(&rule.source().split_whitespace().take(LONGEST_MESSAGE).collect::<Vec<_>>().join(" "))
    )
}

fn one_line(text: &str) -> String {
    let plain = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
    let mut chars = text.chars().map(plain);
    let start: String = chars.by_ref().take(LONGEST_MESSAGE).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

fn type_in_words(name: &str) -> &str {
    match name {
        "array" => "a list",
        "boolean" => "a boolean",
        "integer" => "an integer",
        "null" => "null",
        "number" => "a number",
        "object" => "a map",
        "string" => "a string",
        _ => "a type that does not exist",
    }
}

fn unit_in_words(unit: Unit, count: u64) -> &'static str {
    let (one, many) = match unit {
        Unit::Characters => ("character", "characters"),
        Unit::Items => ("item", "items"),
        Unit::Entries => ("entry", "entries"),
    };
    if count == 1 { one } else { many }
}
