//! One spelling for all the values that the server treats as the same.
//!
//! The first character gives the type. Fingerprints hash these texts, so they must not change.

use base64::Engine;
use serde_json::{Number, Value};

use crate::gostd::base64::{BASE64, bytes};
use crate::gostd::time::Time;
use crate::object::{Quantity, is_zero, whole};
use crate::schema::{Node, Shape};

/// No value, a null, or a zero that the server drops.
pub(super) const ABSENT: &str = "-";

/// A value's schema, and whether its parent is a struct, since only struct fields lose their zeros.
#[derive(Clone, Copy)]
pub(super) struct Slot<'s> {
    pub(super) node: Option<&'s Node>,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A field of a built-in struct.
    Field,
    /// A value in a built-in map or list.
    Element,
    /// Part of a custom resource, which the server stores as it is given.
    Verbatim,
}

impl<'s> Slot<'s> {
    pub(super) fn root(node: Option<&'s Node>) -> Self {
        Self { node, role: Role::Verbatim }
    }

    pub(super) fn field(self, name: &str) -> Self {
        let role = match self.builtin_shape() {
            Some(Shape::Struct) => Role::Field,
            Some(Shape::Map) => Role::Element,
            _ => Role::Verbatim,
        };
        Self { node: self.node.and_then(|node| node.field(name)), role }
    }

    pub(super) fn item(self) -> Self {
        let role = if self.builtin_shape() == Some(Shape::List) { Role::Element } else { Role::Verbatim };
        Self { node: self.node.and_then(Node::item), role }
    }

    pub(super) fn type_name(self) -> &'s str {
        self.node.and_then(Node::type_name).unwrap_or_default()
    }

    pub(super) fn builtin_shape(self) -> Option<Shape> {
        self.node.filter(|node| node.is_builtin).map(|node| node.shape)
    }

    /// Whether an empty or zero value here means the same as none.
    pub(super) fn drops_zero(self) -> bool {
        match (self.builtin_shape(), self.node) {
            (Some(Shape::List | Shape::Map | Shape::Bytes), _) => self.role == Role::Field,
            (Some(Shape::Any | Shape::Quantity), _) => false,
            (_, Some(node)) => self.role == Role::Field && node.drops_zero && node.alternative.is_none(),
            // A field newer than our schemas: most Go fields are left out when they are zero.
            (_, None) => self.role == Role::Field,
        }
    }

    pub(super) fn text(self, value: Option<&Value>) -> String {
        match value {
            // Go reads a null element as its zero, and may write empty bytes as null.
            Some(Value::Null) if self.role == Role::Element => match self.builtin_shape() {
                Some(Shape::String | Shape::Bytes) => self.text(Some(&Value::from(""))),
                Some(Shape::Int32 | Shape::Int64 | Shape::Quantity) => self.text(Some(&Value::from(0))),
                _ => ABSENT.to_owned(),
            },
            None | Some(Value::Null) => ABSENT.to_owned(),
            Some(value) if is_zero(value) && self.drops_zero() => ABSENT.to_owned(),
            Some(value) => self.typed_text(value).unwrap_or_else(|| plain_text(value)),
        }
    }

    fn typed_text(self, value: &Value) -> Option<String> {
        match self.builtin_shape()? {
            Shape::Quantity => {
                let amount = Quantity::from_value(value)?;
                // Resource lists are rounded up to thousandths.
                let amount = if self.role == Role::Element { amount.round_up(-3) } else { amount };
                Some(format!("q{amount}"))
            }
            Shape::Bytes => Some(format!("b{}", BASE64.encode(bytes(value)?))),
            Shape::Time => {
                let Time { seconds, nanos, .. } = Time::parse(value.as_str()?)?;
                let micros = if self.node?.has_microseconds { nanos / 1000 } else { 0 };
                Some(format!("t{seconds}.{micros:06}"))
            }
            _ => None,
        }
    }
}

/// The whole number that a JSON number stands for, as `3.0` does for 3.
pub(super) fn integer(number: &Number) -> Option<i64> {
    whole(number).as_ref().unwrap_or(number).as_i64()
}

fn plain_text(value: &Value) -> String {
    match value {
        Value::Null => ABSENT.to_owned(),
        Value::Bool(flag) => format!("?{flag}"),
        Value::Number(number) => match integer(number) {
            Some(integer) => format!("i{integer}"),
            None => format!("f{:016x}", number.as_f64().unwrap_or_default().to_bits()),
        },
        Value::String(text) => format!("s{text}"),
        Value::Array(items) => {
            items.iter().fold("[".to_owned(), |text, item| framed(text, &plain_text(item)))
        }
        Value::Object(map) => {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_unstable_by_key(|(key, _)| *key);
            let add = |text, (key, value): (&String, _)| framed(framed(text, key), &plain_text(value));
            entries.into_iter().fold("{".to_owned(), add)
        }
    }
}

/// Appends a part after its length, so that no part can imitate the end of another.
pub(super) fn framed(mut text: String, part: &str) -> String {
    text.push_str(&part.len().to_string());
    text.push(':');
    text.push_str(part);
    text
}
