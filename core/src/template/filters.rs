//! The filters and methods that manifests need, and how values are printed.

use base64::Engine;
use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, Output, State, Value};
use serde_json::Value as Json;

use super::convert::{invalid, pay_for_bytes, to_json};
use crate::bytes::{BASE64, bytes};
use crate::yaml;

pub(super) fn add_to(environment: &mut Environment) {
    environment.set_formatter(print);
    environment.add_filter("to_yaml", to_yaml);
    for name in ["to_json", "tojson"] {
        environment.add_filter(name, |state: &State, value: Value| json(state, &value));
    }
    environment.add_filter("string", |state: &State, value: Value| text(state, &value));
    environment.add_filter("quote", quote);
    environment.add_filter("b64encode", b64encode);
    environment.add_filter("b64decode", b64decode);
    environment.add_filter("nindent", nindent);
    // minijinja's own take an undefined value for an empty one.
    environment.add_filter("indent", indent);
    environment.add_filter("join", join);
    for name in ["e", "escape"] {
        environment.add_filter(name, |state: &mut State, value: Value| {
            let text = Value::from(text(state, &value)?);
            minijinja::filters::escape(state, &text)
        });
    }
    environment.remove_filter("pprint");
    environment.set_unknown_method_callback(python_method);
}

fn python_method(state: &mut State, value: &Value, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    // It allocates any width that it is asked for before it pays. The filter pays first.
    if name == "format" {
        return Err(invalid("there is no method `format`; use the filter, as in `'%s' | format(name)`"));
    }
    // The methods would take an undefined argument for an empty one.
    arguments.iter().try_for_each(|argument| to_json(state, argument).map(drop))?;
    minijinja_contrib::pycompat::unknown_method_callback(state, value, name, arguments)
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
    // Blank lines at the end of a block would depend on what the template has next.
    if written.ends_with("\n\n") {
        return json(state, &value);
    }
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

fn join(state: &State, list: Value, separator: Option<String>) -> Result<String, Error> {
    let separator = separator.unwrap_or_default();
    let item = |item: Value| pay_for_bytes(state, separator.len()).and_then(|()| text(state, &item));
    to_json(state, &list)?;
    Ok(list.try_iter()?.map(item).collect::<Result<Vec<_>, _>>()?.join(&separator))
}

/// Jinja's, which leaves the first line alone unless it is told otherwise.
fn indent(
    state: &State,
    value: Value,
    width: Option<usize>,
    first: Option<bool>,
    named: Kwargs,
) -> Result<String, Error> {
    let width = width.or(named.get("width")?).unwrap_or(4);
    let (first, blank) = (first.or(named.get("first")?), named.get::<Option<bool>>("blank")?);
    named.assert_all_used()?;
    indented(state, &text(state, &value)?, width, |at, line| match at {
        0 => first == Some(true),
        _ => blank == Some(true) || !line.is_empty(),
    })
}

/// Helm's, which starts a new line.
fn nindent(state: &State, value: Value, width: usize) -> Result<String, Error> {
    indented(state, &format!("\n{}", text(state, &value)?), width, |_, line| !line.is_empty())
}

fn indented(
    state: &State,
    text: &str,
    width: usize,
    moves: impl Fn(usize, &str) -> bool,
) -> Result<String, Error> {
    pay_for_bytes(state, text.split('\n').count().saturating_mul(width))?;
    let (margin, mut out) = (" ".repeat(width), String::new());
    for (at, line) in text.split('\n').enumerate() {
        out.extend([if at > 0 { "\n" } else { "" }, if moves(at, line) { &margin } else { "" }, line]);
    }
    Ok(out)
}
