//! The comparisons of a filter, as `Equal` and `Less` in client-go's copy of Go's `text/template`.

use std::cmp::Ordering;

use serde_json::Value;

use crate::diagnostic::{Code, Error, type_name};

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Operator {
    pub(super) fn from_sign(sign: &str) -> Option<Self> {
        Some(match sign {
            "==" => Self::Equal,
            "!=" => Self::NotEqual,
            "<" => Self::Less,
            "<=" => Self::LessOrEqual,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrEqual,
            _ => return None,
        })
    }

    pub(super) fn holds(self, left: &Value, right: &Value) -> Result<bool, Error> {
        let order = self.order(left, right).ok_or_else(|| {
            let verb = if self.is_equality() { "compare" } else { "order" };
            let message = format!("a filter in braces cannot {verb} {} and {}", kind(left), kind(right));
            Error::new(Code::WrongType, message)
        })?;
        Ok(match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        })
    }

    fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    fn order(self, left: &Value, right: &Value) -> Option<Ordering> {
        match (left, right) {
            (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
            (Value::Bool(left), Value::Bool(right)) if self.is_equality() => Some(left.cmp(right)),
            _ => match (left.as_i64(), right.as_i64()) {
                (Some(left), Some(right)) => Some(left.cmp(&right)),
                (None, None) => left.as_f64()?.partial_cmp(&right.as_f64()?),
                _ => None,
            },
        }
    }
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Number(number) if number.is_i64() => "an integer",
        Value::Number(_) => "a decimal number",
        other => type_name(other),
    }
}
