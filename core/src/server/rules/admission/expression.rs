//! Compiles the CEL expressions of webhooks, policies, CRDs and device selectors.
//! As `validateCELCondition`.

use serde_json::Value;

use crate::cel::{self, Compiled, Environment, Type};
use crate::diagnostic::Code;
use crate::format::{Format, is_c_identifier};
use crate::server::field::Field;

pub(super) const IDENTIFIER: Format = Format {
    name: "a CEL identifier",
    rule: "use letters, digits and `_`, with no digit first, and no word that CEL reserves",
    accepts: |text| is_c_identifier(text) && !cel::is_keyword(text),
};

pub(in super::super) const MESSAGE: Format = Format {
    name: "one line of text",
    rule: "",
    accepts: |text| !text.trim().is_empty() && !text.trim().contains(['\n', '\r']),
};

/// Refuses an expression that is blank, or that the server would not compile to one of the `wanted` types.
pub(in super::super) fn compile<'s>(
    expression: Field,
    environment: &mut Environment<'s>,
    wanted: &[Type<'s>],
) -> Option<Compiled<'s>> {
    let source = expression.text().trim();
    if source.is_empty() {
        expression.missing();
        return None;
    }
    let refusal = match environment.compile(source, wanted) {
        Ok(compiled) => return Some(compiled),
        Err(refusal) => refusal,
    };
    // An expression that the old object has anywhere may use more.
    if let Some(old) = expression.root().old() {
        let for_new = environment.library;
        environment.library = for_new.for_stored();
        let as_stored = environment.compile(source, wanted);
        environment.library = for_new;
        if as_stored.is_ok() && has_text(old.value, expression.text()) {
            return as_stored.ok();
        }
    }
    expression.report(refusal.finding(expression.shown().is_some()));
    None
}

/// `help` says how to bring down a cost that has a bound.
pub(in super::super) fn too_costly(field: Field, what: &str, cost: u64, limit: u64, help: &str) {
    // A size that the server cannot tell is the largest number, of which a tenth is left at least.
    let (cost, help) = match cost >= u64::MAX / 20 {
        true => (
            "has no bound".to_owned(),
            "the server knows no size for some values, such as the result of `string(1)`",
        ),
        false => (format!("is {cost}"), help),
    };
    let message = format!("the estimated cost of {what} {cost}, and the server's limit is {limit}");
    field.fail(Code::LimitExceeded, message).help(help);
}

fn has_text(value: &Value, text: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| has_text(item, text)),
        Value::Object(entries) => entries.values().any(|entry| has_text(entry, text)),
        _ => value == text,
    }
}
