//! The named forms of text, such as `format.dns1123Label()`.

use std::rc::Rc;

use crate::cel::budget::Budget;
use crate::cel::value::{Failure, Outcome, Val};
use crate::format::openapi::format_named;
use crate::format::{DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, Format, LABEL_VALUE, QUALIFIED_NAME};

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], _: &mut Budget) -> Outcome<'a> {
    let value = |name| named(name).map(|format| Val::Format(Rc::new(format)));
    match (name, arguments) {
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
