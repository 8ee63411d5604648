//! Python's methods on strings, lists and maps, and the hooks that are written as methods.

use minijinja::value::{ValueKind, from_args};
use minijinja::{Error, State, Value};
use minijinja_contrib::pycompat::unknown_method_callback;

use super::fragments::{in_lines, recased, trimmed};
use super::text::{join_items, replace};
use crate::template::convert::{invalid, text, to_data};
use crate::template::instrument::{AS_NUMBER, CAPTURED, INDEXED, LITERAL};
use crate::template::number::{indexed, key_in, plain, with_count_at};
use crate::template::output::{captured, literal};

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
        INDEXED => Ok(indexed(value)),
        LITERAL => literal(state, value),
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
        let mut arguments = arguments.to_vec();
        if let ("get", Some(key)) = (name, arguments.first_mut()) {
            *key = key_in(value, key);
        }
        return unknown_method_callback(state, value, name, &arguments);
    }
    match (name, arguments) {
        ("join", [list]) => join_items(state, list, value),
        ("replace", _) => replace(state, value, arguments),
        ("strip" | "lstrip" | "rstrip", _) => {
            let (characters,) = from_args(arguments)?;
            trimmed(state, value, characters, (name != "rstrip", name != "lstrip"))
        }
        ("upper" | "lower" | "title" | "capitalize", []) => recased(state, value, |text| {
            Ok(unknown_method_callback(&mut super::builtin(), &text.into(), name, &[])?.to_string())
        }),
        // The lines of a piece of YAML are pieces of YAML.
        ("split" | "splitlines", _) => {
            let parts = unknown_method_callback(state, value, name, &with_count_at(1, arguments.to_vec()))?;
            if value.is_safe() {
                return Ok(parts.try_iter()?.map(|part| Value::from_safe_string(part.to_string())).collect());
            }
            in_lines(state, value, parts)
        }
        _ => text(state, value).and_then(|_| unknown_method_callback(state, value, name, arguments)),
    }
}
