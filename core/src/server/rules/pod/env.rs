//! Environment variables. As `ValidateEnv` and `ValidateEnvFrom`.

use super::downward;
use super::scope::unless_kept;
use crate::format::{DATA_KEY, DNS_SUBDOMAIN, Format, is_dns_subdomain};
use crate::server::Gate;
use crate::server::field::Field;

const NAME: Format = Format {
    name: "the name of a variable",
    rule: "use printable ASCII characters other than `=`",
    accepts: |text| text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
};

const STRICT_NAME: Format = Format {
    rule: "use letters, digits, `-`, `_` and `.`; it must not be `.`, or start with a digit or `..`",
    accepts: |text| {
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
            && !text.starts_with(|c: char| c.is_ascii_digit())
            && !text.starts_with("..")
            && text != "."
    },
    ..NAME
};

/// The server reads this name as a prefix: a letter takes the place of a last dash and the character before it.
const SOURCE_NAME: Format = Format {
    accepts: |text| match text.strip_suffix('-').and_then(|rest| rest.get(..rest.len().checked_sub(1)?)) {
        Some(start) => is_dns_subdomain(&format!("{start}a")),
        None => is_dns_subdomain(text),
    },
    ..DNS_SUBDOMAIN
};

pub(super) fn variables(variables: Field) {
    for variable in variables.items() {
        name(variable.at("name").required());
        let source = variable.at("valueFrom");
        if source.is_set() {
            value_source(source);
            if !variable.at("value").is_zero() {
                source.forbidden("together with `value`");
            }
        }
    }
}

pub(super) fn sources(sources: Field) {
    for source in sources.items() {
        name(source.at("prefix").filled());
        if let Some(kind) = source.exactly_one_of(&["configMapRef", "secretRef"]) {
            source.at(kind).at("name").required().format(SOURCE_NAME);
        }
    }
}

fn name(name: Field) {
    match name.enabled(Gate::RelaxedEnvironmentVariableValidation) {
        true => name.format(NAME),
        false => unless_kept(name).format(STRICT_NAME),
    };
}

fn value_source(source: Field) {
    match source.exactly_one_of(&["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"]) {
        Some("fieldRef") => downward::field(source.at("fieldRef"), downward::OF_VARIABLES),
        Some("resourceFieldRef") => downward::resource(source.at("resourceFieldRef")),
        Some(kind) => {
            let selector = source.at(kind);
            selector.at("name").required().format(DNS_SUBDOMAIN);
            selector.at("key").required().format(DATA_KEY);
        }
        None => {}
    }
}
