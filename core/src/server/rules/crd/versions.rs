//! The versions of a CRD, and all that they have beside their schemas.
//! As `validateCustomResourceDefinitionSpec` and `validateCustomResourceDefinitionVersion`.

use std::collections::HashSet;

use super::{is_legacy, schema, sharing};
use crate::diagnostic::Code;
use crate::format::{DNS_1035_LABEL, Format};
use crate::server::field::Field;

const COLUMN_TYPES: &[&str] = &["boolean", "date", "integer", "number", "string"];
const COLUMN_FORMATS: &[&str] =
    &["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];

const JSON_PATH: Format =
    Format { name: "a path that starts with `.`", rule: "", accepts: |path| path.starts_with('.') };
const IN_SPEC: Format =
    Format { name: "a path that starts with `.spec.`", rule: "", accepts: |path| path.starts_with(".spec.") };
const IN_STATUS: Format = Format {
    name: "a path that starts with `.status.`",
    rule: "",
    accepts: |path| path.starts_with(".status."),
};
const IN_SPEC_OR_STATUS: Format = Format {
    name: "a path that starts with `.spec.` or `.status.`",
    rule: "",
    accepts: |path| (IN_SPEC.accepts)(path) || (IN_STATUS.accepts)(path),
};

const PRINTABLE: Format = Format {
    name: "printable text",
    rule: "use no line break, tab or invisible character",
    accepts: |text| {
        let is_invisible = |c| {
            matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
                || matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{feff}')
        };
        !text.contains(|c: char| c.is_control() || (c.is_whitespace() && c != ' ') || is_invisible(c))
    },
};

pub(super) fn check(versions: Field) {
    if !versions.required().is_set() {
        return;
    }
    versions.unique_by("name");
    storage(versions);
    keeps_stored_versions(versions);
    if !is_legacy(versions.root()) {
        schemas(versions);
    }
    for version in versions.items() {
        version.at("name").required().format(DNS_1035_LABEL);
        deprecation(version);
        scale(version.at("subresources.scale"));
        version.at("additionalPrinterColumns").items().for_each(column);
    }
}

fn schemas(versions: Field) {
    let has_status = |version: Field| version.at("subresources.status").is_set();
    let is_shared = sharing::has_one_schema(versions) == Some(true);
    for (position, version) in versions.items().enumerate() {
        let root = version.at("schema.openAPIV3Schema").required();
        if root.is_set() && (position == 0 || !is_shared) {
            schema::check(
                root,
                if is_shared { versions.items().any(has_status) } else { has_status(version) },
                sharing::keeps_schema(version),
            );
        }
    }
}

fn storage(versions: Field) {
    let mut marks = versions.items().map(|version| version.at("storage")).filter(|mark| mark.is_true());
    if marks.next().is_none() {
        versions.fail(Code::Required, "one version must have `storage: true`");
    }
    for mark in marks {
        mark.fail(Code::Forbidden, "only one version can have `storage: true`");
    }
}

fn keeps_stored_versions(versions: Field) {
    let Some(old) = versions.root().old() else { return };
    let kept: HashSet<_> = versions.items().map(|version| version.at("name").text()).collect();
    let current =
        old.at("spec.versions").items().filter(|it| it.at("storage").is_true()).map(|it| it.at("name"));
    let earlier = old.at("status.storedVersions").items().filter(|_| versions.old_is_live());
    if current.chain(earlier).any(|name| !kept.contains(name.text())) {
        versions
            .fail(Code::Immutable, "a version in which objects have been stored cannot be removed")
            .help("migrate the objects, and take the version out of `status.storedVersions` first");
    }
}

fn deprecation(version: Field) {
    let warning = version.at("deprecationWarning");
    if !version.at("deprecated").is_true() {
        warning.forbidden("unless `deprecated` is true");
    } else if warning.is_set() {
        warning.required().max_len(256).format(PRINTABLE);
    }
}

fn scale(scale: Field) {
    if scale.is_set() {
        scale.at("specReplicasPath").required().format(IN_SPEC);
        scale.at("statusReplicasPath").required().format(IN_STATUS);
        scale.at("labelSelectorPath").filled().format(IN_SPEC_OR_STATUS);
    }
}

fn column(column: Field) {
    column.at("name").required();
    column.at("type").required().one_of(COLUMN_TYPES);
    column.at("format").filled().one_of(COLUMN_FORMATS);
    column.at("jsonPath").required().format(JSON_PATH);
}
