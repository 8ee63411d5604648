//! The values of a rule. Those of the object are borrowed, and get their types from the schema when they are read.

use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::{Map, Value};

use super::library::{Amount, Version};
use crate::diagnostic::quote;
use crate::format::Format;
use crate::gostd::strfmt;
use crate::gostd::time::Time;
use crate::gostd::url::Url;
use crate::schema::{Node, ScalarType};

/// The server checks the format `byte` by the standard alphabet, and then decodes it by the one for URLs.
const BYTES: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::URL_SAFE,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// Why an expression has no value. None holds anything of the object.
#[derive(Clone)]
pub(super) enum Failure {
    /// A field that the rule names is not set.
    Unset(String),
    /// The server's evaluation fails too.
    Error(&'static str),
    /// No function or operator takes values of these types.
    Mismatch,
    /// The server may find a value where we do not.
    Gap(&'static str),
}

impl Failure {
    /// A clause that can follow "because".
    pub(super) fn reason(&self) -> String {
        match self {
            Self::Unset(name) => format!("it reads {}, which is not set", quote(name)),
            Self::Error(why) | Self::Gap(why) => (*why).to_owned(),
            Self::Mismatch => "an operator or function is applied to a value of the wrong type".to_owned(),
        }
    }
}

pub(super) type Outcome<'a> = Result<Val<'a>, Failure>;

#[derive(Clone)]
pub(super) enum Val<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(Text<'a>),
    Bytes(Rc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Time(Time),
    List(List<'a>),
    /// A struct or a map of the object.
    Object(&'a Map<String, Value>, &'a Node),
    /// A map that the rule has built.
    Map(Rc<[(Val<'a>, Val<'a>)]>),
    Optional(Option<Rc<Val<'a>>>),
    Type(&'static str),
    Quantity(Rc<Amount>),
    Version(Rc<Version>),
    Url(Rc<Url>),
    Ip(IpAddr),
    Cidr(IpAddr, u8),
    Format(Rc<Format>),
}

#[derive(Clone)]
pub(super) enum Text<'a> {
    Borrowed(&'a str),
    Built(Rc<str>),
}

/// The schema says whether order matters.
#[derive(Clone)]
pub(super) enum List<'a> {
    Borrowed(&'a [Value], &'a Node),
    Built(Rc<[Val<'a>]>, &'a Node),
}

impl<'a> Val<'a> {
    pub(super) fn of(value: &'a Value, schema: &'a Node) -> Outcome<'a> {
        Ok(match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => {
                match number.as_i64().filter(|_| schema.checks.scalar_type != ScalarType::Double) {
                    Some(integer) => Self::Int(integer),
                    None => Self::Double(number.as_f64().unwrap_or_default()),
                }
            }
            Value::String(text) => Self::of_text(text, schema.checks.scalar_type)
                .ok_or(Failure::Error("a value matches its `format`, but cannot be parsed as that type"))?,
            Value::Array(items) => Self::List(List::Borrowed(items, schema)),
            Value::Object(entries) => Self::Object(entries, schema),
        })
    }

    fn of_text(text: &'a str, scalar_type: ScalarType) -> Option<Self> {
        match scalar_type {
            ScalarType::Bytes => BYTES.decode(text).ok().map(|bytes| Self::Bytes(bytes.into())),
            ScalarType::Date => Time::of_date(text).map(Self::Time),
            ScalarType::Duration => strfmt::parse_duration(text).map(Self::Duration),
            ScalarType::Time => Time::parse(text).map(Self::Time),
            ScalarType::AsIs | ScalarType::Double => Some(Self::Text(Text::Borrowed(text))),
        }
    }

    pub(super) fn text(text: impl Into<Rc<str>>) -> Self {
        Self::Text(Text::Built(text.into()))
    }

    pub(super) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::List(List::Built(items.into_iter().collect(), Node::any()))
    }

    pub(super) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    pub(super) fn count(count: usize) -> Self {
        Self::Int(i64::try_from(count).unwrap_or(i64::MAX))
    }

    pub(super) fn truth(&self) -> Result<bool, Failure> {
        if let Self::Bool(flag) = self { Ok(*flag) } else { Err(Failure::Mismatch) }
    }

    /// The keys and values of a map, or the indexes and items of a list.
    pub(super) fn pairs(&self) -> Result<Vec<(Self, Outcome<'a>)>, Failure> {
        Ok(match self {
            Self::List(list) => (0..).map(Self::Int).zip(list.iter()).collect(),
            Self::Map(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), Ok(value.clone()))).collect()
            }
            Self::Object(entries, schema) => {
                let pair = |(key, value): (&'a String, _)| {
                    (Self::Text(Text::Borrowed(key)), Self::of(value, schema.member_or_any(key)))
                };
                entries.iter().map(pair).collect()
            }
            _ => return Err(Failure::Mismatch),
        })
    }

    /// The bytes of a text, or the elements of a list or map.
    pub(super) fn len(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.len()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(list) => Some(list.len()),
            Self::Object(entries, _) => Some(entries.len()),
            Self::Map(entries) => Some(entries.len()),
            _ => None,
        }
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Text(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Time(_) => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Object(..) | Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Version(_) => "kubernetes.Semver",
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(..) => "net.CIDR",
            Self::Format(_) => "kubernetes.NamedFormat",
        }
    }

    pub(super) fn type_named(name: &str) -> Option<Self> {
        const TYPES: &str = "int string bool bytes double list map null_type optional_type type uint \
            google.protobuf.Duration google.protobuf.Timestamp net.CIDR net.IP";
        TYPES.split(' ').find(|known| *known == name).map(Self::Type)
    }
}

impl<'a> List<'a> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Borrowed(items, _) => items.len(),
            Self::Built(items, _) => items.len(),
        }
    }

    pub(super) fn get(&self, index: usize) -> Option<Outcome<'a>> {
        match self {
            Self::Borrowed(items, schema) => items.get(index).map(|item| Val::of(item, schema.item_or_any())),
            Self::Built(items, _) => items.get(index).cloned().map(Ok),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Outcome<'a>> {
        (0..).map_while(|index| self.get(index))
    }

    pub(super) fn items(&self) -> Result<Vec<Val<'a>>, Failure> {
        self.iter().collect()
    }

    pub(super) fn schema(&self) -> &'a Node {
        let (Self::Borrowed(_, schema) | Self::Built(_, schema)) = self;
        schema
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Built(text) => text,
        }
    }
}
