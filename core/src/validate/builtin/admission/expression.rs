//! The CEL expressions of webhooks and policies.

use std::collections::HashSet;

use crate::diagnostic::Code;
use crate::validate::field::Field;
use crate::validate::format::Format;

pub(in super::super) const RESERVED_WORDS: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

pub(super) const IDENTIFIER: Format = Format {
    name: "a CEL identifier",
    rule: "use letters, digits and `_`, with no digit first, and no word that CEL reserves",
    accepts: |text| {
        text.starts_with(|c: char| !c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !RESERVED_WORDS.contains(&text)
    },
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

pub(super) fn required(expression: Field, _scope: Scope) {
    if expression.text().trim().is_empty() {
        expression.missing();
    }
    let _ = Code::InvalidExpression;
}
