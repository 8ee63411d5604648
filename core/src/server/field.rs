//! A value of the object under check, which knows its place and its old value.

use serde_json::Value;

use super::defaults;
use super::findings::{Findings, Reported};
use super::trail::{Spot, Step};
use crate::cel::Library;
use crate::diagnostic::{Code, Diagnostic, quote, type_name};
use crate::object::{Quantity, Read, is_zero, keys_of};
use crate::path::{Path, Segment};
use crate::schema::Node;
use crate::server::Gate;

/// One place of the object. Where the object has nothing, the value is null, so no step can fail.
///
/// The readers give Go's zero for null, and for a wrong type, which decoding has reported.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) value: &'a Value,
    /// `None` unless this is an update.
    old: Option<&'a Value>,
    spot: Spot,
    /// In a list or among a map's entries, a null stands for a zero value and not for absence.
    is_element: bool,
    findings: &'a Findings<'a>,
}

/// Moving about.
impl<'a> Field<'a> {
    pub(super) fn of(findings: &'a Findings<'a>) -> Self {
        let old = findings.subject.old;
        Self { value: findings.subject.manifest.object(), old, spot: Spot::ROOT, is_element: false, findings }
    }

    /// The whole object.
    pub(crate) fn root(self) -> Self {
        Self::of(self.findings)
    }

    /// A field further in, such as `template.spec`.
    pub(crate) fn at(self, dotted: &'static str) -> Self {
        keys_of(dotted).fold(self, |field, name| {
            let old = field.old.map(|old| old.key(name));
            field.child(Step::Key(name), field.value.key(name), old, false)
        })
    }

    /// One entry of a map, whose key may have dots.
    pub(crate) fn key(self, key: &str) -> Self {
        let old = self.old.map(|old| old.key(key));
        self.child(self.findings.trail.copy_key(key), self.value.key(key), old, false)
    }

    /// One item of a list. Its old value is the one at the same position.
    pub(crate) fn item(self, index: usize) -> Self {
        let is_element = index < self.len();
        self.child(Step::Index(index), &self.value[index], self.old.map(|old| &old[index]), is_element)
    }

    /// The items of a list; none for any other value.
    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone {
        (0..self.value.as_array().map_or(0, Vec::len)).map(move |index| self.item(index))
    }

    /// The entries of a map; none for any other value.
    pub(crate) fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.value.entries().map(move |(key, value)| {
            let old = self.old.map(|old| old.key(key));
            (key.as_str(), self.child(Step::Key(key), value, old, true))
        })
    }

    /// The same place in the old object, or `None` unless this is an update. Messages never show its values.
    pub(crate) fn old(self) -> Option<Self> {
        self.old.map(|value| Self { value, ..self })
    }

    /// Takes a zero for absence, as the server does wherever its Go field is no pointer.
    pub(crate) fn filled(self) -> Self {
        if self.is_zero() { self.absent() } else { self }
    }

    /// The server's default, if the field is absent.
    pub(crate) fn or_default(self) -> Self {
        let owner = self.value.is_null().then(|| self.owner()).flatten();
        Self {
            value: owner.and_then(|(owner, name)| defaults::of(owner, &name)).unwrap_or(self.value),
            ..self
        }
    }

    /// This place with no value, which every check passes.
    pub(crate) fn absent(self) -> Self {
        Self { value: &Value::Null, is_element: false, ..self }
    }

    pub(crate) fn is_root(self) -> bool {
        self.spot == Spot::ROOT
    }

    pub(crate) fn path(self) -> Path {
        self.findings.trail.path(self.spot)
    }

    /// Looked up from the root on each call.
    pub(crate) fn schema(self) -> Option<&'a Node> {
        self.schema_at(&self.path())
    }

    /// The built-in struct of which this is a field, and the field's name.
    pub(crate) fn owner(self) -> Option<(&'a Node, String)> {
        let mut path = self.path();
        let Some(Segment::Key(name)) = path.pop() else { return None };
        Some((self.schema_at(&path).filter(|owner| owner.type_name().is_some())?, name))
    }

    /// Whether the gate is on in the release that the object is checked for.
    pub(crate) fn enabled(self, gate: Gate) -> bool {
        self.findings.subject.gates.enabled(gate)
    }

    /// What that release offers to a new CEL expression.
    pub(super) fn cel_library(self) -> Library {
        self.findings.subject.gates.cel_library()
    }

    /// A copy of a value of this place, without the fields that the release drops.
    pub(super) fn without_disabled(self, value: &Value) -> Value {
        let mut copy = value.clone();
        if let Some(node) = self.schema() {
            super::strategy::drop_fields(&mut copy, None, node, self.findings.subject.gates);
        }
        copy
    }

    /// The new and the old value with their defaults, if both are what the two manifests have at this place.
    pub(super) fn decoded_pair(self) -> Option<[&'a Value; 2]> {
        let (subject, path) = (&self.findings.subject, self.path());
        let (root, objects) = (subject.root?, [subject.manifest.object(), subject.old?]);
        let at = |object: &'a Value| path.get(object).unwrap_or(&Value::Null);
        if objects.map(at) != [self.value, self.old?] {
            return None;
        }
        let decode = |object: &Value| Some(super::decode::decoded(object.clone(), root)?.0);
        let decoded = self.findings.decoded.get_or_init(|| Some([decode(objects[0])?, decode(objects[1])?]));
        Some(decoded.as_ref()?.each_ref().map(at))
    }

    /// Whether the old object came from a cluster. Then a field that the manifest leaves out may be the
    /// server's or another writer's, and an apply keeps it. Left out since an old manifest, a field is removed.
    pub(crate) fn old_is_live(self) -> bool {
        self.findings.subject.old_is_live
    }

    fn schema_at(self, path: &Path) -> Option<&'a Node> {
        path.segments().iter().try_fold(self.findings.subject.root?, |node, segment| match segment {
            Segment::Key(key) => node.field(key),
            _ => node.item(),
        })
    }

    #[inline]
    fn child(self, step: Step<'a>, value: &'a Value, old: Option<&'a Value>, is_element: bool) -> Self {
        Self { value, old, spot: self.findings.trail.extend(self.spot, step), is_element, ..self }
    }
}

