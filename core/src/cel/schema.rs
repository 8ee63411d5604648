//! What an expression needs to know of the schema of a value.

use crate::schema::ListType;

/// Each method's default is the answer for a value that has no schema.
pub(crate) trait Schema {
    fn scalar_type(&self) -> ScalarType {
        ScalarType::AsIs
    }

    /// Whether an object has declared fields, and so is no map.
    fn is_struct(&self) -> bool {
        false
    }

    /// The type of a list, and its keys if it has any.
    fn list_type(&self) -> (ListType, &[String]) {
        (ListType::Atomic, &[])
    }

    /// Of a struct's field or a map's value.
    fn of_member(&self, _name: &str) -> &dyn Schema {
        &Untyped
    }

    fn of_item(&self) -> &dyn Schema {
        &Untyped
    }
}

pub(super) struct Untyped;

impl Schema for Untyped {}

/// What a scalar is to an expression.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ScalarType {
    #[default]
    AsIs,
    Double,
    Bytes,
    Date,
    Duration,
    Time,
}
