//! The two meanings of `format`: filling in a template, and the named forms of text.

use std::rc::Rc;

use super::convert::written;
use crate::cel::budget::Budget;
use crate::cel::value::{Failure, List, Outcome, Val};
use crate::format::openapi::format_named;
use crate::format::{DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, Format, LABEL_VALUE, QUALIFIED_NAME};
use crate::gostd::scan::split_while;

const UNUSUAL: Failure = Failure::Gap("it formats a value in a way that is not supported");

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], budget: &mut Budget) -> Outcome<'a> {
    let value = |name| named(name).map(|format| Val::Format(Rc::new(format)));
    match (name, arguments) {
        ("format", [Val::Text(template), Val::List(values)]) => {
            filled(template, values, budget).map(Val::text)
        }
        ("format.named", [Val::Text(name)]) => Ok(Val::optional(value(name))),
        (_, []) => name.strip_prefix("format.").and_then(value).ok_or(Failure::Mismatch),
        ("validate", [Val::Format(format), Val::Text(text)]) => {
            let problems = || Val::list([Val::text(format!("expected {}", format.name))]);
            Ok(Val::optional((!(format.accepts)(text)).then(problems)))
        }
        _ => Err(Failure::Mismatch),
    }
}

fn named(name: &str) -> Option<Format> {
    let prefix = |name, accepts| Format { name, rule: "", accepts };
    Some(match name {
        "dns1035Label" => DNS_1035_LABEL,
        "dns1123Label" => DNS_LABEL,
        "dns1123Subdomain" => DNS_SUBDOMAIN,
        "dns1035LabelPrefix" => {
            prefix("the start of a DNS label with a letter first", |it| starts(DNS_1035_LABEL, it))
        }
        "dns1123LabelPrefix" => prefix("the start of a DNS label", |it| starts(DNS_LABEL, it)),
        "dns1123SubdomainPrefix" => prefix("the start of a DNS name", |it| starts(DNS_SUBDOMAIN, it)),
        "labelValue" => LABEL_VALUE,
        "qualifiedName" => QUALIFIED_NAME,
        "byte" | "date" | "datetime" | "uri" | "uuid" => format_named(name)?,
        _ => return None,
    })
}

/// The server puts a letter in the place of a last dash, and of the character before it.
fn starts(format: Format, text: &str) -> bool {
    match text.strip_suffix('-').filter(|rest| !rest.is_empty()) {
        Some(rest) => (format.accepts)(&format!("{}a", &rest[..rest.floor_char_boundary(rest.len() - 1)])),
        None => (format.accepts)(text),
    }
}

fn filled(template: &str, values: &List, budget: &mut Budget) -> Result<String, Failure> {
    let (mut text, mut rest, mut values) = (String::new(), template, values.iter());
    while let Some((before, clause)) = rest.split_once('%') {
        let (precision, after) =
            clause.strip_prefix('.').map_or(("6", clause), |it| split_while(it, |c| c.is_ascii_digit()));
        let verb;
        (verb, rest) = after.split_at_checked(1).ok_or(UNUSUAL)?;
        let part = match verb {
            "%" => verb.to_owned(),
            _ => {
                formatted(verb, precision.parse().or(Err(UNUSUAL))?, &values.next().ok_or(UNUSUAL)??, budget)?
            }
        };
        text.extend([before, &part]);
    }
    Ok(text + rest)
}

fn formatted(verb: &str, precision: u8, value: &Val, budget: &mut Budget) -> Result<String, Failure> {
    budget.spend_on(value)?;
    Ok(match (verb, value) {
        ("s", Val::Null) => "null".to_owned(),
        ("s", Val::Type(name)) => (*name).to_owned(),
        ("s", Val::List(list)) => {
            let item = |item: Outcome| match item? {
                Val::Text(text) if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) => {
                    budget.spend_bytes(text.len()).map(|()| serde_json::Value::from(&*text).to_string())
                }
                plain @ (Val::Bool(_) | Val::Int(_) | Val::Uint(_)) => written(&plain),
                _ => Err(UNUSUAL),
            };
            format!("[{}]", list.iter().map(item).collect::<Result<Vec<_>, _>>()?.join(", "))
        }
        ("s", _) | ("d", Val::Int(_) | Val::Uint(_)) => written(value).or(Err(UNUSUAL))?,
        // The server groups the digits of larger numbers.
        ("f", Val::Double(number)) if number.abs() < 999.0 => format!("{number:.0$}", precision.into()),
        ("b", Val::Int(number @ 0..)) => format!("{number:b}"),
        ("o", Val::Int(number @ 0..)) => format!("{number:o}"),
        ("x", Val::Int(number @ 0..)) => format!("{number:x}"),
        ("X", Val::Int(number @ 0..)) => format!("{number:X}"),
        _ => return Err(UNUSUAL),
    })
}
