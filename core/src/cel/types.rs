//! The types that the checker gives to expressions.

use std::fmt;
use std::sync::Arc;

use super::declared::Declared;

#[derive(Clone, PartialEq)]
pub(crate) enum Type<'s> {
    /// Known only when the value is there.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    Text,
    Bytes,
    Duration,
    Time,
    List(Arc<Self>),
    Map(Arc<[Self; 2]>),
    Optional(Arc<Self>),
    /// That of a type, such as `int` in `type(1) == int`.
    Meta(Arc<Self>),
    /// One that a library brings, such as `Quantity`.
    Opaque(&'static str),
    /// An object with the fields of a schema. No two places have the same type, however alike they are.
    Struct(Declared<'s>),
    /// That of a policy's `variables`.
    Variables,
    /// Yet to be inferred, as the items of `[]` are.
    Open(usize),
}

impl<'s> Type<'s> {
    pub(super) fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub(super) fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new([key, value]))
    }

    pub(super) fn optional(value: Self) -> Self {
        Self::Optional(Arc::new(value))
    }

    pub(super) fn parameters(&self) -> &[Self] {
        match self {
            Self::List(only) | Self::Optional(only) | Self::Meta(only) => std::slice::from_ref(only),
            Self::Map(both) => &both[..],
            _ => &[],
        }
    }

    pub(super) fn with_parameters(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(item) => Self::list(change(item)),
            Self::Optional(value) => Self::optional(change(value)),
            Self::Meta(meant) => Self::Meta(Arc::new(change(meant))),
            Self::Map(both) => Self::map(change(&both[0]), change(&both[1])),
            _ => self.clone(),
        }
    }

    /// Whether they differ in their parameters at most.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match self.parameters() {
            [] => self == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    pub(super) fn is_sequence_of_bytes(&self) -> bool {
        matches!(self, Self::Text | Self::Bytes)
    }

    /// What a policy's other expressions know of a variable of this type. As `convertCelTypeToDeclType`.
    pub(super) fn as_variable(&self) -> Self {
        match self {
            Self::Optional(_) | Self::Meta(_) | Self::Opaque(_) | Self::Struct(_) | Self::Variables => {
                Self::Dyn
            }
            _ => self.with_parameters(Self::as_variable),
        }
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Dyn | Self::Open(_) => "dyn",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::Text => "string",
            Self::Bytes => "bytes",
            Self::Duration => "duration",
            Self::Time => "timestamp",
            Self::Opaque(name) => name,
            Self::Struct(_) | Self::Variables => "object",
            Self::List(item) => return write!(out, "list({item})"),
            Self::Map(both) => return write!(out, "map({}, {})", both[0], both[1]),
            Self::Optional(value) => return write!(out, "optional({value})"),
            Self::Meta(meant) => return write!(out, "type({meant})"),
        })
    }
}
