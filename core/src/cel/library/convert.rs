//! Conversions, and optional values.

use crate::cel::budget::Budget;
use crate::cel::compare::as_double;
use crate::cel::operators::OUT_OF_RANGE;
use crate::cel::value::{Failure, List, Outcome, Val};
use crate::gostd::duration::SECOND;
use crate::gostd::number::shortest;

const NO_NUMBER: Failure = Failure::Error("it parses a string that is not a number");

pub(super) fn call<'a>(name: &str, arguments: &[Val<'a>], _: &mut Budget) -> Outcome<'a> {
    Ok(match (name, arguments) {
        ("dyn", [same])
        | ("bool", [same @ Val::Bool(_)])
        | ("bytes", [same @ Val::Bytes(_)])
        | ("string", [same @ Val::Text(_)]) => same.clone(),
        ("type", [value]) => Val::Type(value.type_name()),
        ("bool", [Val::Text(text)]) => match &**text {
            "1" | "t" | "T" | "true" | "True" | "TRUE" => Val::Bool(true),
            "0" | "f" | "F" | "false" | "False" | "FALSE" => Val::Bool(false),
            _ => return Err(Failure::Error("it parses a string that is not a boolean")),
        },
        ("bytes", [Val::Text(text)]) => Val::Bytes(text.as_bytes().into()),
        ("string", [value]) => Val::text(written(value)?),
        ("int", [value]) => Val::Int(int(value)?),
        ("uint", [value]) => Val::Uint(uint(value)?),
        ("double", [Val::Text(text)]) => Val::Double(double(text)?),
        ("double", [value]) => Val::Double(as_double(value).ok_or(Failure::Mismatch)?),

        ("optional.none", []) => Val::Optional(None),
        ("optional.of", [value]) => Val::optional(Some(value.clone())),
        ("optional.ofNonZeroValue", [value]) => Val::optional((!is_zero(value)).then(|| value.clone())),
        ("hasValue", [Val::Optional(value)]) => Val::Bool(value.is_some()),
        ("value", [Val::Optional(value)]) => {
            value.as_deref().cloned().ok_or(Failure::Error("it takes the value of an empty optional"))?
        }
        _ => return Err(Failure::Mismatch),
    })
}

/// What `string` gives.
pub(super) fn written(value: &Val) -> Result<String, Failure> {
    Ok(match value {
        Val::Text(text) => (**text).to_owned(),
        Val::Bool(flag) => flag.to_string(),
        Val::Int(number) => number.to_string(),
        Val::Uint(number) => number.to_string(),
        Val::Double(number) => shortest(*number, 'g'),
        Val::Bytes(bytes) => String::from_utf8(bytes.to_vec())
            .or(Err(Failure::Error("it converts bytes that are not valid UTF-8 to a string")))?,
        Val::Duration(nanos) => {
            format!("{}s", (nanos / SECOND) as f64 + (nanos % SECOND) as f64 / 1e9)
        }
        Val::Time(time) => time.to_string(),
        Val::Ip(address) => address.to_string(),
        Val::Cidr(address, bits) => format!("{address}/{bits}"),
        _ => return Err(Failure::Mismatch),
    })
}

fn int(value: &Val) -> Result<i64, Failure> {
    match value {
        Val::Int(number) | Val::Duration(number) => Ok(*number),
        Val::Uint(number) => i64::try_from(*number).or(Err(OUT_OF_RANGE)),
        Val::Double(number) => (number.abs() < i64::MAX as f64).then_some(*number as i64).ok_or(OUT_OF_RANGE),
        Val::Text(text) => text.parse().or(Err(NO_NUMBER)),
        Val::Time(time) => Ok(time.seconds),
        _ => Err(Failure::Mismatch),
    }
}

fn uint(value: &Val) -> Result<u64, Failure> {
    match value {
        Val::Uint(number) => Ok(*number),
        Val::Int(number) => u64::try_from(*number).or(Err(OUT_OF_RANGE)),
        Val::Double(number) => {
            (0.0..u64::MAX as f64).contains(number).then_some(*number as u64).ok_or(OUT_OF_RANGE)
        }
        Val::Text(text) => text.parse().ok().filter(|_| !text.starts_with('+')).ok_or(NO_NUMBER),
        _ => Err(Failure::Mismatch),
    }
}

fn double(text: &str) -> Result<f64, Failure> {
    let has_digits = text.contains(|c: char| c.is_ascii_digit());
    match text.parse::<f64>() {
        Ok(number) if number.is_infinite() && has_digits => Err(OUT_OF_RANGE),
        Ok(number) if number.is_nan() && text.starts_with(['+', '-']) => Err(NO_NUMBER),
        Ok(number) => Ok(number),
        // Go also reads such forms as `0x1p4` and `1_000`.
        Err(_)
            if has_digits
                && (text.contains('_') || text.contains(['x', 'X']) && text.contains(['p', 'P'])) =>
        {
            Err(Failure::Gap("it reads a number in a rare notation"))
        }
        Err(_) => Err(NO_NUMBER),
    }
}

fn is_zero(value: &Val) -> bool {
    match value {
        Val::Null | Val::Bool(false) | Val::Duration(0) => true,
        // Unlike those that a rule builds, the lists and maps of the object never count as zero.
        Val::Object(..) | Val::List(List::Borrowed(..)) => false,
        _ => as_double(value) == Some(0.0) || value.len() == Some(0),
    }
}
