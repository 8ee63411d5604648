//! The schema of one value, the same for built-in kinds, CRDs, XRDs and OpenAPI documents.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use serde_json::Value;

use super::bundle::BuiltinStruct;
#[cfg(feature = "validate")]
use super::checks::Checks;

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
    pub(super) fn parse(name: &str) -> Self {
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
pub(super) type Fields = Vec<(Cow<'static, str>, Node)>;

/// The schema of a value at one place in an object.
#[derive(Default)]
#[cfg_attr(not(feature = "cluster"), allow(dead_code, reason = "a small build uses only some of the facts"))]
pub(crate) struct Node {
    pub(crate) shape: Shape,
    pub(super) properties: Fields,
    /// Stands in for `properties`. Its fields are decoded when first asked for.
    pub(super) builtin: Option<&'static BuiltinStruct>,
    /// In a whole custom object: `apiVersion`, `kind` and `metadata`, which the server decodes by itself.
    pub(super) standard: &'static [(Cow<'static, str>, Node)],
    /// `additionalProperties`.
    pub(super) values: Option<Box<Node>>,
    pub(crate) items: Option<Box<Node>>,
    /// The schema's `default`. Most defaults of built-in kinds are in the server's code, and not here.
    pub(crate) default: Option<Value>,
    pub(crate) list_type: ListType,
    /// `x-kubernetes-list-map-keys`.
    pub(crate) list_keys: Vec<String>,
    pub(crate) patch_merge_key: Option<&'static str>,
    pub(super) patch_strategy: &'static str,
    pub(crate) alternative: Option<Alternative>,
    /// Whether the server takes an explicit `false`, `0`, `""`, `{}` or `[]` here for no value.
    pub(crate) drops_zero: bool,
    /// Whether a time has exactly six decimals.
    pub(crate) has_microseconds: bool,
    /// Whether server-side apply treats a map or struct as one value (`x-kubernetes-map-type`).
    pub(crate) is_atomic_map: bool,
    /// Whether the server decodes this value into a Go type, as it also does a custom resource's `metadata`.
    pub(crate) is_builtin: bool,
    /// `x-kubernetes-embedded-resource`.
    pub(crate) is_embedded: bool,
    pub(crate) is_nullable: bool,
    /// Whether a custom resource may have fields here that its schema does not name.
    pub(crate) preserves_unknown_fields: bool,
    /// `additionalProperties: true`.
    pub(crate) takes_any_key: bool,
    #[cfg(feature = "validate")]
    pub(crate) checks: Checks,
}

/// The places inside a value, as the server decodes them.
impl Node {
    /// A struct's field, or a map's value for any key.
    pub(crate) fn field(&self, name: &str) -> Option<&Self> {
        match self.shape {
            Shape::Map => self.values.as_deref(),
            Shape::Struct | Shape::Any => find(self.standard, name).or_else(|| self.property(name)),
            _ => None,
        }
    }

    /// A struct's fields.
    #[cfg(feature = "validate")]
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let own = self.properties().filter(|(name, _)| find(self.standard, name).is_none());
        self.standard.iter().map(|(name, field)| (name.as_ref(), field)).chain(own)
    }

    /// A list's items.
    pub(crate) fn item(&self) -> Option<&Self> {
        self.items.as_deref().filter(|_| self.shape == Shape::List)
    }

    /// A built-in struct's name, such as `Container`.
    pub(crate) fn type_name(&self) -> Option<&str> {
        self.builtin?.name.rsplit('.').next()
    }

    /// `merge`, `replace` or `retainKeys`.
    pub(crate) fn has_patch_strategy(&self, name: &str) -> bool {
        self.patch_strategy.split(',').any(|strategy| strategy == name)
    }
}

/// The places inside a value, as the schema declares them. A branch of `anyOf` does so with no type, and a
/// CRD may say more about `metadata.name`.
#[cfg_attr(not(feature = "validate"), allow(dead_code, reason = "only validation tells the two apart"))]
impl Node {
    /// It asks for nothing.
    pub(crate) fn any() -> &'static Self {
        static ANY: LazyLock<Node> = LazyLock::new(Node::default);
        &ANY
    }

    pub(crate) fn properties(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.property_table().iter().map(|(name, field)| (name.as_ref(), field))
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Self> {
        find(self.property_table(), name)
    }

    /// A property, or else the schema of `additionalProperties`.
    pub(crate) fn member(&self, name: &str) -> Option<&Self> {
        self.property(name).or(self.values.as_deref().filter(|_| !self.takes_any_key))
    }

    pub(crate) fn member_or_any(&self, name: &str) -> &Self {
        self.member(name).unwrap_or_else(|| Self::any())
    }

    pub(crate) fn item_or_any(&self) -> &Self {
        self.items.as_deref().unwrap_or_else(|| Self::any())
    }

    pub(crate) fn has_properties(&self) -> bool {
        !self.property_table().is_empty()
    }

    fn property_table(&self) -> &Fields {
        self.builtin.map_or(&self.properties, BuiltinStruct::fields)
    }
}

fn find<'a>(fields: &'a [(Cow<'static, str>, Node)], name: &str) -> Option<&'a Node> {
    const FEW_FIELDS: usize = 100;
    if fields.len() > FEW_FIELDS {
        return fields.binary_search_by(|(known, _)| known.as_ref().cmp(name)).ok().map(|at| &fields[at].1);
    }
    // Names seldom share both their first letter and their length, so few are compared in full.
    let first = name.as_bytes().first();
    let rest = &fields[fields.partition_point(|(known, _)| known.as_bytes().first() < first)..];
    let mut alike = rest.iter().take_while(|(known, _)| known.as_bytes().first() == first);
    alike.find(|(known, _)| known == name).map(|(_, field)| field)
}

impl fmt::Debug for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Node").field(&self.shape).field(&self.type_name()).finish()
    }
}
