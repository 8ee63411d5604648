//! Python's methods on strings, lists and maps, and the hooks that are written as methods.

use minijinja::value::{ValueKind, from_args};
use minijinja::{Error, State, Value};
use minijinja_contrib::pycompat::unknown_method_callback;

use super::fragments::{changed, trimmed};
use super::text::{join_items, replace};
use crate::template::convert::{invalid, text, to_data};
use crate::template::instrument::{AS_NUMBER, CAPTURED};
use crate::template::number::plain;
use crate::template::output::captured;

/// Whether the call that has just ended was one of these methods. If not, it was a macro or a block.
struct WasMethod(bool);

pub(super) fn call(
    state: &mut State,
    value: &Value,
    name: &str,
    arguments: &[Value],
) -> Result<Value, Error> {
    match name {
        AS_NUMBER => Ok(plain(value)),
        CAPTURED if std::mem::take(&mut state.get_or_insert_extension(WasMethod(false)).0) => {
            Ok(value.clone())
        }
        CAPTURED => captured(state, value.clone()),
        _ => {
            let result = python_method(state, value, name, arguments)?;
            state.get_or_insert_extension(WasMethod(true)).0 = true;
            Ok(result)
        }
    }
}

fn python_method(state: &mut State, value: &Value, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    // It allocates any width that it is asked for before it pays. The filter pays first.
    if name == "format" {
        return Err(invalid("there is no method `format`; use the filter, as in `'%s' | format(name)`"));
    }
    // The methods would take an undefined argument for an empty one.
    arguments
        .iter()
        .filter(|argument| !argument.is_kwargs())
        .try_for_each(|it| to_data(state, it).map(drop))?;
    if value.kind() != ValueKind::String {
        return unknown_method_callback(state, value, name, arguments);
    }
    match (name, arguments) {
        ("join", [list]) => join_items(state, list, text(state, value)?),
        ("replace", _) => replace(state, value, arguments),
        ("strip" | "lstrip" | "rstrip", _) => {
            let (characters,) = from_args(arguments)?;
            trimmed(state, value, characters, (name != "rstrip", name != "lstrip"))
        }
        ("upper" | "lower" | "title" | "capitalize", []) => changed(state, value, |_, text| {
            Ok(unknown_method_callback(&mut super::builtin(), &text.into(), name, &[])?.to_string())
        }),
        // The lines of a piece of YAML are pieces of YAML.
        ("split" | "splitlines", _) if value.is_safe() => {
            let parts = unknown_method_callback(state, value, name, arguments)?;
            Ok(parts.try_iter()?.map(|part| Value::from_safe_string(part.to_string())).collect())
        }
        _ => text(state, value).and_then(|_| unknown_method_callback(state, value, name, arguments)),
    }
}
