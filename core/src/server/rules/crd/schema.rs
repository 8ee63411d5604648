//! Walks a version's schema, which must be structural: it gives a type to every field and item.
//! As `ValidateStructural` and `ValidateCustomResourceDefinitionOpenAPISchema`.

use super::keywords::{self, EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, PRESERVE, VALIDATIONS};
use super::validations::Costs;
use super::{defaults, junctors, lists, resource, validations};
use crate::cel::{Declared, Type};
use crate::diagnostic::Code;
use crate::server::field::Field;

const TYPES: &[&str] = &["array", "boolean", "integer", "number", "object", "string"];

/// What a schema's surroundings change.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) is_root: bool,
    /// Within the `apiVersion`, `kind` or `metadata` of a resource: the field's name, or `""` further in.
    pub(super) standard: Option<&'a str>,
    /// The server does not look at the defaults within the values of a map.
    in_map: bool,
    /// Why there can be no default here.
    no_default: Option<&'static str>,
    /// Within a list whose old and new items cannot be paired.
    pub(super) is_unpaired: bool,
    /// How many values one object can have here, if every list and map around has a bound.
    pub(super) most_values: Option<u64>,
    /// Below a schema with rules, others see what those see, which for `metadata` is not always its own schema.
    pub(super) seen_from_outside: Option<Declared<'a>>,
    is_below_rules: bool,
    /// Whether those rules cannot see this place. Then the server finds no type for a rule here either.
    pub(super) is_hidden: bool,
    pub(super) costs: &'a Costs,
}

impl Place<'_> {
    /// That of a property, or else of the items or values. As `childContext`.
    fn inside(self, schema: Field, is_property: bool) -> Self {
        let bound = |keyword: &str| schema.value[keyword].as_f64().map(|most| most as u64);
        let each = match keywords::type_of(schema.value) {
            "array" => bound("maxItems"),
            "object" if !schema.value["additionalProperties"].is_null() => bound("maxProperties"),
            _ => Some(1),
        };
        let most_values = self.most_values.zip(each).map(|(outer, each)| outer.saturating_mul(each));
        let is_below_rules = self.is_below_rules || has_rules(schema);
        let shows = |outer: Type| is_property || matches!(outer, Type::List(_) | Type::Map(_));
        let hides =
            is_below_rules && !Declared::new(schema.value, self.is_root).value_type().is_some_and(shows);
        Self {
            is_below_rules,
            is_hidden: self.is_hidden || hides,
            is_root: false,
            standard: self.standard.and(Some("")),
            most_values,
            seen_from_outside: None,
            ..self
        }
    }
}

pub(super) fn check(root: Field, has_status: bool, is_unchanged: bool) {
    resource::root(root, has_status);
    junctors::name_known_fields(root);
    let costs = Costs::new(is_unchanged);
    let place = Place {
        is_root: true,
        standard: None,
        in_map: false,
        no_default: None,
        is_unpaired: false,
        most_values: Some(1),
        seen_from_outside: None,
        is_below_rules: false,
        is_hidden: false,
        costs: &costs,
    };
    walk(root, place);
    costs.check_total(root);
}

/// The loader has bounded the depth.
fn walk(schema: Field, place: Place) {
    let mut needs_type = !place.is_root;
    for (keyword, field) in keywords::given(schema) {
        match keyword {
            "description" => {}
            "type" => {
                needs_type = false;
                if field.one_of(TYPES).text() == "array" && !has_items(schema) {
                    schema.at("items").fail(Code::Required, "a list needs a schema for its items");
                }
            }
            "properties" => properties(schema, field, place),
            "additionalProperties" => additional_properties(schema, field, place.inside(schema, false)),
            "items" if field.value.is_object() => {
                walk(
                    field,
                    Place {
                        is_unpaired: place.is_unpaired || schema.value[LIST_TYPE] != "map",
                        ..place.inside(schema, false)
                    },
                );
            }
            "default" => match place.no_default {
                Some(reason) => field.forbidden(reason),
                None if place.in_map => {}
                None => defaults::check(field, schema.value, place.standard, place.is_root),
            },
            "allOf" | "anyOf" | "oneOf" | "not" => junctors::check(keyword, field),
            EMBEDDED => {
                needs_type = false;
                resource::embedded(schema, place);
            }
            INT_OR_STRING => {
                needs_type = false;
                for other in [PRESERVE, EMBEDDED] {
                    schema.at(other).filled().forbidden("together with `x-kubernetes-int-or-string`");
                }
            }
            PRESERVE if field.is_true() => needs_type = false,
            LIST_TYPE => lists::list_type(schema),
            LIST_KEYS => lists::keys_need_map(schema),
            MAP_TYPE => lists::map_type(schema),
            VALIDATIONS => field.items().for_each(|rule| validations::check(rule, schema, place)),
            _ => keywords::check(keyword, field),
        }
    }
    if needs_type {
        schema
            .at("type")
            .missing()
            .help("for a value of any type, set `x-kubernetes-preserve-unknown-fields`");
    }
}

fn has_rules(schema: Field) -> bool {
    schema.value[VALIDATIONS].as_array().is_some_and(|rules| !rules.is_empty())
}

/// A list of schemas is refused for being one.
fn has_items(schema: Field) -> bool {
    let items = &schema.value["items"];
    items.is_object() || items.as_array().is_some_and(|schemas| !schemas.is_empty())
}

fn properties(schema: Field, properties: Field, place: Place) {
    let is_resource = place.is_root || schema.value[EMBEDDED] == true;
    let seen =
        place.seen_from_outside.or(has_rules(schema).then(|| Declared::new(schema.value, place.is_root)));
    let inside = place.inside(schema, true);
    for (name, property) in properties.entries() {
        let standard = place.standard.map(|outer| if outer == "metadata" { name } else { "" });
        let seen_from_outside = seen.and_then(|seen| seen.property(name));
        let mut inner = Place { standard, seen_from_outside, ..inside };
        if is_resource && matches!(name, "apiVersion" | "kind" | "metadata") {
            resource::standard_field(name, property);
            inner.standard = Some(name);
            if place.is_root {
                inner.no_default = Some("in the object's own `apiVersion`, `kind` or `metadata`");
            }
        }
        walk(property, inner);
    }
}

fn additional_properties(schema: Field, values: Field, mut place: Place) {
    if !values.is_true() && keywords::properties(schema.value).is_some() {
        values.forbidden("together with `properties`");
    }
    place.in_map = true;
    if place.standard.is_some() {
        place.no_default = Some("for the values of a map in `metadata`");
    }
    if values.value.is_object() {
        walk(values, place);
    }
}
