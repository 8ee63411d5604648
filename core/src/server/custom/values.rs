//! Checks values against the keywords of their schemas.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::correlated::{Correlated, Step, identity};
use super::violation::{Problem, Violations};
use crate::gostd::regexp::Pattern;
use crate::object::member;
use crate::schema::{Keyword, ListType, Node};

pub(super) const UNUSABLE_PATTERN: Problem = Problem::Unsupported("a pattern that is faulty or too large");

pub(super) fn check<'s>(node: Correlated<'_, 's>, violations: &mut Violations<'s>) {
    let start = violations.len();
    for keyword in &node.schema.checks.keywords {
        match (keyword, node.value) {
            // Only these two apply to a null.
            (Keyword::Type { .. }, Value::Null) if node.schema.is_nullable => {}
            (Keyword::Type { .. } | Keyword::Allowed(_), _) if !keyword.is_met_by(node.value) => {
                violations.add(Problem::Unmet(keyword));
                break;
            }
            (Keyword::Type { .. } | Keyword::Allowed(_), _) | (_, Value::Null) => {}
            (_, Value::Object(_) | Value::Array(_)) => check_keyword(keyword, node, violations),
            _ if violations.has_error_since(start) => break,
            _ => check_keyword(keyword, node, violations),
        }
    }
    node.each_inside(|step, inner| violations.inside(step, |violations| check(inner, violations)));
    if violations.len() > start && node.is_unchanged() {
        violations.excuse_since(start);
    }
}

/// Checks that the items of sets, and the keys of keyed lists, are unique.
pub(super) fn check_lists<'s>(node: Correlated<'_, 's>, violations: &mut Violations<'s>) {
    if !node.schema.checks.has_unique_lists {
        return;
    }
    if node.schema.list_type != ListType::Atomic {
        unique(node, violations);
    }
    node.each_inside(|step, inner| violations.inside(step, |violations| check_lists(inner, violations)));
}

fn check_keyword<'s>(keyword: &'s Keyword, node: Correlated<'_, 's>, violations: &mut Violations<'s>) {
    let branch = |schema: &'s Node| {
        Violations::of(|violations| check(Correlated::new(node.value, schema), violations))
    };
    match (keyword, node.value) {
        (Keyword::Pattern(pattern), Value::String(text)) => match pattern.is_in(text) {
            Some(true) => {}
            Some(false) => violations.add(Problem::Unmet(keyword)),
            None => violations.add(UNUSABLE_PATTERN),
        },
        (Keyword::Required(names), Value::Object(entries)) => {
            for name in names.iter().filter(|name| member(entries, name).is_none()) {
                violations.inside(Step::Key(name), |violations| violations.add(Problem::Missing));
            }
        }
        (Keyword::AllOf(branches), _) => branches.iter().for_each(|schema| violations.append(branch(schema))),
        (Keyword::AnyOf(branches), _) => choose(branches.iter().map(branch), false, violations),
        (Keyword::OneOf(branches), _) => choose(branches.iter().map(branch), true, violations),
        (Keyword::Not(schema), _) => match branch(schema) {
            found if found.len() == 0 => violations.add(Problem::Unmet(keyword)),
            notes if !notes.has_error_since(0) => violations.append(notes),
            _ => {}
        },
        (Keyword::Condition(parts), _) => violations.append(match branch(&parts[0]) {
            found if found.len() == 0 => branch(&parts[1]),
            notes if !notes.has_error_since(0) => notes,
            _ => branch(&parts[2]),
        }),
        (Keyword::ByKey(patterns, others), Value::Object(entries)) => {
            by_key(entries, node.schema, patterns, others.as_deref(), violations);
        }
        (Keyword::KeyNames(schema), Value::Object(entries)) => key_names(entries, schema, violations),
        (Keyword::UniqueItems, _) if node.schema.list_type == ListType::Atomic => unique(node, violations),
        (Keyword::Unsupported(what), _) => violations.add(Problem::Unsupported(what)),
        _ if !keyword.is_met_by(node.value) => violations.add(Problem::Unmet(keyword)),
        _ => {}
    }
}

/// Takes the violations of each branch of `anyOf` or `oneOf`.
fn choose<'s>(
    branches: impl Iterator<Item = Violations<'s>>,
    only_one: bool,
    violations: &mut Violations<'s>,
) {
    let (mut fitting, mut doubts, mut failed) = (0, Violations::default(), Vec::new());
    for branch in branches {
        match branch.len() {
            0 if !only_one => return,
            0 => fitting += 1,
            _ if branch.has_error_since(0) => failed.push(branch),
            _ => doubts.append(branch),
        }
    }
    match fitting {
        0 if doubts.len() == 0 => violations.append(Violations::nearest(failed)),
        0 | 1 => violations.append(doubts),
        _ => violations.add(Problem::Ambiguous(fitting)),
    }
}

fn unique<'s>(node: Correlated<'_, 's>, violations: &mut Violations<'s>) {
    let Some(items) = node.value.as_array().filter(|items| items.len() > 1) else { return };
    let (keys, mut seen) = (&node.schema.list_keys, HashSet::with_capacity(items.len()));
    for (index, item) in items.iter().enumerate() {
        if (item.is_object() || keys.is_empty()) && !seen.insert(identity(item, node.schema)) {
            violations.inside(Step::Index(index), |violations| violations.add(Problem::Duplicate(keys)));
        }
    }
}

fn by_key<'s>(
    entries: &Map<String, Value>,
    outer: &Node,
    patterns: &'s [(Arc<Pattern>, Node)],
    others: Option<&'s Node>,
    violations: &mut Violations<'s>,
) {
    for (key, value) in entries {
        let mut schemas = Vec::new();
        for (pattern, schema) in patterns {
            let Some(applies) = pattern.is_in(key) else { return violations.add(UNUSABLE_PATTERN) };
            schemas.extend(applies.then_some(schema));
        }
        violations.inside(Step::Key(key), |violations| {
            if schemas.is_empty() && outer.property(key).is_none() {
                let Some(others) = others else { return violations.add(Problem::UnknownKey) };
                schemas.push(others);
            }
            schemas.into_iter().for_each(|schema| check(Correlated::new(value, schema), violations));
        });
    }
}

fn key_names<'s>(entries: &Map<String, Value>, schema: &'s Node, violations: &mut Violations<'s>) {
    for key in entries.keys() {
        let found =
            Violations::of(|violations| check(Correlated::new(&key.as_str().into(), schema), violations));
        violations.inside(Step::Key(key), |violations| match found.has_error_since(0) {
            true => violations.add(Problem::UnknownKey),
            false => violations.append(found),
        });
    }
}