/// Reading.
impl<'a> Field<'a> {
    /// Whether there is a value, be it a zero: Go's `!= nil`.
    pub(crate) fn is_set(self) -> bool {
        self.is_element || !self.value.is_null()
    }

    pub(crate) fn is_null(self) -> bool {
        self.value.is_null()
    }

    /// Whether the value is null, `false`, `0`, `""`, `[]` or `{}`.
    pub(crate) fn is_zero(self) -> bool {
        is_zero(self.value)
    }

    /// The bytes of a string, the items of a list or the entries of a map.
    pub(crate) fn len(self) -> usize {
        match self.value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.len(),
            Value::Object(entries) => entries.len(),
            _ => 0,
        }
    }

    pub(crate) fn text(self) -> &'a str {
        self.value.text()
    }

    /// `None` if the field is absent, or the number of an int-or-string.
    pub(crate) fn given_text(self) -> Option<&'a str> {
        self.value.as_str().or((self.is_element && self.value.is_null()).then_some(""))
    }

    /// `None` if the field is absent, or the string of an int-or-string.
    pub(crate) fn integer(self) -> Option<i64> {
        let zero = (self.is_element && self.value.is_null()).then_some(0);
        self.value.as_i64().or_else(|| self.value.as_f64().map(|float| float as i64)).or(zero)
    }

    pub(crate) fn is_true(self) -> bool {
        self.value == true
    }

    pub(crate) fn is_false(self) -> bool {
        self.value == false
    }

    pub(crate) fn quantity(self) -> Option<Quantity> {
        Quantity::from_value(self.value)
            .or_else(|| (self.is_element && self.value.is_null()).then(Quantity::default))
    }
}

/// Reporting. A user's value enters a message only through `shown`, `named` or `described`.
impl<'a> Field<'a> {
    /// An error at the value or, if that is absent, at the nearest key.
    pub(crate) fn fail(self, code: Code, message: impl Into<String>) -> Reported<'a> {
        self.report(Diagnostic::error(code, message))
    }

    /// An error at the key of the value.
    pub(crate) fn fail_key(self, code: Code, message: impl Into<String>) -> Reported<'a> {
        self.report_at_key(Diagnostic::error(code, message))
    }

    pub(crate) fn report(self, finding: Diagnostic) -> Reported<'a> {
        self.findings.at_value(self.path(), finding)
    }

    pub(crate) fn report_at_key(self, finding: Diagnostic) -> Reported<'a> {
        self.findings.at_key(self.path(), finding)
    }

    /// A scalar in backticks, or `None` if it is sensitive or no scalar.
    pub(crate) fn shown(self) -> Option<String> {
        let text = match self.value {
            Value::String(text) => text.clone(),
            Value::Bool(_) | Value::Number(_) => self.value.to_string(),
            Value::Null | Value::Array(_) | Value::Object(_) => return None,
        };
        let is_old = self.old.is_some_and(|old| std::ptr::eq(old, self.value));
        (!is_old && self.findings.is_public(&self.path(), &text)).then(|| quote(&text))
    }

    /// Whether the object or the old one has any sensitive value, so that nothing derived from them can be shown.
    pub(crate) fn has_secrets(self) -> bool {
        let subject = &self.findings.subject;
        let mut objects = [subject.manifest.object()].into_iter().chain(subject.old);
        subject.redactor.is_some_and(|redactor| objects.any(|object| !redactor.sensitive(object).is_empty()))
    }

    /// The value in backticks, or else "this value".
    pub(crate) fn named(self) -> String {
        self.shown().unwrap_or_else(|| "this value".to_owned())
    }

    /// Such as "the number `3`", or just "a number" if it is sensitive.
    pub(crate) fn described(self) -> String {
        let vague = type_name(self.value);
        match self.shown() {
            Some(shown) => format!("the {} {shown}", vague.trim_start_matches("a ")),
            None => vague.to_owned(),
        }
    }
}
