//! The CEL rules in `x-kubernetes-validations`. Their types and their costs are not checked.

use super::field_path;
use super::schema::Place;
use crate::diagnostic::Code;
use crate::validate::builtin::admission::expression::MESSAGE;
use crate::validate::field::Field;

const REASONS: &[&str] =
    &["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

pub(super) fn check(validation: Field, schema: Field, place: Place) {
    let (rule, message) = (validation.at("rule"), validation.at("message"));
    if message.is_zero() && rule.text().trim().contains(['\n', '\r']) {
        message.missing().help("a rule of several lines needs a message");
    }
    message.filled().format(MESSAGE);
    validation.at("reason").one_of(REASONS);

    let path = validation.at("fieldPath");
    if path.text().contains(['\n', '\r']) || field_path::resolve(path.text(), schema.value, true).is_none() {
        path.expected(Code::InvalidValue, "the path of a field in this schema, such as `.size` or `['a.b']`");
    }
    let _ = place;
    if rule.text().trim().is_empty() {
        rule.missing();
    }
}
