//! Whether one value fits its field, leaving aside what is inside it, and the words for when it does not.

use serde_json::{Number, Value};

use super::text;
use crate::diagnostic::Code;
use crate::gostd::base64;
use crate::schema::{Alternative, Node, Shape};

/// Why a value does not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Misfit {
    Type,
    Range,
    Quantity,
    Base64,
    Time,
}

pub(super) fn check(value: &Value, node: &Node) -> Result<(), Misfit> {
    let unless = |fits: bool, misfit| if fits { Ok(()) } else { Err(misfit) };
    match (node.shape, value) {
        (Shape::Any, _)
        | (Shape::Struct | Shape::Map, Value::Object(_))
        | (Shape::List, Value::Array(_))
        | (Shape::String | Shape::IntOrString, Value::String(_))
        | (Shape::Number, Value::Number(_))
        | (Shape::Boolean, Value::Bool(_)) => Ok(()),
        (Shape::Int32 | Shape::Int64 | Shape::IntOrString, Value::Number(number)) => {
            let number = integer(number)?;
            unless(!is_32_bits(node) || i32::try_from(number).is_ok(), Misfit::Range)
        }
        (Shape::Quantity, Value::String(_) | Value::Number(_)) => {
            unless(text::is_quantity(value), Misfit::Quantity)
        }
        (Shape::Time, Value::String(time)) => {
            unless(text::is_time(time, node.has_microseconds), Misfit::Time)
        }
        (Shape::Bytes, Value::String(encoded)) => unless(base64::decode(encoded).is_some(), Misfit::Base64),
        // Go also reads bytes from a list of numbers.
        (Shape::Bytes, Value::Array(items)) => unless(items.iter().all(is_byte), Misfit::Type),
        // Go gives a null its zero value. A custom resource's null takes the default, if there is one.
        (_, Value::Null) => {
            unless(node.is_builtin || node.is_nullable || node.default.is_some(), Misfit::Type)
        }
        _ => Err(Misfit::Type),
    }
}

/// kubectl sends `2.0` as `2`, so a whole number counts as an integer however it is written.
fn integer(number: &Number) -> Result<i64, Misfit> {
    match (number.as_i64(), number.as_f64()) {
        (Some(integer), _) => Ok(integer),
        (None, Some(float)) if float.fract() != 0.0 => Err(Misfit::Type),
        (None, Some(float)) if float.abs() < i64::MAX as f64 => Ok(float as i64),
        _ => Err(Misfit::Range),
    }
}

fn is_32_bits(node: &Node) -> bool {
    node.is_builtin && node.shape != Shape::Int64
}

fn is_byte(value: &Value) -> bool {
    value.is_null() || value.as_number().is_some_and(|number| matches!(integer(number), Ok(0..=255)))
}

impl Misfit {
    pub(super) fn code(self) -> Code {
        match self {
            Self::Type => Code::WrongType,
            Self::Range => Code::OutOfRange,
            Self::Quantity => Code::InvalidQuantity,
            Self::Base64 => Code::InvalidBase64,
            Self::Time => Code::InvalidTime,
        }
    }

    pub(super) fn expected(self, node: &Node) -> &'static str {
        match (self, node.shape) {
            (Self::Range, _) if is_32_bits(node) => "an integer from -2147483648 to 2147483647",
            (Self::Range, _) => "an integer of at most 64 bits",
            (_, Shape::Struct) if node.alternative == Some(Alternative::Boolean) => "a map or a boolean",
            (_, Shape::Struct | Shape::Map) => "a map",
            (_, Shape::List) => "a list",
            (_, Shape::String) => "a string",
            (_, Shape::Bytes) => "base64 text",
            (_, Shape::Time) => "an RFC 3339 time",
            (_, Shape::Int32 | Shape::Int64) => "an integer",
            (_, Shape::Number) => "a number",
            (_, Shape::Boolean) => "a boolean",
            (_, Shape::Quantity) => "a quantity",
            (_, Shape::IntOrString) => "an integer or a string",
            (_, Shape::Any) => "any value",
        }
    }

    /// Advice is fixed text, so it cannot show a sensitive value.
    pub(super) fn help(self, value: &Value, node: &Node) -> Option<&'static str> {
        Some(match (node.shape, value) {
            (Shape::String | Shape::IntOrString, Value::Bool(_)) => {
                "quote it: without quotes, `true`, `false`, `y`, `n`, `yes`, `no`, `on` and `off` are booleans"
            }
            (Shape::String, Value::Number(_)) => "quote it: without quotes, it is read as a number",
            (Shape::Int32 | Shape::Int64 | Shape::Number, Value::String(text))
                if text.parse::<Number>().is_ok() =>
            {
                "remove the quotes"
            }
            (Shape::Boolean, Value::String(_) | Value::Number(_)) => {
                "write `true` or `false`, without quotes"
            }
            (Shape::List, Value::Object(_) | Value::String(_) | Value::Number(_)) => {
                "start each item with `- `, even if there is only one"
            }
            (Shape::Struct | Shape::Map, Value::Array(_)) => {
                "write `key: value` lines, with no `- ` before them"
            }
            (Shape::Quantity, _) => {
                "write a number, bare or with one of the suffixes m, k, M, G, T, P, E, Ki, Mi, Gi, Ti, Pi and Ei"
            }
            (Shape::Bytes, _) => {
                "encode it as base64 with padding; a Secret takes plain text in `stringData`"
            }
            (Shape::Time, _) if node.has_microseconds => "write it like `2030-01-31T12:00:00.000000Z`",
            (Shape::Time, _) => "write it like `2030-01-31T12:00:00Z`",
            _ => return None,
        })
    }
}
