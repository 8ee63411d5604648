//! Ansible's filters for conditions.

use minijinja::value::{Kwargs, Rest, ValueOrKwargs, from_args};
use minijinja::{Environment, Error, ErrorKind, State, Value};

use super::argument;
use crate::template::convert::text;
use crate::template::number::plain;

pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter("bool", boolean);
    for name in ["default", "d"] {
        environment.add_filter(name, default);
    }
    environment.add_filter("mandatory", mandatory);
    environment.add_filter("ternary", ternary);
}

/// minijinja's own is true for any text that is not empty, `false` included.
fn boolean(state: &State, value: Value) -> Result<bool, Error> {
    Ok(match defined(state, value)? {
        value if value.as_str().is_some() => {
            ["true", "yes", "on", "1"].iter().any(|word| word.eq_ignore_ascii_case(&value.to_string()))
        }
        value => plain(&value) == Value::from(1),
    })
}

/// minijinja's own takes named arguments for a map, and would give that map as the fallback.
fn default(state: &State, value: Value, rest: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let mut rest = rest.into_values();
    let (named,): (Kwargs,) = from_args(rest.pop_if(|last| last.is_kwargs()).as_slice())?;
    if rest.len() > 2 {
        return Err(ErrorKind::TooManyArguments.into());
    }
    // A null is a fallback like any other, and `Option` would take it for a missing argument.
    let given = |position: usize, name| {
        rest.get(position).cloned().or_else(|| named.get::<Value>(name).ok().filter(|_| named.has(name)))
    };
    let fallback = given(0, "default_value").unwrap_or_else(|| "".into());
    let replaces_false =
        given(1, "boolean").map(|flag| defined(state, flag)).transpose()?.is_some_and(|it| it.is_true());
    named.assert_all_used()?;
    Ok(if value.is_undefined() || (replaces_false && !value.is_true()) { fallback } else { value })
}

fn mandatory(state: &State, value: Value, message: Option<String>, named: Kwargs) -> Result<Value, Error> {
    let message = argument(message, &named, "msg")?;
    named.assert_all_used()?;
    match message {
        Some(message) if value.is_undefined() => Err(Error::new(ErrorKind::UndefinedError, message)),
        _ => defined(state, value),
    }
}

fn ternary(state: &State, value: Value, rest: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    let (yes, no, null, named): (Value, Value, Option<Value>, Kwargs) = from_args(&rest.into_values())?;
    let null = argument(null, &named, "none_val")?;
    named.assert_all_used()?;
    let value = defined(state, value)?;
    Ok(null.filter(|_| value.is_none()).unwrap_or(if value.is_true() { yes } else { no }))
}

fn defined(state: &State, value: Value) -> Result<Value, Error> {
    if value.is_undefined() {
        text(state, &value)?;
    }
    Ok(value)
}
