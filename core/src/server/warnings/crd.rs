//! What a CRD's schemas ask for in vain. As `getUnrecognizedFormatsInCRD` and `getNonScalarListTypeSetWarnings`.

use std::collections::HashSet;

use serde_json::Value;

use crate::format::openapi::format_named;
use crate::object::Read;
use crate::path::{Segment, Trail};
use crate::server::Gate;
use crate::server::field::Field;

const LIST_TYPE: &str = "x-kubernetes-list-type";

/// A keyword, and the word that it is faulted for. The server tells each once, and not if the old CRD had it.
type Fault<'a> = (&'static str, &'a str);

pub(super) fn check(crd: Field) {
    if !crd.enabled(Gate::CrdFormatWarned) {
        return;
    }
    let mut told = HashSet::new();
    for root in crd.old().into_iter().flat_map(roots) {
        visit(root.value, Trail::Root, &mut |schema, _| told.extend(faults(crd, schema)));
    }
    for root in roots(crd) {
        visit(root.value, Trail::Root, &mut |schema, trail| {
            for (keyword, _) in faults(crd, schema).filter(|fault| told.insert(*fault)) {
                let place = trail.path().segments().iter().fold(root, |field, step| match step {
                    Segment::Key(key) => field.key(key),
                    Segment::Index(index) => field.item(*index),
                    _ => field,
                });
                report(place, keyword);
            }
        });
    }
}

fn roots(crd: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    crd.each("spec.versions").map(|version| version.at("schema.openAPIV3Schema"))
}

fn report(schema: Field, keyword: &'static str) {
    let field = schema.at(keyword);
    match keyword {
        LIST_TYPE => field
            .warn("server-side apply and CEL rules do not support a set of maps or lists")
            .help("use `map` or `atomic`"),
        _ => {
            _ = field.warn(format!(
                "the server does not know the format {} for this type, and ignores it",
                field.named()
            ))
        }
    }
}

fn faults<'a>(crd: Field, schema: &'a Value) -> impl Iterator<Item = Fault<'a>> + use<'a> {
    let format = schema.key("format").text();
    let is_known = match schema.key("type").text() {
        _ if format.is_empty() => true,
        "string" => is_string_format(crd, format),
        _ if !crd.enabled(Gate::CrdFormatOfAnyTypeWarned) => true,
        "" => is_string_format(crd, format),
        "integer" => matches!(format, "int32" | "int64"),
        "number" => matches!(format, "double" | "float"),
        _ => false,
    };
    let is_set = crd.enabled(Gate::CrdSetOfCompoundsWarned) && schema.key(LIST_TYPE) == "set";
    let item_type =
        is_set.then(|| schema.at("items.type").text()).filter(|it| matches!(*it, "array" | "object"));
    (!is_known).then_some(("format", format)).into_iter().chain(item_type.map(|it| (LIST_TYPE, it)))
}

fn is_string_format(crd: Field, name: &str) -> bool {
    match name.replace('-', "").as_str() {
        "k8slongname" | "k8sshortname" => crd.enabled(Gate::CrdNameFormatsKnown),
        _ => format_named(name).is_some(),
    }
}

/// As `SchemaHas`, for the keywords that the rules allow.
fn visit<'a>(schema: &'a Value, trail: Trail, look: &mut impl FnMut(&'a Value, &Trail)) {
    look(schema, &trail);
    for (keyword, inner) in schema.entries() {
        let trail = Trail::Key(&trail, keyword);
        match keyword.as_str() {
            "additionalProperties" | "items" | "not" => visit(inner, trail, look),
            "allOf" | "anyOf" | "oneOf" => {
                inner
                    .items()
                    .iter()
                    .zip(0..)
                    .for_each(|(it, index)| visit(it, Trail::Index(&trail, index), look));
            }
            "properties" => inner.entries().for_each(|(name, it)| visit(it, Trail::Key(&trail, name), look)),
            _ => {}
        }
    }
}
