//! Turns a message into what Go's `encoding/json` writes for the same struct.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Map, Value};

use super::problem::Problem;
use super::table::{self, Field, Shape, Type};
use super::time;
use super::wire::{Entries, Sent};

/// Only a CRD's schema can nest without end. This is the limit that JSON bodies have too.
const MAX_DEPTH: usize = 128;

pub(super) fn message(fields: &[Field], bytes: &[u8], depth: usize) -> Result<Value, Problem> {
    if depth >= MAX_DEPTH {
        return Err(Problem::new("it is nested too deeply"));
    }
    let entries = Entries::read(bytes)?;
    let mut object = Map::new();
    for field in fields {
        let sent = entries.get(field.number);
        // Go sends every field but a nil one, so any other that is absent is from a release that the sender lacks.
        if sent.is_absent() {
            object.extend(field.is_null_when_absent.then(|| (field.name.to_owned(), Value::Null)));
            continue;
        }
        match value(field, sent, depth + 1).map_err(|problem| problem.within(field.name))? {
            Value::Object(inlined) if field.name.is_empty() => object.extend(inlined),
            zero if field.omits_zero && is_zero(&zero) => {}
            value => drop(object.insert(field.name.to_owned(), value)),
        }
    }
    // Of several forms, Go prefers the one with the highest number, which was inserted last.
    let has_forms = fields.first().is_some_and(|field| field.name == "|");
    Ok(if has_forms { object.shift_remove("|").unwrap_or_default() } else { Value::Object(object) })
}

fn value(field: &Field, sent: Sent, depth: usize) -> Result<Value, Problem> {
    match (field.shape, field.of) {
        (Shape::Single, of) => single(of, sent, depth),
        (Shape::List, of @ (Type::Bool | Type::Int32 | Type::Int64)) => {
            Ok(sent.integers()?.into_iter().map(|it| integer(of, it)).collect())
        }
        (Shape::List, of) => sent.each().map(|item| single(of, item, depth + 1)).collect(),
        (Shape::Map, of) => {
            let pair = |item: Sent| {
                let pair = Entries::read(item.bytes()?)?;
                Ok((pair.get(1).text()?.into_owned(), single(of, pair.get(2), depth + 1)?))
            };
            sent.each().map(pair).collect()
        }
    }
}

fn single(of: Type, sent: Sent, depth: usize) -> Result<Value, Problem> {
    match of {
        Type::Bool | Type::Int32 | Type::Int64 => Ok(integer(of, sent.integer()?)),
        Type::Double => double(sent.double()?),
        Type::String => Ok(sent.text()?.into()),
        Type::Bytes => Ok(STANDARD.encode(sent.bytes()?).into()),
        Type::Time => time::to_json(&sent.message()?, false),
        Type::MicroTime => time::to_json(&sent.message()?, true),
        Type::Quantity => opened(sent, |inner| {
            let text = inner.get(1);
            Ok(if text.is_absent() { "0".into() } else { text.text()?.into() })
        }),
        Type::IntOrString => opened(sent, |inner| match inner.get(1).integer()? {
            0 => single(Type::Int32, inner.get(2), depth),
            1 => single(Type::String, inner.get(3), depth),
            _ => Err(Problem::new("a value is neither a number nor a string")),
        }),
        Type::Json => opened(sent, |inner| match inner.get(1).bytes()? {
            [] => Ok(Value::Null),
            text => serde_json::from_slice(text).map_err(|_| Problem::new("an embedded value is not JSON")),
        }),
        Type::Strings => opened(sent, |inner| inner.get(1).each().map(Sent::text).collect()),
        Type::Message(package, name) => {
            let fields =
                table::message(package, name).ok_or_else(|| Problem::new("its type is not known"))?;
            message(fields, &sent.message()?, depth)
        }
    }
}

/// Reads a message that stands for one value.
fn opened(sent: Sent, read: impl Fn(&Entries) -> Result<Value, Problem>) -> Result<Value, Problem> {
    read(&Entries::read(&sent.message()?)?)
}

fn integer(of: Type, number: i64) -> Value {
    match of {
        Type::Bool => (number != 0).into(),
        Type::Int32 => (number as i32).into(),
        _ => number.into(),
    }
}

/// Go writes a whole number with no decimal point, so it is read back as an integer.
fn double(number: f64) -> Result<Value, Problem> {
    if !number.is_finite() {
        return Err(Problem::new("a number is not finite"));
    }
    Ok(number.to_string().parse::<i64>().map_or(number.into(), Value::from))
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_i64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
    }
}
