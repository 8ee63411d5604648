//! JSON as `google.protobuf.Struct`.
//!
//! Nested values are declared as bytes and decoded a level at a time: prost's own limit on recursion would
//! stop at some 30 levels, which the schema in a CRD can exceed.

use prost::bytes::Bytes;
use prost::{Message, Oneof};
use serde_json::{Map, Number, Value};

const MOST_LEVELS: usize = 200;

/// Completes "the reply ...".
pub(super) type Fault = &'static str;

pub(super) const TOO_DEEP: Fault = "is nested deeper than the limit of 200 levels";

#[derive(Message)]
struct Struct {
    #[prost(message, repeated, tag = "1")]
    fields: Vec<Field>,
}

#[derive(Message)]
struct Field {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(message, optional, tag = "2")]
    value: Option<Item>,
}

#[derive(Message)]
struct List {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Item>,
}

#[derive(Message)]
struct Item {
    #[prost(oneof = "Kind", tags = "1, 2, 3, 4, 5, 6")]
    kind: Option<Kind>,
}

#[derive(Oneof)]
enum Kind {
    #[prost(int32, tag = "1")]
    Null(i32),
    #[prost(double, tag = "2")]
    Number(f64),
    #[prost(string, tag = "3")]
    Text(String),
    #[prost(bool, tag = "4")]
    Bool(bool),
    #[prost(bytes = "bytes", tag = "5")]
    Struct(Bytes),
    #[prost(bytes = "bytes", tag = "6")]
    List(Bytes),
}

pub(super) fn decode<M: Message + Default>(bytes: Bytes) -> Result<M, Fault> {
    M::decode(bytes).map_err(|_| "is not a response of the RunFunction protocol")
}

pub(super) fn write(map: &Map<String, Value>) -> Bytes {
    let fields = map.iter().map(|(key, value)| Field { key: key.clone(), value: Some(item(value)) });
    Struct { fields: fields.collect() }.encode_to_vec().into()
}

fn item(value: &Value) -> Item {
    let kind = match value {
        Value::Null => Kind::Null(0),
        Value::Number(number) => Kind::Number(number.as_f64().unwrap_or_default()),
        Value::String(text) => Kind::Text(text.clone()),
        Value::Bool(truth) => Kind::Bool(*truth),
        Value::Object(map) => Kind::Struct(write(map)),
        Value::Array(items) => {
            Kind::List(List { values: items.iter().map(item).collect() }.encode_to_vec().into())
        }
    };
    Item { kind: Some(kind) }
}

pub(super) fn read(bytes: Bytes) -> Result<Map<String, Value>, Fault> {
    map(bytes, 1)
}

fn map(bytes: Bytes, level: usize) -> Result<Map<String, Value>, Fault> {
    let member = |field: Field| Ok((field.key, value(field.value.unwrap_or_default(), level)?));
    let mut map =
        decode::<Struct>(bytes)?.fields.into_iter().map(member).collect::<Result<Map<_, _>, Fault>>()?;
    // Servers write the keys in any order.
    map.sort_keys();
    Ok(map)
}

fn value(item: Item, level: usize) -> Result<Value, Fault> {
    Ok(match item.kind {
        None | Some(Kind::Null(_)) => Value::Null,
        Some(Kind::Number(double)) => number(double).ok_or("holds a number that is NaN or infinite")?.into(),
        Some(Kind::Text(text)) => text.into(),
        Some(Kind::Bool(truth)) => truth.into(),
        Some(_) if level >= MOST_LEVELS => return Err(TOO_DEEP),
        Some(Kind::Struct(bytes)) => map(bytes, level + 1)?.into(),
        Some(Kind::List(bytes)) => decode::<List>(bytes)?
            .values
            .into_iter()
            .map(|it| value(it, level + 1))
            .collect::<Result<_, _>>()?,
    })
}

fn number(double: f64) -> Option<Number> {
    let is_whole = double.fract() == 0.0 && double.abs() < i64::MAX as f64;
    if is_whole { Some((double as i64).into()) } else { Number::from_f64(double) }
}
