//! The CEL expressions of webhooks and policies. Their types and their costs are not checked.
//! As `validateCELCondition`.

use std::collections::HashSet;

use crate::cel::{self, Reference};
use crate::diagnostic::{Code, quote};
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

/// What an expression can refer to, besides the request and its objects.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s> {
    pub(super) has_params: bool,
    pub(super) has_authorizer: bool,
    pub(super) variables: Option<&'s HashSet<&'s str>>,
}

impl Scope<'_> {
    pub(super) const WEBHOOK: Self = Self { has_params: false, has_authorizer: true, variables: None };
}

pub(super) fn required(expression: Field, scope: Scope) {
    for Reference { variable, fields } in read(expression).into_iter().flatten() {
        let lacking = match (variable.as_str(), scope.variables, fields.first()) {
            ("object" | "oldObject" | "request" | "namespaceObject", ..) => continue,
            ("params", ..) if scope.has_params => continue,
            ("authorizer", ..) if scope.has_authorizer => continue,
            ("variables", Some(known), Some(name)) if !known.contains(name.as_str()) => name,
            ("variables", Some(_), _) => continue,
            _ => &variable,
        };
        return refuse(expression, lacking, "is no variable that this expression can use");
    }
}

/// Refuses an expression that is blank or does not parse. Otherwise gives what it reads, if that can be told.
pub(in super::super) fn read(expression: Field<'_>) -> Option<Vec<Reference>> {
    let text = expression.text().trim();
    if text.is_empty() {
        expression.missing();
        return None;
    }
    if let Some(finding) = cel::syntax_finding(text) {
        expression.report(finding);
        return None;
    }
    cel::references(text)
}

/// Reports a name in an expression, without showing it if the expression is sensitive.
pub(in super::super) fn refuse(expression: Field, name: &str, predicate: &str) {
    let name = expression.shown().map_or_else(|| "a name in here".to_owned(), |_| quote(name));
    expression.fail(Code::InvalidExpression, format!("{name} {predicate}"));
}
