//! Go's values, with the types that templates can see.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use crate::gostd::duration;
use crate::gostd::layout::{MONTHS, WEEKDAYS};

pub(super) const MAX_TEXT: usize = 16 << 20;
pub(super) const MAX_DEPTH: usize = 200;
pub(super) const ANY_LIST: &str = "[]interface {}";
pub(super) const ANY_MAP: &str = "map[string]interface {}";

/// Go's strings are bytes.
pub(super) type Text = Rc<[u8]>;
pub(super) type Entries = BTreeMap<Text, Val>;
pub(super) type Outcome<T = Val> = Result<T, Stop>;

/// Why a template cannot go on.
#[derive(Debug)]
pub(super) enum Stop {
    Error(String),
    Limit(String),
}

pub(super) fn fail<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Stop::Error(message.into()))
}

/// What the `String` method of a value gives, if it has one.
pub(super) fn own_text(value: &Val) -> Option<String> {
    let name = |names: &[&str], at: i64| Some((*names.get(usize::try_from(at).ok()?)?).to_owned());
    match value {
        Val::Int(nanos, IntType::Duration) => Some(duration::format(*nanos)),
        Val::Int(month, IntType::Month) => name(&MONTHS, month.saturating_sub(1)),
        Val::Int(day, IntType::Weekday) => name(&WEEKDAYS, *day),
        Val::Struct(object) => object.text.clone(),
        _ => None,
    }
}

/// Guards each level of a walk through a value, which may hold itself.
pub(super) fn within_limits(written: usize, depth: usize) -> Outcome<()> {
    if depth > MAX_DEPTH {
        return Err(Stop::Limit(format!(
            "a value contains itself, or is nested deeper than the limit of {MAX_DEPTH} levels"
        )));
    }
    if written > MAX_TEXT {
        return Err(Stop::Limit(format!("a string is longer than the limit of {} MiB", MAX_TEXT >> 20)));
    }
    Ok(())
}

#[derive(Clone)]
pub(super) enum Val {
    /// What an absent key gives. Unlike nil it has fields, all missing.
    Missing,
    Nil,
    Bool(bool),
    Int(i64, IntType),
    Float(f64),
    Str(Text),
    Bytes(Text),
    List(Rc<List>),
    Map(Rc<Map>),
    Struct(Rc<Struct>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum IntType {
    Int,
    Int64,
    Uint8,
    Uint64,
    Duration,
    Month,
    Weekday,
}

pub(super) struct List {
    pub(super) items: Vec<Val>,
    pub(super) type_name: &'static str,
    pub(super) is_nil: bool,
}

pub(super) struct Map {
    pub(super) entries: RefCell<Entries>,
    pub(super) type_name: &'static str,
    pub(super) is_nil: bool,
}

pub(super) struct Struct {
    pub(super) type_name: &'static str,
    pub(super) fields: Vec<(&'static str, Val)>,
    /// What its `String` method gives.
    pub(super) text: Option<String>,
    pub(super) json: Val,
}

impl Val {
    pub(super) fn str(text: impl AsRef<[u8]>) -> Self {
        Self::Str(text.as_ref().into())
    }

    pub(super) fn int(number: impl TryInto<i64>) -> Self {
        Self::Int(number.try_into().unwrap_or(i64::MAX), IntType::Int)
    }

    pub(super) fn int64(number: i64) -> Self {
        Self::Int(number, IntType::Int64)
    }

    pub(super) fn byte(byte: &u8) -> Self {
        Self::Int((*byte).into(), IntType::Uint8)
    }

    pub(super) fn list_of(type_name: &'static str, items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Rc::new(List { items: items.into_iter().collect(), type_name, is_nil: false }))
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::list_of(ANY_LIST, items)
    }

    pub(super) fn nil_list(type_name: &'static str) -> Self {
        Self::List(Rc::new(List { items: Vec::new(), type_name, is_nil: true }))
    }

    pub(super) fn map_of(type_name: &'static str, entries: impl IntoIterator<Item = (Text, Self)>) -> Self {
        Self::Map(Rc::new(Map {
            entries: RefCell::new(entries.into_iter().collect()),
            type_name,
            is_nil: false,
        }))
    }

    pub(super) fn map(entries: impl IntoIterator<Item = (Text, Self)>) -> Self {
        Self::map_of(ANY_MAP, entries)
    }

    pub(super) fn nil_map(type_name: &'static str) -> Self {
        Self::Map(Rc::new(Map { entries: RefCell::default(), type_name, is_nil: true }))
    }

    pub(super) fn from_json(value: &Value) -> Self {
        Self::with_numbers(value, &|number| {
            number.as_i64().map_or_else(|| Self::Float(number.as_f64().unwrap_or_default()), Self::int64)
        })
    }

    pub(super) fn with_numbers(value: &Value, convert: &dyn Fn(&serde_json::Number) -> Self) -> Self {
        match value {
            Value::Null => Self::Nil,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => convert(number),
            Value::String(text) => Self::str(text),
            Value::Array(items) => Self::list(items.iter().map(|item| Self::with_numbers(item, convert))),
            Value::Object(fields) => Self::map(
                fields.iter().map(|(key, item)| (key.as_bytes().into(), Self::with_numbers(item, convert))),
            ),
        }
    }

    /// The entry of a map.
    pub(super) fn get(&self, key: impl AsRef<[u8]>) -> Option<Self> {
        let Self::Map(map) = self else { return None };
        map.entries.borrow().get(key.as_ref()).cloned()
    }

    /// The field of a structure.
    pub(super) fn field(&self, name: &str) -> Option<Self> {
        let Self::Struct(object) = self else { return None };
        object.fields.iter().find(|field| field.0 == name).map(|field| field.1.clone())
    }

    pub(super) fn is_nil(&self) -> bool {
        matches!(self, Self::Missing | Self::Nil)
    }

    pub(super) fn is_true(&self) -> bool {
        match self {
            Self::Missing | Self::Nil => false,
            Self::Bool(flag) => *flag,
            Self::Int(number, _) => *number != 0,
            Self::Float(number) => *number != 0.0,
            Self::Str(text) | Self::Bytes(text) => !text.is_empty(),
            Self::List(list) => !list.items.is_empty(),
            Self::Map(map) => !map.entries.borrow().is_empty(),
            Self::Struct(_) => true,
        }
    }
}

impl Map {
    /// What Go gives for a key that is not there.
    pub(super) fn zero(&self) -> Val {
        match self.type_name {
            "map[string]string" => Val::str(""),
            "map[string][]uint8" => Val::Bytes(Text::default()),
            _ => Val::Nil,
        }
    }
}

impl Drop for List {
    fn drop(&mut self) {
        dismantle(std::mem::take(&mut self.items));
    }
}

impl Drop for Map {
    fn drop(&mut self) {
        dismantle(std::mem::take(self.entries.get_mut()).into_values().collect());
    }
}

/// A loop in a template can nest values too deeply to drop them by recursion.
fn dismantle(mut pending: Vec<Val>) {
    while let Some(value) = pending.pop() {
        match value {
            Val::List(list) => {
                if let Some(mut list) = Rc::into_inner(list) {
                    pending.append(&mut list.items);
                }
            }
            Val::Map(map) => {
                if let Some(map) = Rc::into_inner(map) {
                    pending.extend(map.entries.take().into_values());
                }
            }
            _ => {}
        }
    }
}
