//! The schema of one value, the same for built-in kinds and custom resources.

use std::borrow::Cow;
use std::fmt;

use serde_json::Value;

use super::bundle::BuiltinStruct;

/// What sort of value a field takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A map with fixed field names.
    Struct,
    /// A map with any keys, and values of one schema.
    Map,
    List,
    String,
    /// Base64 text.
    Bytes,
    /// An RFC 3339 time.
    Time,
    Int32,
    Int64,
    Number,
    Boolean,
    Quantity,
    IntOrString,
    /// Any JSON, kept as it is.
    #[default]
    Any,
}

/// `x-kubernetes-list-type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ListType {
    #[default]
    Atomic,
    Set,
    Map,
}

impl ListType {
    pub(crate) fn parse(name: &str) -> Self {
        match name {
            "set" => Self::Set,
            "map" => Self::Map,
            _ => Self::Atomic,
        }
    }
}

/// What a field of a CRD's own schema takes in place of a nested schema, as `additionalProperties` takes `true`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Alternative {
    Boolean,
    Schemas,
    Strings,
}

/// Sorted by name.
pub(super) type Fields = Vec<(Cow<'static, str>, Definition)>;

#[derive(Default)]
pub(super) enum Children {
    #[default]
    None,
    /// A list's items or a map's values.
    Element(Box<Definition>),
    Fields(Fields),
    /// Fields that are decoded when first asked for.
    Builtin(&'static BuiltinStruct),
}

/// The data behind a [`Node`], whose methods explain the fields.
#[derive(Default)]
pub(super) struct Definition {
    pub(super) shape: Shape,
    pub(super) children: Children,
    pub(super) default: Option<Value>,
    pub(super) allowed: Vec<Value>,
    pub(super) format: Option<&'static str>,
    pub(super) list_type: ListType,
    pub(super) list_keys: Vec<String>,
    pub(super) patch_merge_key: Option<&'static str>,
    pub(super) patch_strategy: &'static str,
    pub(super) alternative: Option<Alternative>,
    pub(super) atomic: bool,
    pub(super) builtin: bool,
    pub(super) drops_zero: bool,
    pub(super) microseconds: bool,
    pub(super) nullable: bool,
    pub(super) preserves_unknown: bool,
    pub(super) takes_any_key: bool,
}

impl Definition {
    pub(super) fn node(&self) -> Node<'_> {
        Node(self)
    }
}

/// The schema of a value at one place in an object.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(&'a Definition);

#[cfg_attr(not(feature = "cluster"), allow(dead_code, reason = "a small build uses only some of the facts"))]
impl<'a> Node<'a> {
    pub(crate) fn shape(self) -> Shape {
        self.0.shape
    }

    /// A struct's field, or a map's value for any key.
    pub(crate) fn field(self, name: &str) -> Option<Node<'a>> {
        if self.0.shape == Shape::Map {
            return self.element();
        }
        let fields = self.field_table();
        let index = fields.binary_search_by(|(known, _)| known.as_ref().cmp(name)).ok()?;
        fields.get(index).map(|(_, field)| field.node())
    }

    /// A struct's fields, by name.
    pub(crate) fn fields(self) -> impl Iterator<Item = (&'a str, Node<'a>)> {
        self.field_table().iter().map(|(name, field)| (name.as_ref(), field.node()))
    }

    /// A list's items.
    pub(crate) fn item(self) -> Option<Node<'a>> {
        self.element().filter(|_| self.0.shape == Shape::List)
    }

    pub(crate) fn list_type(self) -> ListType {
        self.0.list_type
    }

    /// `x-kubernetes-list-map-keys`.
    pub(crate) fn list_keys(self) -> &'a [String] {
        &self.0.list_keys
    }

    /// Whether server-side apply treats a map or struct as one value (`x-kubernetes-map-type`).
    pub(crate) fn is_atomic_map(self) -> bool {
        self.0.atomic
    }

    pub(crate) fn patch_merge_key(self) -> Option<&'a str> {
        self.0.patch_merge_key
    }

    pub(crate) fn patch_merges(self) -> bool {
        self.has_patch_strategy("merge")
    }

    pub(crate) fn patch_retains_keys(self) -> bool {
        self.has_patch_strategy("retainKeys")
    }

    pub(crate) fn patch_replaces(self) -> bool {
        self.has_patch_strategy("replace")
    }

    /// The schema's `default`. Most defaults of built-in kinds are in the server's code, and not here.
    pub(crate) fn default(self) -> Option<&'a Value> {
        self.0.default.as_ref()
    }

    /// The schema's `enum`; empty if there is none.
    pub(crate) fn allowed_values(self) -> &'a [Value] {
        &self.0.allowed
    }

    /// A CRD's `format` without hyphens, if the server knows it.
    pub(crate) fn format(self) -> Option<&'a str> {
        self.0.format
    }

    /// Whether the server keeps an explicit `false`, `0`, `""`, `{}` or `[]` here, and neither drops it
    /// nor puts a default in its place.
    pub(crate) fn keeps_zero(self) -> bool {
        !self.0.drops_zero
    }

    /// Whether the server decodes this value into a Go type, as it also does a custom resource's `metadata`.
    pub(crate) fn is_builtin(self) -> bool {
        self.0.builtin
    }

    /// A built-in struct's name, such as `Container`.
    pub(crate) fn type_name(self) -> Option<&'a str> {
        match self.0.children {
            Children::Builtin(builtin) => builtin.name.rsplit('.').next(),
            _ => None,
        }
    }

    /// Whether a time has exactly six decimals.
    pub(crate) fn has_microseconds(self) -> bool {
        self.0.microseconds
    }

    pub(crate) fn alternative(self) -> Option<Alternative> {
        self.0.alternative
    }

    pub(crate) fn is_nullable(self) -> bool {
        self.0.nullable
    }

    /// Whether a custom resource may have fields here that its schema does not name.
    pub(crate) fn preserves_unknown_fields(self) -> bool {
        self.0.preserves_unknown
    }

    /// `additionalProperties: true`.
    pub(crate) fn takes_any_key(self) -> bool {
        self.0.takes_any_key
    }

    fn has_patch_strategy(self, name: &str) -> bool {
        self.0.patch_strategy.split(',').any(|strategy| strategy == name)
    }

    fn element(self) -> Option<Node<'a>> {
        match &self.0.children {
            Children::Element(element) => Some(element.node()),
            _ => None,
        }
    }

    fn field_table(self) -> &'a [(Cow<'static, str>, Definition)] {
        match &self.0.children {
            Children::Fields(fields) => fields,
            Children::Builtin(builtin) => builtin.fields(),
            Children::None | Children::Element(_) => &[],
        }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Node").field(&self.shape()).field(&self.type_name()).finish()
    }
}
