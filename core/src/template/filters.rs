//! The filters that manifests need, and how values are printed.

use base64::Engine;
use minijinja::value::ValueKind;
use minijinja::{Environment, Error, Output, State, Value};
use serde_json::Value as Json;

use super::convert::{invalid, pay_for_bytes, to_json};
use crate::bytes::{BASE64, bytes};
use crate::yaml;

pub(super) fn add_to(environment: &mut Environment) {
    environment.set_formatter(print);
    environment.add_filter("to_yaml", to_yaml);
    environment.add_filter("to_json", |state: &State, value: Value| json(state, &value));
    environment.add_filter("quote", quote);
    environment.add_filter("b64encode", b64encode);
    environment.add_filter("b64decode", b64decode);
    environment.add_filter("nindent", nindent);
}

fn print(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    // Only `a if b` with no `else` gets here undefined.
    if value.is_undefined() {
        return Ok(());
    }
    Ok(out.write_str(&text(state, value)?)?)
}

/// Jinja would print `True`, `None` and `['a']`, which YAML and JSON do not all read back.
fn text(state: &State, value: &Value) -> Result<String, Error> {
    match value.kind() {
        ValueKind::String | ValueKind::Number => Ok(value.to_string()),
        _ => json(state, value),
    }
}

/// JSON that is YAML too, which has no raw C1 characters and more line breaks.
fn json(state: &State, value: &Value) -> Result<String, Error> {
    let mut escaped = String::new();
    for c in to_json(state, value)?.to_string().chars() {
        match c {
            '\u{7F}'..='\u{9F}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}' => {
                escaped += &format!("\\u{:04x}", u32::from(c));
            }
            _ => escaped.push(c),
        }
    }
    Ok(escaped)
}

fn to_yaml(state: &State, value: Value) -> Result<String, Error> {
    let mut written = yaml::write(&to_json(state, &value)?);
    written.pop();
    Ok(written)
}

fn quote(state: &State, value: Value) -> Result<String, Error> {
    json(state, &Value::from(text(state, &value)?))
}

fn b64encode(state: &State, value: Value) -> Result<String, Error> {
    Ok(BASE64.encode(text(state, &value)?))
}

fn b64decode(state: &State, value: Value) -> Result<String, Error> {
    let decoded =
        bytes(&Json::from(text(state, &value)?)).ok_or_else(|| invalid("the text is not base64"))?;
    String::from_utf8(decoded).map_err(|_| invalid("the decoded bytes are not UTF-8 text"))
}

/// Starts a new line, and indents every line.
fn nindent(state: &State, value: Value, width: usize) -> Result<String, Error> {
    let text = text(state, &value)?;
    pay_for_bytes(state, text.split('\n').count().saturating_mul(width))?;
    let margin = " ".repeat(width);
    Ok(text.split('\n').flat_map(|line| ["\n", if line.is_empty() { "" } else { &margin }, line]).collect())
}
