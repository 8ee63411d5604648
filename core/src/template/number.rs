//! Numbers that keep the digits they were written with, such as `1.10` and `0640`.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use minijinja::value::{DynObject, Object, ObjectRepr, Rest, Tuple, ValueKind, ValueOrKwargs};
use minijinja::{Environment, Error, State, Value};

use super::convert::pay_for_node;
use super::filters::builtin;
use super::instrument::{AS_COMPARABLE, AS_NUMBER};

const CALCULATING_FILTERS: &[&str] = &["abs", "round", "sum"];
const ORDERING_FILTERS: &[&str] = &["dictsort", "groupby", "max", "min", "sort", "unique"];
const TESTS: &str = "number integer int float odd even divisibleby in \
                     eq equalto == ne != lt lessthan < le <= gt greaterthan > ge >=";

/// To minijinja this is no number, so operators, filters and tests get the `number` in its place.
#[derive(Debug)]
pub(super) struct Spelled {
    pub(super) number: Value,
    pub(super) digits: String,
}

impl Spelled {
    /// The number, which remembers its digits only if they differ from those that it would be printed with.
    pub(super) fn value(number: Value, digits: &str) -> Value {
        // The reader rounds a whole number of more than 63 bits.
        let exact = digits.parse::<i128>().ok().filter(|whole| whole.to_string() == digits);
        match exact {
            Some(whole) if !number.is_integer() => Value::from(whole),
            _ if number.to_string() == digits => number,
            _ => Value::from_object(Self { number, digits: digits.to_owned() }),
        }
    }

    /// JSON has no way to write `0640` or `+1`.
    pub(super) fn json(&self) -> String {
        match self.digits.parse::<serde_json::Number>() {
            Ok(_) => self.digits.clone(),
            Err(_) => self.number.to_string(),
        }
    }
}

impl Object for Spelled {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.number.is_true()
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.number.cmp(&other.downcast_ref::<Self>()?.number))
    }

    fn render(self: &Arc<Self>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.digits)
    }
}

/// The number behind a spelled one. Any other value gives itself.
pub(super) fn plain(value: &Value) -> Value {
    value.downcast_object_ref::<Spelled>().map_or(value, |spelled| &spelled.number).clone()
}

/// A list, a map or a string in which a spelled number finds what its number would.
#[derive(Debug)]
struct Indexed(Value);

impl Object for Indexed {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.0.get_item(&key_in(&self.0, key)).ok().filter(|found| !found.is_undefined())
    }
}

pub(super) fn indexed(value: &Value) -> Value {
    if value.is_undefined() { value.clone() } else { Value::from_object(Indexed(value.clone())) }
}

/// The key under which a container may have a spelled number. Those of a values file are its digits.
pub(super) fn key_in(container: &Value, key: &Value) -> Value {
    let Some(Spelled { number, digits }) = key.downcast_object_ref() else { return key.clone() };
    let is_there = |key: &Value| container.get_item(key).is_ok_and(|found| !found.is_undefined());
    [number.clone(), digits.as_str().into()].into_iter().find(is_there).unwrap_or_else(|| key.clone())
}

/// Makes spelled numbers work as numbers.
pub(super) fn add_to(environment: &mut Environment) {
    environment.add_filter(AS_NUMBER, |value: Value| plain(&value));
    environment.add_filter(AS_COMPARABLE, |state: &State, value: Value| with_leaves(state, &value, plain, 0));
    // Those that sort give their items back, so there every number becomes a spelled one instead.
    for (names, change) in [(CALCULATING_FILTERS, plain as Change), (ORDERING_FILTERS, spelled)] {
        for &name in names {
            environment.add_filter(name, move |state: &State, arguments: Rest<ValueOrKwargs>| {
                builtin().apply_filter(name, &changed(state, arguments, change)?)
            });
        }
    }
    // Only the count becomes plain: the items and the filler keep their digits.
    for (name, filter) in [
        ("batch", Value::from_function(minijinja::filters::batch)),
        ("slice", Value::from_function(minijinja::filters::slice)),
    ] {
        environment.add_filter(name, move |state: &mut State, arguments: Rest<ValueOrKwargs>| {
            filter.call(state, &with_count_at(1, arguments.into_values()))
        });
    }
    for name in TESTS.split_whitespace() {
        environment.add_test(name, move |state: &State, arguments: Rest<ValueOrKwargs>| {
            builtin().perform_test(name, &changed(state, arguments, plain)?)
        });
    }
    environment.add_function("range", |state: &mut State, arguments: Rest<Value>| {
        Value::from_function(minijinja::functions::range)
            .call(state, &Vec::from_iter(arguments.iter().map(plain)))
    });
}

pub(super) fn with_count_at(position: usize, mut arguments: Vec<Value>) -> Vec<Value> {
    if let Some(count) = arguments.get_mut(position) {
        *count = plain(count);
    }
    arguments
}

type Change = fn(&Value) -> Value;

fn spelled(value: &Value) -> Value {
    match value.kind() {
        ValueKind::Number => Value::from_object(Spelled { number: value.clone(), digits: value.to_string() }),
        _ => value.clone(),
    }
}

fn changed(state: &State, arguments: Rest<ValueOrKwargs>, change: Change) -> Result<Vec<Value>, Error> {
    let one =
        |value: Value| if value.is_kwargs() { Ok(value) } else { with_leaves(state, &value, change, 0) };
    arguments.into_values().into_iter().map(one).collect()
}

fn with_leaves(state: &State, value: &Value, change: Change, depth: usize) -> Result<Value, Error> {
    if !matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable | ValueKind::Map) {
        return state.consume_fuel(1).map(|()| change(value));
    }
    pay_for_node(state, 0, depth)?;
    let inner = |value: Value| with_leaves(state, &value, change, depth + 1);
    if value.kind() == ValueKind::Map {
        let entry = |key: Value| Ok((key.clone(), inner(value.get_item(&key)?)?));
        return Ok(Value::from_pairs(value.try_iter()?.map(entry).collect::<Result<Vec<_>, Error>>()?));
    }
    let items = value.try_iter()?.map(inner).collect::<Result<Vec<_>, _>>()?;
    Ok(if value.is_tuple() { Tuple::from(items).into() } else { items.into() })
}
