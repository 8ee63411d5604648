//! The rules of `metadata`, which every kind shares.

use super::field::Field;
use crate::diagnostic::Code;
use crate::format::{DNS_LABEL, Format, LABEL_VALUE, QUALIFIED_NAME, is_qualified_name};

pub(crate) const MOST_ANNOTATION_BYTES: usize = 256 << 10;
/// The server cuts `generateName` to this length, and adds five characters.
const LONGEST_PREFIX: usize = 58;

const ANNOTATION_KEY: Format =
    Format { accepts: |key| is_qualified_name(&key.to_lowercase()), ..QUALIFIED_NAME };

/// Checks the `metadata` of a whole object, whose name has the form `name`.
pub(super) fn check(metadata: Field, name: Format, is_namespaced: bool) {
    // The server makes a name up for a LimitRange.
    let needs_name =
        metadata.root().at("kind").text() != "LimitRange" || metadata.root().at("apiVersion").text() != "v1";
    if needs_name && metadata.at("name").is_zero() && metadata.at("generateName").is_zero() {
        metadata.at("name").missing().help("set `name`, or `generateName` to have one made up");
    }
    metadata.at("name").filled().format(name);
    generate_name(metadata, name);
    if is_namespaced {
        metadata.at("namespace").filled().format(DNS_LABEL);
    }
    contents(metadata);
}

/// All but the names.
pub(super) fn contents(metadata: Field) {
    labels(metadata.at("labels"));
    annotations(metadata.at("annotations"));
    owners(metadata.at("ownerReferences"));
    finalizers(metadata.at("finalizers"));
}

/// The name that the object would get, with a stand-in for the random part.
pub(super) fn name_of(object: Field) -> String {
    match object.at("metadata.name").text() {
        "" => generated_name(object.at("metadata.generateName").text(), "xxxxx"),
        name => name.to_owned(),
    }
}

/// A map of labels, or a selector in that form.
pub(super) fn labels(labels: Field) {
    for (key, value) in labels.entries() {
        value.key_format(key, QUALIFIED_NAME);
        value.format(LABEL_VALUE);
    }
}

pub(super) fn annotations(annotations: Field) {
    let mut bytes = 0;
    for (key, value) in annotations.entries() {
        value.key_format(key, ANNOTATION_KEY);
        bytes += key.len() + value.text().len();
    }
    if bytes > MOST_ANNOTATION_BYTES {
        let message = format!("expected at most {MOST_ANNOTATION_BYTES} bytes of annotations, found {bytes}");
        annotations.fail(Code::TooLong, message);
    }
}

/// Most built-in kinds keep finalizers with no domain for Kubernetes itself.
pub(super) fn finalizer_has_domain(finalizer: Field) {
    let name = finalizer.text();
    if is_qualified_name(name) && !name.contains('/') && !is_standard_finalizer(name) {
        finalizer.expected(Code::InvalidValue, "a finalizer with a domain, such as `example.com/clean-up`");
    }
}

pub(super) fn is_standard_finalizer(name: &str) -> bool {
    matches!(name, "kubernetes" | "orphan" | "foregroundDeletion")
}

pub(crate) fn generated_name(prefix: &str, suffix: &str) -> String {
    format!("{}{suffix}", &prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)])
}

fn generate_name(metadata: Field, name: Format) {
    let field = metadata.at("generateName");
    let prefix = field.text();
    if prefix.is_empty() {
        return;
    }
    // The server puts a letter in the place of a last dash, and of the character before it.
    let masked = match prefix.strip_suffix('-').filter(|rest| !rest.is_empty()) {
        Some(rest) => format!("{}a", &rest[..rest.floor_char_boundary(rest.len() - 1)]),
        None => prefix.to_owned(),
    };
    if !(name.accepts)(&masked)
        || (metadata.at("name").is_zero() && !(name.accepts)(&generated_name(prefix, "xxxxx")))
    {
        field.expected(Code::InvalidValue, &format!("the start of {}", name.name)).help(name.rule);
    }
}

fn owners(owners: Field) {
    for owner in owners.items() {
        let api_version = owner.at("apiVersion").required();
        if api_version.text().ends_with('/') || api_version.text().matches('/').count() > 1 {
            api_version.expected(Code::InvalidValue, "an API version such as `apps/v1`");
        }
        for field in ["kind", "name", "uid"] {
            owner.at(field).required();
        }
        if matches!(api_version.text(), "v1" | "/v1") && owner.at("kind").text() == "Event" {
            owner.at("kind").fail(Code::Forbidden, "an Event cannot own anything");
        }
    }
    let mut controllers = owners.items().filter(|owner| owner.at("controller").is_true());
    if let Some(first) = controllers.next() {
        // The server removes exact copies beforehand.
        for other in controllers.filter(|other| other.value != first.value) {
            other.at("controller").fail(Code::Forbidden, "only one owner can be the controller");
        }
    }
}

fn finalizers(finalizers: Field) {
    for finalizer in finalizers.items() {
        finalizer.format(QUALIFIED_NAME);
    }
    let has = |name| finalizers.items().any(|finalizer| finalizer.text() == name);
    if has("orphan") && has("foregroundDeletion") {
        finalizers.fail(Code::Forbidden, "`orphan` and `foregroundDeletion` exclude each other");
    }
}
