//! What a custom resource's schema asks beyond field names and types.

mod correlated;
mod embedded;
#[cfg(feature = "json-schema")]
mod full;
mod message;
mod rules;
mod scale;
mod values;
mod violation;

use std::borrow::Cow;

use serde_json::Value;

use super::field::Field;
use super::{Pipeline, defaults, metadata};
use crate::cel::Budget;
use crate::diagnostic::{Code, Diagnostic};
use crate::format::DNS_SUBDOMAIN;
use crate::object::with_integers;
use crate::path::Segment;
use crate::schema::Node;
use correlated::Correlated;
use violation::Violations;

pub(super) fn check(object: Field, pipeline: Pipeline) {
    metadata::check(object.at("metadata"), DNS_SUBDOMAIN, pipeline.resource.namespaced);
    let (schema, scale) = (pipeline.root, pipeline.schemas.scale_paths(pipeline.resource));
    let stages = Stages { schema, drops_status: pipeline.drops_status() };
    if check_values(object, &stages, scale).is_none() {
        let message = "the defaults would make this object too large, so its values were not checked";
        object.report(Diagnostic::note(Code::NotChecked, message));
    }
    if schema.checks.has_embedded {
        let kept = object.entries().filter(|(key, _)| !(stages.drops_status && *key == "status"));
        kept.for_each(|(key, entry)| embedded::check(entry, schema.member_or_any(key)));
    }
}

fn check_values(object: Field, stages: &Stages, scale: &Value) -> Option<()> {
    let old = match object.old() {
        Some(old) => Some(stages.stored(old.value, object.old_is_live())?),
        None => None,
    };
    let new = stages.submitted(named(object), old.as_deref())?;
    let mut violations = stages.violations(&new, old.as_deref());
    // Whether an apply removes what the manifest leaves out depends on who wrote it, so both ways must fail.
    if let Some(live) = old.as_deref().filter(|_| violations.len() > 0 && object.old_is_live()) {
        let merged = stages
            .submitted(Cow::Owned(correlated::merged(object.value, live, stages.schema)), Some(live))?;
        violations.keep_shared(&stages.violations(&merged, Some(live)));
    }
    message::report(object, violations);
    scale::check(object, &new, scale);
    Some(())
}

/// Checks the `default` of a schema in a CRD against that schema: types, values and rules, but not field names.
pub(super) fn check_default(default: Field, schema: &Value) {
    let (schema, value) = (Node::of(schema), with_integers(default.value.clone()));
    let (node, mut budget) = (Correlated::new(&value, &schema), Budget::default());
    let mut violations = Violations::of(|violations| values::check(node, violations));
    // It must do both for an update that keeps it and for a new object.
    for old in [Some(&value), None] {
        if violations.len() == 0 {
            rules::check(Correlated { old, ..node }, false, &mut budget, &mut violations);
        }
    }
    message::report(default, violations);
}

/// What the server does with the objects of one kind.
struct Stages<'s> {
    schema: &'s Node,
    /// A subresource `status` can be written only on its own.
    drops_status: bool,
}

impl<'s> Stages<'s> {
    /// The old object as the server reads it back.
    fn stored<'v>(&self, old: &'v Value, is_live: bool) -> Option<Cow<'v, Value>> {
        let mut old = Cow::Borrowed(old);
        if self.drops_status && !is_live {
            set(&mut old, "status", None);
        }
        defaults::applied(old, self.schema)
    }

    /// The object as it reaches validation.
    fn submitted<'v>(&self, new: Cow<'v, Value>, stored: Option<&Value>) -> Option<Cow<'v, Value>> {
        let mut new = defaults::applied(new, self.schema)?;
        if self.drops_status {
            set(&mut new, "status", stored.and_then(|stored| stored.get("status")));
        }
        Some(new)
    }

    fn violations(&self, value: &Value, old: Option<&Value>) -> Violations<'s> {
        let node = Correlated { old, is_whole_object: true, ..Correlated::new(value, self.schema) };
        let mut violations = Violations::of(|violations| {
            #[cfg(feature = "json-schema")]
            if let Some(validator) = self.schema.checks.full.as_ref().and_then(|full| full.validator()) {
                return full::check(validator, value, violations);
            }
            values::check(node, violations)
        });
        let duplicates = |value| {
            Violations::of(|violations| values::check_lists(Correlated::new(value, self.schema), violations))
        };
        // One duplicate anywhere in the old object excuses all in the new one.
        if old.is_none_or(|old| duplicates(old).len() == 0) {
            violations.append(duplicates(value));
        }
        if !violations.blocks_rules() {
            rules::check(node, true, &mut Budget::default(), &mut violations);
        }
        if self.drops_status && old.is_some() {
            violations.0.retain(
                |violation| !matches!(violation.way.last(), Some(Segment::Key(key)) if key == "status"),
            );
        }
        violations
    }
}

/// With the name that the server would make up, and without an empty `generateName`.
fn named<'a>(object: Field<'a>) -> Cow<'a, Value> {
    let (mut whole, mut metadata) = (Cow::Borrowed(object.value), Cow::Borrowed(&object.value["metadata"]));
    if object.at("metadata.generateName").is_zero() {
        set(&mut metadata, "generateName", None);
    } else {
        set(&mut metadata, "name", Some(&metadata::name_of(object).into()));
    }
    if let Cow::Owned(metadata) = metadata {
        set(&mut whole, "metadata", Some(&metadata));
    }
    whole
}

fn set(map: &mut Cow<Value>, key: &str, value: Option<&Value>) {
    if map.get(key) != value
        && let Some(entries) = map.to_mut().as_object_mut()
    {
        match value {
            Some(value) => entries.insert(key.to_owned(), value.clone()),
            None => entries.shift_remove(key),
        };
    }
}
