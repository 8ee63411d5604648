//! Turns what the crate `jsonschema` finds into violations. Its own messages quote values, so none is used.

use std::collections::HashSet;
use std::sync::Arc;

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use super::values::UNUSABLE_PATTERN;
use super::violation::{Problem, Violation, Violations};
use crate::diagnostic::{Code, quote};
use crate::format::openapi::format_named;
use crate::gostd::regexp::Pattern;
use crate::path::Segment;
use crate::schema::{GO_PATTERN, Keyword, Unit};

pub(super) fn check(validator: &Validator, object: &Value, violations: &mut Violations) {
    if !validator.is_valid(object) {
        // Several branches can make the same demand.
        let mut seen = HashSet::new();
        let is_new =
            |error: &ValidationError| seen.insert(format!("{} {:?}", error.instance_path(), error.kind()));
        validator.iter_errors(object).filter(is_new).for_each(|error| violations.append(of(&error, object)));
    }
}

/// The server decodes these by itself, whatever a schema lists.
fn is_standard(way: &[Segment]) -> bool {
    match way {
        [Segment::Key(top)] => matches!(top.as_str(), "apiVersion" | "kind" | "metadata"),
        [_, Segment::Key(top)] => top == "metadata",
        _ => false,
    }
}

fn of<'s>(error: &ValidationError, object: &Value) -> Violations<'s> {
    let way = way_to(error.instance_path().as_str(), object);
    let at = |key: Option<&str>, problem| {
        let way =
            key.map(|key| Segment::Key(key.to_owned())).into_iter().chain(way.iter().cloned()).collect();
        Violation { problem, way, has_alternatives: false }
    };
    match error.kind() {
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let unknown = unexpected.iter().map(|key| at(Some(key), Problem::UnknownKey));
            Violations(unknown.filter(|violation| !is_standard(&violation.way)).collect())
        }
        Kind::PropertyNames { error } => Violations(vec![at(error.instance().as_str(), Problem::UnknownKey)]),
        Kind::Required { property } => Violations(vec![at(property.as_str(), Problem::Missing)]),
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } if !context.is_empty() => {
            let branch = |errors: &Vec<ValidationError>| {
                let mut found = Violations(errors.iter().flat_map(|error| of(error, object).0).collect());
                // The choice among branches looks at ways from here.
                found.0.iter_mut().for_each(|it| it.way.truncate(it.way.len().saturating_sub(way.len())));
                found
            };
            let mut nearest = Violations::nearest(context.iter().map(branch).collect());
            nearest.0.iter_mut().for_each(|violation| violation.way.extend_from_slice(&way));
            nearest
        }
        other => Violations(vec![at(None, problem(other))]),
    }
}

fn problem<'s>(kind: &Kind) -> Problem<'s> {
    let unmet = |keyword| Problem::UnmetInFull(Box::new(keyword));
    let size = |unit, limit: &u64, is_upper| unmet(Keyword::Size { unit, limit: *limit, is_upper });
    let bound = |limit: &Value, is_upper, is_exclusive| {
        unmet(Keyword::Bound { limit: limit.as_f64().unwrap_or_default(), is_upper, is_exclusive })
    };
    let pattern = |source: &str| unmet(Keyword::Pattern(Arc::new(Pattern::new(source))));
    let contains = |code, amount: String| {
        Problem::Other(code, format!("expected {amount} of the items to fit the schema's `contains`"))
    };
    match kind {
        Kind::Type { kind } => {
            let names = match kind {
                TypeKind::Single(name) => vec![name.to_string()],
                TypeKind::Multiple(names) => names.iter().map(|name| name.to_string()).collect(),
            };
            unmet(Keyword::Type { names, has_format: false })
        }
        Kind::Constant { expected_value } => unmet(Keyword::Allowed(vec![Value::clone(expected_value)])),
        Kind::Enum { options } => unmet(Keyword::Allowed(options.as_array().cloned().unwrap_or_default())),
        Kind::Minimum { limit } => bound(limit, false, false),
        Kind::Maximum { limit } => bound(limit, true, false),
        Kind::ExclusiveMinimum { limit } => bound(limit, false, true),
        Kind::ExclusiveMaximum { limit } => bound(limit, true, true),
        Kind::MultipleOf { multiple_of } => unmet(Keyword::MultipleOf(*multiple_of)),
        Kind::MinLength { limit } => size(Unit::Characters, limit, false),
        Kind::MaxLength { limit } => size(Unit::Characters, limit, true),
        Kind::MinItems { limit } => size(Unit::Items, limit, false),
        Kind::MaxItems { limit } => size(Unit::Items, limit, true),
        Kind::AdditionalItems { limit } => size(Unit::Items, &(*limit as u64), true),
        Kind::MinProperties { limit } => size(Unit::Entries, limit, false),
        Kind::MaxProperties { limit } => size(Unit::Entries, limit, true),
        Kind::Pattern { pattern: source } => pattern(source),
        Kind::Custom { keyword, message } if keyword == GO_PATTERN && !message.is_empty() => pattern(message),
        Kind::Custom { .. } | Kind::BacktrackLimitExceeded { .. } => UNUSABLE_PATTERN,
        Kind::Format { format } => match format_named(format) {
            Some(format) => unmet(Keyword::Format { format, needs_text: false }),
            None => {
                Problem::Other(Code::InvalidValue, format!("expected text in the format {}", quote(format)))
            }
        },
        Kind::ContentEncoding { content_encoding: form }
        | Kind::ContentMediaType { content_media_type: form } => {
            Problem::Other(Code::InvalidValue, format!("expected content in {}", quote(form)))
        }
        Kind::Contains => contains(Code::Required, "at least 1".to_owned()),
        Kind::MinContains { limit } => contains(Code::Required, format!("at least {limit}")),
        Kind::MaxContains { limit } => contains(Code::Forbidden, format!("at most {limit}")),
        Kind::UniqueItems => {
            Problem::Other(Code::DuplicateValue, "two items of this list are equal".to_owned())
        }
        Kind::UnevaluatedItems { .. } => {
            Problem::Other(Code::Forbidden, "this list has items that the schema does not allow".to_owned())
        }
        Kind::OneOfMultipleValid { context } => {
            Problem::Ambiguous(context.iter().filter(|errors| errors.is_empty()).count().max(2))
        }
        Kind::Referencing(_) => Problem::Unsupported("a reference"),
        _ => unmet(Keyword::Not(Box::default())),
    }
}

/// From the inside out. Only the object tells whether a step of digits is a key or a position.
fn way_to(pointer: &str, object: &Value) -> Vec<Segment> {
    let mut here = object;
    let step = |step: &str| match step.parse::<usize>().ok().filter(|_| here.is_array()) {
        Some(index) => {
            here = &here[index];
            Segment::Index(index)
        }
        None => {
            let key = step.replace("~1", "/").replace("~0", "~");
            here = &here[&key];
            Segment::Key(key)
        }
    };
    let mut way: Vec<_> = pointer.split('/').skip(1).map(step).collect();
    way.reverse();
    way
}
