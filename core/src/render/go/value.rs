//! Go's values, with the types that templates can see.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

pub const MAX_TEXT: usize = 16 << 20;
pub const MAX_DEPTH: usize = 200;
pub const ANY_LIST: &str = "[]interface {}";
pub const ANY_MAP: &str = "map[string]interface {}";

/// Go's strings are bytes.
pub type Text = Rc<[u8]>;
pub type Entries = BTreeMap<Text, Val>;
pub type Outcome<T = Val> = Result<T, Stop>;

/// Why a template cannot go on.
#[derive(Debug)]
pub enum Stop {
    Fault(String),
    Limit(String),
}

pub fn fault<T>(message: impl Into<String>) -> Outcome<T> {
    Err(Stop::Fault(message.into()))
}

/// Guards each level of a walk through a value, which may hold itself.
pub fn within_limits(written: usize, depth: usize) -> Outcome<()> {
    if depth > MAX_DEPTH {
        return Err(Stop::Limit(format!("a value holds itself, or passes the limit of {MAX_DEPTH} levels")));
    }
    if written > MAX_TEXT {
        return Err(Stop::Limit(format!("a text passes the limit of {} MiB", MAX_TEXT >> 20)));
    }
    Ok(())
}

#[derive(Clone)]
pub enum Val {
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
pub enum IntType {
    Int,
    Int64,
    Uint8,
    Uint64,
    Duration,
    Month,
    Weekday,
}

pub struct List {
    pub items: Vec<Val>,
    pub type_name: &'static str,
    pub is_nil: bool,
}

pub struct Map {
    pub entries: RefCell<Entries>,
    pub type_name: &'static str,
    pub is_nil: bool,
}

pub struct Struct {
    pub type_name: &'static str,
    pub fields: Vec<(&'static str, Val)>,
    /// What its `String` method gives.
    pub text: Option<String>,
    pub json: Val,
}

impl Val {
    pub fn str(text: impl AsRef<[u8]>) -> Self {
        Self::Str(text.as_ref().into())
    }

    pub fn int(number: impl TryInto<i64>) -> Self {
        Self::Int(number.try_into().unwrap_or(i64::MAX), IntType::Int)
    }

    pub fn int64(number: i64) -> Self {
        Self::Int(number, IntType::Int64)
    }

    pub fn list_of(type_name: &'static str, items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(Rc::new(List { items: items.into_iter().collect(), type_name, is_nil: false }))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::list_of(ANY_LIST, items)
    }

    pub fn strings(items: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self::list_of("[]string", items.into_iter().map(Self::str))
    }

    pub fn nil_list(type_name: &'static str) -> Self {
        Self::List(Rc::new(List { items: Vec::new(), type_name, is_nil: true }))
    }

    pub fn map_of(type_name: &'static str, entries: impl IntoIterator<Item = (Text, Self)>) -> Self {
        Self::Map(Rc::new(Map {
            entries: RefCell::new(entries.into_iter().collect()),
            type_name,
            is_nil: false,
        }))
    }

    pub fn map(entries: impl IntoIterator<Item = (Text, Self)>) -> Self {
        Self::map_of(ANY_MAP, entries)
    }

    pub fn nil_map(type_name: &'static str) -> Self {
        Self::Map(Rc::new(Map { entries: RefCell::default(), type_name, is_nil: true }))
    }

    pub fn from_json(value: &Value) -> Self {
        Self::with_numbers(value, &|number| {
            number.as_i64().map_or_else(|| Self::Float(number.as_f64().unwrap_or_default()), Self::int64)
        })
    }

    pub fn with_numbers(value: &Value, convert: &dyn Fn(&serde_json::Number) -> Self) -> Self {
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
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<Self> {
        let Self::Map(map) = self else { return None };
        map.entries.borrow().get(key.as_ref()).cloned()
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Missing | Self::Nil)
    }

    pub fn is_true(&self) -> bool {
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

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Missing | Self::Nil => "<nil>",
            Self::Bool(_) => "bool",
            Self::Int(_, IntType::Int) => "int",
            Self::Int(_, IntType::Int64) => "int64",
            Self::Int(_, IntType::Uint8) => "uint8",
            Self::Int(_, IntType::Uint64) => "uint64",
            Self::Int(_, IntType::Duration) => "time.Duration",
            Self::Int(_, IntType::Month) => "time.Month",
            Self::Int(_, IntType::Weekday) => "time.Weekday",
            Self::Float(_) => "float64",
            Self::Str(_) => "string",
            Self::Bytes(_) => "[]uint8",
            Self::List(list) => list.type_name,
            Self::Map(map) => map.type_name,
            Self::Struct(object) => object.type_name,
        }
    }

    /// For messages.
    pub fn described(&self) -> &'static str {
        match self {
            Self::Missing => "a missing value",
            Self::Nil => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_, IntType::Int) => "an integer",
            Self::Int(..) => "a sized integer",
            Self::Float(_) => "a floating-point number",
            Self::Str(_) => "a string",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "a list",
            Self::Map(map) if map.type_name == ANY_MAP => "a map",
            Self::Map(_) => "a map of one type of value",
            Self::Struct(_) => "a structure",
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
