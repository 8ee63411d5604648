//! The names of the types of values.

use super::value::{ANY_MAP, IntType, Val};

impl Val {
    pub(super) fn type_name(&self) -> &'static str {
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
    pub(super) fn described(&self) -> &'static str {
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

    /// As Go's `reflect` has it.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Missing | Self::Nil => "invalid",
            Self::Int(_, IntType::Duration) => "int64",
            Self::Int(_, IntType::Month | IntType::Weekday) => "int",
            Self::Bytes(_) | Self::List(_) => "slice",
            Self::Map(_) => "map",
            Self::Struct(object) if object.type_name.starts_with('*') => "ptr",
            Self::Struct(_) => "struct",
            _ => self.type_name(),
        }
    }
}
