//! The variables that an expression reads.

use super::parse::parse;
use super::syntax::{Expr, Form};
use super::value::Val;

/// Of functions and types that the server has, and we do not run.
const NAMESPACES: &str =
    "base64 cel cidr dyn format google ip jsonpatch kubernetes lists math net optional regex sets strings";

/// Such as `self.spec.size`.
pub(crate) struct Reference {
    pub(crate) variable: String,
    pub(crate) fields: Vec<String>,
}

/// `None` if the expression cannot be parsed.
pub(crate) fn references(expression: &str) -> Option<Vec<Reference>> {
    let mut found = Vec::new();
    collect(&parse(expression).ok()?, &[], &mut found);
    Some(found)
}

fn collect(expr: &Expr, declared: &[String], found: &mut Vec<Reference>) {
    let (mut of, mut fields) = (expr, Vec::new());
    while let (Form::Select(member, _), [inner]) = (&of.form, of.parts.as_slice()) {
        fields.insert(0, member.written.clone());
        of = inner;
    }
    match (&of.form, of.parts.split_first()) {
        (Form::Name(name), _) => {
            let is_known = declared.contains(name) || Val::type_named(name).is_some();
            if !is_known && !NAMESPACES.split(' ').any(|namespace| namespace == name) {
                found.push(Reference { variable: name.clone(), fields });
            }
        }
        (Form::Loop(_, names), Some((range, body))) => {
            collect(range, declared, found);
            body.iter().for_each(|part| collect(part, &[declared, names].concat(), found));
        }
        _ => of.parts.iter().for_each(|part| collect(part, declared, found)),
    }
}
