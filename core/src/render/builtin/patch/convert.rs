//! The transforms of type `convert`.

use serde_json::{Number, Value};

use crate::diagnostic::type_name;
use crate::object::Quantity;
use crate::render::InputError;
use crate::render::builtin::input::Node;
use crate::render::builtin::object::with_doubles;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    String,
    Bool,
    Integer,
    Double,
    Object,
    Array,
}

#[derive(Clone, Copy)]
enum Format {
    None,
    Quantity,
    Json,
}

const TYPES: &[(&str, Type)] = &[
    ("string", Type::String),
    ("bool", Type::Bool),
    ("int", Type::Integer),
    ("int64", Type::Integer),
    ("float64", Type::Double),
    ("object", Type::Object),
    ("array", Type::Array),
];
const FORMATS: &[(&str, Format)] =
    &[("none", Format::None), ("quantity", Format::Quantity), ("json", Format::Json)];

pub(super) struct Conversion<'a> {
    to: Type,
    format: Format,
    at: Node<'a>,
}

impl<'a> Conversion<'a> {
    pub(super) fn read(at: Node<'a>) -> Result<Self, InputError> {
        let format = at.get("format").choice("none", FORMATS)?;
        Ok(Self { to: at.need("toType")?.choice("", TYPES)?, format, at })
    }

    pub(super) fn apply(&self, input: &Value) -> Result<Value, InputError> {
        self.converted(input).ok_or_else(|| {
            let (to, format) = (self.at.get("toType").text(), self.at.get("format").text_or("none"));
            let from = type_name(input);
            self.at.fault(format!("the value, {from}, cannot be converted to `{to}` with format `{format}`"))
        })
    }

    fn converted(&self, input: &Value) -> Option<Value> {
        let from = match input {
            Value::String(_) => Type::String,
            Value::Bool(_) => Type::Bool,
            Value::Number(number) if number.is_f64() => Type::Double,
            Value::Number(_) => Type::Integer,
            _ => return None,
        };
        match (input, self.to, self.format) {
            _ if from == self.to => Some(input.clone()),
            (Value::String(text), to, Format::None) => of_text(text, to),
            (Value::Number(number), to, Format::None) => of_number(number, to),
            (Value::Bool(flag), Type::String, Format::None) => Some(flag.to_string().into()),
            (Value::Bool(flag), Type::Integer, Format::None) => Some(i64::from(*flag).into()),
            (Value::Bool(flag), Type::Double, Format::None) => double(f64::from(*flag)),
            (Value::String(text), Type::Double, Format::Quantity) => {
                double(Quantity::parse(text)?.to_string().parse().ok()?)
            }
            (Value::String(text), Type::Object | Type::Array, Format::Json) => {
                let read: Value = serde_json::from_str(text).ok()?;
                let fits = if self.to == Type::Object { read.is_object() } else { read.is_array() };
                (fits || read.is_null()).then(|| with_doubles(read))
            }
            _ => None,
        }
    }
}

fn of_text(text: &str, to: Type) -> Option<Value> {
    match (to, text) {
        (Type::Integer, _) => text.parse::<i64>().ok().map(Value::from),
        (Type::Double, _) => double(text.parse().ok()?),
        (Type::Bool, "1" | "t" | "T" | "true" | "True" | "TRUE") => Some(true.into()),
        (Type::Bool, "0" | "f" | "F" | "false" | "False" | "FALSE") => Some(false.into()),
        _ => None,
    }
}

fn of_number(number: &Number, to: Type) -> Option<Value> {
    let amount = number.as_f64()?;
    match to {
        Type::String if number.is_f64() => Some(amount.to_string().into()),
        Type::String => Some(number.to_string().into()),
        Type::Bool => Some((amount == 1.0).into()),
        Type::Integer => Some((amount as i64).into()),
        Type::Double => double(amount),
        Type::Object | Type::Array => None,
    }
}

/// `None` for what JSON cannot hold.
pub(super) fn double(amount: f64) -> Option<Value> {
    Number::from_f64(amount).map(Value::Number)
}
