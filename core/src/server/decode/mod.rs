//! Would the server's strict decoding take this object?

mod fit;
mod prune;
mod text;

use std::borrow::Cow;

use serde_json::Value;

use super::field::Field;
use super::{Pipeline, defaults};
use crate::diagnostic::{Code, Diagnostic, quote, suggest};
use crate::path::Path;
use crate::schema::{Alternative, Keyword, Node, Shape};
use fit::Misfit;

pub(crate) use prune::prune;

const MAY_BE_OLD: &str = "if the field is newer than the catalogue's schema, give the CRD with `--schema`";

/// An object with its defaults, and the unknown fields that it had. `None` if the defaults are too large.
pub(super) fn decoded(mut object: Value, root: &Node) -> Option<(Value, Vec<Path>)> {
    crate::stored::fold_string_data(&mut object);
    let unknown = prune(&mut object, root);
    Some((defaults::applied(Cow::Owned(object), root)?.into_owned(), unknown))
}

/// Checks the field names and value types of a whole object. The loader has bounded its depth.
pub(super) fn check(object: Field, pipeline: Pipeline) {
    let drops_status = !pipeline.root.is_builtin && pipeline.drops_status();
    let is_catalogued = pipeline.schemas.catalogued(pipeline.resource).is_some();
    Decoder { drops_status, is_catalogued }.value(object, pipeline.root, Context::default());
}

struct Decoder {
    /// The server discards the `status` of such a custom resource before it looks at types.
    drops_status: bool,
    is_catalogued: bool,
}

/// What a value's surroundings change. Whatever the server lets pass is a warning.
#[derive(Clone, Copy, Default)]
struct Context<'s> {
    /// The nearest struct around the value.
    outer: Option<&'s Node>,
    wrong_types_pass: bool,
    unknown_fields_pass: bool,
}

impl Decoder {
    fn value<'s>(&self, place: Field, node: &'s Node, mut context: Context<'s>) {
        if let Some(alternative) = node.alternative {
            // These types decode themselves, and not strictly.
            context.unknown_fields_pass = true;
            if !place.value.is_object() {
                return self.alternative(place, node, alternative, context);
            }
        }
        if let Err(misfit) = fit::check(place.value, node) {
            return self.misfit(place, node, misfit, context);
        }
        match node.shape {
            Shape::Any if node.is_builtin => {}
            Shape::Any if !node.preserves_unknown_fields => self.forbid_fields(place),
            Shape::Struct | Shape::Map | Shape::Any => self.entries(place, node, context),
            _ => self.items(place, node.item(), context),
        }
    }

    fn entries<'s>(&self, place: Field, node: &'s Node, context: Context<'s>) {
        for (key, entry) in place.entries() {
            match node.field(key) {
                // Absent, a zero value or pruned: a null under a known key is never an error.
                Some(_) if entry.value.is_null() => {}
                Some(field) => {
                    let dropped = self.drops_status && place.is_root() && key == "status";
                    let wrong_types_pass = !field.is_builtin && (context.wrong_types_pass || dropped);
                    self.value(entry, field, Context { outer: Some(node), wrong_types_pass, ..context });
                }
                None if node.preserves_unknown_fields => {}
                None if node.takes_any_key => self.forbid_fields(entry),
                None => {
                    let doubt = || (self.is_catalogued && !node.is_builtin).then(|| MAY_BE_OLD.to_owned());
                    self.unknown_field(entry, key, hint(key, node, context.outer).or_else(doubt), context)
                }
            }
        }
    }

    fn items<'s>(&self, place: Field, node: Option<&'s Node>, context: Context<'s>) {
        let Some(node) = node else { return };
        for item in place.items() {
            self.value(item, node, context);
        }
    }

    fn alternative<'s>(&self, place: Field, node: &'s Node, kind: Alternative, context: Context<'s>) {
        match (kind, place.value) {
            (_, Value::Null) | (Alternative::Boolean, Value::Bool(_)) => {}
            (Alternative::Boolean, _) => self.misfit(place, node, Misfit::Type, context),
            (Alternative::Schemas, Value::Array(_)) => {
                for item in place.items() {
                    match item.value {
                        Value::Object(_) | Value::Null => self.entries(item, node, context),
                        _ => self.misfit(item, node, Misfit::Type, context),
                    }
                }
            }
            // A schema's `required` is a list of strings too.
            (Alternative::Strings, Value::Array(_)) => {
                self.items(place, node.field("required").and_then(Node::item), context);
            }
            _ => self.misfit(place, node, Misfit::Type, Context { wrong_types_pass: true, ..context }),
        }
    }

    fn misfit(&self, place: Field, node: &Node, misfit: Misfit, context: Context) {
        // The server's type check overlooks a list where a string with a format belongs.
        let has_format = |keyword: &Keyword| matches!(keyword, Keyword::Format { .. });
        let overlooked = node.shape == Shape::String
            && place.value.is_array()
            && node.checks.keywords.iter().any(has_format);
        let passes = context.wrong_types_pass || overlooked;
        let message = format!("expected {}, found {}", misfit.expected(node), place.described());
        let finding = finding(passes, misfit.code(), message, misfit.help(place.value, node));
        place.report(finding);
        if passes && !node.is_builtin && !node.preserves_unknown_fields {
            self.forbid_fields(place);
        }
    }

    /// In a part of a custom resource that no schema covers, every field is unknown.
    fn forbid_fields(&self, place: Field) {
        for (key, entry) in place.entries() {
            let help = "the schema names no fields here, and lacks `x-kubernetes-preserve-unknown-fields`";
            self.unknown_field(entry, key, Some(help.to_owned()), Context::default());
        }
        for item in place.items() {
            self.forbid_fields(item);
        }
    }

    fn unknown_field(&self, place: Field, key: &str, help: Option<String>, context: Context) {
        let passes = context.unknown_fields_pass;
        let fate = if passes { ", which the server drops silently" } else { "" };
        let message = format!("unknown field {}{fate}", quote(key));
        place.report_at_key(finding(passes, Code::UnknownField, message, help));
    }
}

fn finding(passes: bool, code: Code, message: String, help: Option<impl Into<String>>) -> Diagnostic {
    let mut finding =
        if passes { Diagnostic::warning(code, message) } else { Diagnostic::error(code, message) };
    finding.help = help.map(Into::into);
    finding
}

/// An unknown field is usually misspelt, or indented by one level too much or too little.
fn hint(key: &str, node: &Node, outer: Option<&Node>) -> Option<String> {
    let has_key = |node: &Node| node.shape == Shape::Struct && node.field(key).is_some();
    if let Some(name) = suggest::nearest(key, node.fields().map(|(name, _)| name)) {
        return Some(suggest::did_you_mean(name));
    }
    if outer.is_some_and(has_key) {
        return Some("a field of this name belongs one level further out".to_owned());
    }
    let mut inner = node.fields().filter(|(_, field)| has_key(field.item().unwrap_or(*field)));
    inner.next().map(|(name, _)| format!("a field of this name belongs under {}", quote(name)))
}
