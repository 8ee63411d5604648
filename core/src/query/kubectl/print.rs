//! Values as kubectl prints them.

use serde_json::{Number, Value};

/// The results of one expression, as `JSONPath.PrintResults`.
pub(crate) fn printed<'a>(values: impl IntoIterator<Item = &'a Value>) -> String {
    let mut out = String::new();
    for (position, value) in values.into_iter().enumerate() {
        out += if position == 0 { "" } else { " " };
        match value {
            Value::String(text) => out += text,
            Value::Number(number) => out += &decimal(number).map_or_else(|| number.to_string(), plain_float),
            other => write_json(other, &mut out),
        }
    }
    out
}

/// A number that is a `float64` to kubectl.
fn decimal(number: &Number) -> Option<f64> {
    number.as_f64().filter(|_| !number.is_i64())
}

/// As Go's `%v`.
fn plain_float(float: f64) -> String {
    if float == 0.0 || (1e-4..1e6).contains(&float.abs()) { float.to_string() } else { scientific(float, 2) }
}

fn json_float(float: f64) -> String {
    if float == 0.0 || (1e-6..1e21).contains(&float.abs()) { float.to_string() } else { scientific(float, 1) }
}

fn scientific(float: f64, exponent_width: usize) -> String {
    let text = format!("{float:e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (sign, size) = exponent.strip_prefix('-').map_or(('+', exponent), |size| ('-', size));
    format!("{digits}e{sign}{size:0>exponent_width$}")
}

/// As Go's `json.Marshal`, which sorts keys and escapes HTML.
fn write_json(value: &Value, out: &mut String) {
    match value {
        Value::Null | Value::Bool(_) => *out += &value.to_string(),
        Value::Number(number) => *out += &decimal(number).map_or_else(|| number.to_string(), json_float),
        Value::String(text) => write_string(text, out),
        Value::Array(items) => {
            out.push('[');
            for (position, item) in items.iter().enumerate() {
                *out += if position == 0 { "" } else { "," };
                write_json(item, out);
            }
            out.push(']');
        }
        Value::Object(map) => {
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_unstable_by_key(|(key, _)| *key);
            out.push('{');
            for (position, (key, member)) in entries.into_iter().enumerate() {
                *out += if position == 0 { "" } else { "," };
                write_string(key, out);
                out.push(':');
                write_json(member, out);
            }
            out.push('}');
        }
    }
}

fn write_string(text: &str, out: &mut String) {
    for c in Value::from(text).to_string().chars() {
        match c {
            '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => *out += &format!("\\u{:04x}", u32::from(c)),
            _ => out.push(c),
        }
    }
}
