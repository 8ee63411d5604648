//! How lists and maps are merged: their types and their keys.
//! As `ValidateCustomResourceDefinitionOpenAPISchema` and `validateMapListKeysMapSet`.

use std::collections::HashSet;

use super::is_stored;
use super::keywords::{self, LIST_KEYS, LIST_TYPE, MAP_TYPE};
use crate::diagnostic::Code;
use crate::server::checks::unique;
use crate::server::field::Field;

pub(super) fn map_type(schema: Field) {
    keywords::needs_type(schema, "object", "beside `x-kubernetes-map-type`");
    schema.at(MAP_TYPE).one_of(&["atomic", "granular"]);
}

pub(super) fn list_type(schema: Field) {
    keywords::needs_type(schema, "array", "beside `x-kubernetes-list-type`");
    let items = schema.at("items");
    match schema.at(LIST_TYPE).one_of(&["atomic", "map", "set"]).text() {
        "set" if !is_stored(schema) => set(items),
        "map" => map(schema.at(LIST_KEYS).required(), items, is_stored(schema)),
        _ => {}
    }
}

pub(super) fn keys_need_map(schema: Field) {
    let list_type = schema.at(LIST_TYPE);
    if !schema.at(LIST_KEYS).is_zero() && matches!(list_type.given_text(), None | Some("atomic" | "set")) {
        let code = if list_type.is_set() { Code::UnsupportedValue } else { Code::Required };
        list_type.fail(code, "this field must be `map` beside `x-kubernetes-list-map-keys`");
    }
}

fn set(items: Field) {
    items.at("nullable").filled().forbidden("for the items of a set");
    let merging = match keywords::type_of(items.value) {
        "array" if items.at(LIST_TYPE).is_set() => items.at(LIST_TYPE),
        "object" => items.at(MAP_TYPE),
        _ => return,
    };
    if merging.text() != "atomic" {
        let code = if merging.is_set() { Code::UnsupportedValue } else { Code::Required };
        merging.fail(code, "this field must be `atomic` for the items of a set");
    }
}

fn map(keys: Field, items: Field, is_stored: bool) {
    if !items.value.is_object() {
        return;
    }
    keywords::needs_type(items, "object", "for the items of a list with keys");
    if !is_stored {
        items.at("nullable").filled().forbidden("for the items of a list with keys");
    }
    unique(keys.items());
    let required: HashSet<_> = items.at("required").items().map(Field::text).collect();
    let properties = items.at("properties");
    for key in keys.items() {
        if properties.value.get(key.text()).is_none() {
            key.fail(Code::UnresolvedName, format!("{} is not a property of the items", key.named()));
            continue;
        }
        let property = properties.key(key.text());
        if matches!(keywords::type_of(property.value), "array" | "object") {
            property.at("type").expected(Code::UnsupportedValue, "a scalar type for the key of a list");
        }
        if !is_stored {
            property.at("nullable").filled().forbidden("for the key of a list");
            if !required.contains(key.text()) && !property.at("default").is_set() {
                property
                    .at("default")
                    .fail(Code::Required, "the key of a list must be required or have a default");
            }
        }
    }
}
