//! Whole objects inside a custom resource: `x-kubernetes-embedded-resource`.

use crate::diagnostic::Code;
use crate::format::{API_VERSION, DNS_LABEL, Format, KIND_NAME, PATH_SEGMENT};
use crate::schema::Node;
use crate::server::field::Field;
use crate::server::metadata;

const NAME_PREFIX: Format = Format {
    name: "the start of a name",
    rule: "it must not contain `/` or `%`",
    accepts: |text| !text.contains(['/', '%']),
};

pub(super) fn check(field: Field, schema: &Node) {
    if !schema.checks.has_embedded {
        return;
    }
    if schema.is_embedded && field.value.is_object() {
        object(field, schema);
    }
    field.entries().for_each(|(key, entry)| check(entry, schema.member_or_any(key)));
    field.items().for_each(|item| check(item, schema.item_or_any()));
}

fn object(object: Field, schema: &Node) {
    for (name, format) in [("apiVersion", API_VERSION), ("kind", KIND_NAME)] {
        if object.at(name).is_set() || schema.member_or_any(name).default.is_none() {
            object.at(name).required().format(format);
        }
    }
    let metadata = object.at("metadata");
    metadata.at("name").format(PATH_SEGMENT);
    metadata.at("generateName").format(NAME_PREFIX);
    metadata.at("namespace").filled().format(DNS_LABEL);
    metadata.at("generation").at_least(0);
    for entry in metadata.at("managedFields").items() {
        entry.at("operation").required().one_of(&["Apply", "Update"]);
        entry.at("fieldsType").filled().one_of(&["FieldsV1"]);
        if entry.at("manager").max_len(128).text().contains(char::is_control) {
            entry.at("manager").expected(Code::InvalidValue, "printable text");
        }
        entry.at("subresource").max_len(256);
    }
    metadata::contents(metadata);
}
