//! Gives scalars the types that kubectl gives them, which follow neither YAML 1.1 nor 1.2.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Number, Value};

/// How a scalar gets its type: from its spelling, from its quotes, or from a tag.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Typing {
    Plain,
    Text,
    Null,
    Bool,
    Int,
    Float,
    Binary,
}

enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Cow<'a, str>),
}

pub(super) fn value(text: &str, typing: Typing) -> Result<Value, &'static str> {
    Ok(match resolve(text, typing)? {
        Scalar::Null => Value::Null,
        Scalar::Bool(flag) => flag.into(),
        Scalar::Int(int) => int.into(),
        Scalar::Float(float) => {
            number_from_float(float).ok_or("a manifest cannot hold infinity or NaN")?.into()
        }
        Scalar::Text(text) => text.into(),
    })
}

/// Keys are typed like values, and then spelled out again: `on` becomes `true` and `010` becomes `8`.
pub(super) fn key(text: &str, typing: Typing) -> Result<String, &'static str> {
    Ok(match resolve(text, typing)? {
        Scalar::Null => return Err("a key cannot be null"),
        Scalar::Bool(flag) => flag.to_string(),
        Scalar::Int(int) => int.to_string(),
        Scalar::Float(float) => float_key(float as f32),
        Scalar::Text(text) => text.into_owned(),
    })
}

/// kubectl passes numbers through JSON text, where a whole float turns into an integer.
pub(crate) fn number_from_float(float: f64) -> Option<Number> {
    let whole = (float.fract() == 0.0 && float.abs() < 1e19).then(|| float.to_string().parse::<i64>().ok());
    whole.flatten().map(Number::from).or_else(|| Number::from_f64(float))
}

#[cfg(any(feature = "render", feature = "template"))]
pub(crate) fn is_text_when_plain(text: &str) -> bool {
    matches!(plain(text), Scalar::Text(_))
}

/// A quick test that most plain scalars pass: no number starts with a letter, and the other types have few spellings.
#[cfg(feature = "fast-yaml")]
pub(super) fn is_surely_text(plain: &str) -> bool {
    match plain.as_bytes() {
        b"name" => true,
        [first, ..] if !first.is_ascii_alphabetic() && *first != b'/' => false,
        [b'n' | b'N' | b'y' | b'Y' | b'o' | b'O' | b'f' | b'F' | b't' | b'T', ..] => {
            plain.len() > "false".len()
        }
        _ => !plain.is_empty(),
    }
}

fn resolve(text: &str, typing: Typing) -> Result<Scalar<'_>, &'static str> {
    match typing {
        Typing::Text => Ok(Scalar::Text(text.into())),
        Typing::Binary => {
            let bytes =
                STANDARD.decode(text.replace('\n', "")).map_err(|_| "a `!!binary` value must be base64")?;
            let text =
                String::from_utf8(bytes).map_err(|_| "a `!!binary` value must decode to UTF-8 text")?;
            Ok(Scalar::Text(text.into()))
        }
        _ => match (typing, plain(text)) {
            (Typing::Float, Scalar::Int(int)) => Ok(Scalar::Float(int as f64)),
            (Typing::Plain, scalar)
            | (Typing::Null, scalar @ Scalar::Null)
            | (Typing::Bool, scalar @ Scalar::Bool(_))
            | (Typing::Int, scalar @ Scalar::Int(_))
            | (Typing::Float, scalar @ Scalar::Float(_)) => Ok(scalar),
            _ => Err("this value does not have the type that its tag names"),
        },
    }
}

fn plain(text: &str) -> Scalar<'_> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => {
            Scalar::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => {
            Scalar::Bool(false)
        }
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Scalar::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Scalar::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Scalar::Float(f64::NAN),
        _ => number(text).unwrap_or(Scalar::Text(text.into())),
    }
}

fn number(text: &str) -> Option<Scalar<'static>> {
    match text.as_bytes().first()? {
        b'0'..=b'9' | b'+' | b'-' => {}
        // After a leading dot, an underscore counts only between two digits.
        b'.' if text
            .as_bytes()
            .windows(2)
            .all(|pair| !matches!(pair, [b'_', c] | [c, b'_'] if !c.is_ascii_digit()))
            && !text.ends_with('_') => {}
        _ => return None,
    }
    let digits: Cow<str> = if text.contains('_') { text.replace('_', "").into() } else { text.into() };
    integer(&digits).or_else(|| float(&digits))
}

fn integer(text: &str) -> Option<Scalar<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    // A sign may follow the prefix only as `0b-1`.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    match i64::try_from(if text.starts_with('-') { -magnitude } else { magnitude }) {
        Ok(int) => Some(Scalar::Int(int)),
        Err(_) if text == unsigned => u64::try_from(magnitude).ok().map(|large| Scalar::Float(large as f64)),
        Err(_) => None,
    }
}

/// Read as JSON, because a second float parser would add 14 KB to the wasm modules. Overflow leaves text.
fn float(text: &str) -> Option<Scalar<'static>> {
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(whole) || !is_digits(fraction) || whole.len() + fraction.len() == 0 {
        return None;
    }
    let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    let number: Number = format!("{sign}{whole}.{fraction}0e{exponent}").parse().ok()?;
    number.as_f64().map(Scalar::Float)
}

/// Go's shortest `%g` at single precision.
fn float_key(float: f32) -> String {
    let scientific = format!("{float:e}");
    match scientific
        .split_once('e')
        .and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?)))
    {
        Some((_, -4..6)) => float.to_string(),
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None if float.is_nan() => ".nan".to_owned(),
        None => scientific.replace("inf", ".inf"),
    }
}
