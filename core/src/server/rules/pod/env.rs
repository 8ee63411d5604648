//! Environment variables. As `ValidateEnv`, `ValidateEnvFrom` and `validateFileKeyRefVolumes`.

use super::downward;
use super::paths::NO_BACKSTEP;
use super::scope::{Backing, Scope, unless_kept};
use crate::diagnostic::Code;
use crate::format::{DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN, Format, is_dns_subdomain};
use crate::server::Gate;
use crate::server::field::Field;

const SOURCES: [&str; 5] = ["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"];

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

pub(super) fn variables(variables: Field, scope: &Scope) {
    for variable in variables.items() {
        name(variable.at("name").required());
        let source = variable.at("valueFrom");
        if source.is_set() {
            value_source(source, scope);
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

fn value_source(source: Field, scope: &Scope) {
    let [without_files @ .., _] = &SOURCES;
    match source.exactly_one_of(if source.enabled(Gate::EnvFiles) { &SOURCES } else { without_files }) {
        Some("fileKeyRef") => file_key(source.at("fileKeyRef"), scope),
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

fn file_key(selector: Field, scope: &Scope) {
    selector.at("key").required().format(NAME);
    selector.at("path").required().format(NO_BACKSTEP);
    let name = selector.at("volumeName").required().format(DNS_LABEL);
    match scope.volumes.get(name.text()) {
        _ if !name.is_set() => {}
        Some(Backing::EmptyDir) => {}
        Some(_) => _ = name.expected(Code::InvalidValue, "the name of an `emptyDir` volume"),
        None => _ = name.expected(Code::UnresolvedName, "the name of one of the pod's `volumes`"),
    }
}
