//! The messages of every bundled release, read from `fields.txt` when the first body arrives.
//!
//! A line `@apps/v1` starts a package, and `@meta` that of the types which all share. Any other line is a message: its
//! name, then `NUMBER:NAME:TYPE` for each field.
//!
//! - `NAME` is the field's name in JSON. It is empty for a struct that is inlined, and `|` for one of several forms
//!   that the whole message can take.
//! - `TYPE` starts with `[]` for a list and `{}` for a map. A message of another package is written `PACKAGE.NAME`.
//!   It ends with `?` if JSON leaves out a zero value, and with `!` if JSON has null for a field that was not sent.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The fields of each message, in the order of their numbers.
type Package = HashMap<&'static str, Vec<Field>>;

static PACKAGES: LazyLock<HashMap<&str, Package>> = LazyLock::new(|| {
    let sections = include_str!("fields.txt").split("\n@").skip(1);
    let sections = sections.filter_map(|section| section.split_once('\n'));
    sections.map(|(name, lines)| (name, package(name, lines))).collect()
});

pub(super) struct Field {
    pub number: u32,
    pub name: &'static str,
    pub shape: Shape,
    /// That of the value or, for a list or a map, of its elements.
    pub of: Type,
    pub omits_zero: bool,
    pub is_null_when_absent: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    Single,
    List,
    Map,
}

#[derive(Clone, Copy)]
pub(super) enum Type {
    Bool,
    Int32,
    Int64,
    Double,
    String,
    Bytes,
    Time,
    MicroTime,
    Quantity,
    IntOrString,
    /// Text that is JSON already: a `RawExtension`, `FieldsV1`, or a value in a CRD's schema.
    Json,
    /// A list of strings that has a message to itself, such as `ExtraValue`.
    Strings,
    /// Its package and name.
    Message(&'static str, &'static str),
}

pub(super) fn message(package: &str, name: &str) -> Option<&'static [Field]> {
    PACKAGES.get(package)?.get(name).map(Vec::as_slice)
}

fn package(package: &'static str, lines: &'static str) -> Package {
    let messages = lines.lines().map(|line| line.split_once(' ').unwrap_or((line, "")));
    messages
        .map(|(name, fields)| (name, fields.split(' ').filter_map(|it| field(package, it)).collect()))
        .collect()
}

fn field(package: &'static str, text: &'static str) -> Option<Field> {
    let (number, rest) = text.split_once(':')?;
    let (name, written) = rest.split_once(':')?;
    let shape = match written.get(..2) {
        Some("[]") => Shape::List,
        Some("{}") => Shape::Map,
        _ => Shape::Single,
    };
    let of = match written.trim_matches(['[', ']', '{', '}', '?', '!']) {
        "bool" => Type::Bool,
        "int32" => Type::Int32,
        "int64" => Type::Int64,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        "time" => Type::Time,
        "microTime" => Type::MicroTime,
        "quantity" => Type::Quantity,
        "intOrString" => Type::IntOrString,
        "json" => Type::Json,
        "strings" => Type::Strings,
        other => {
            let (package, name) = other.rsplit_once('.').unwrap_or((package, other));
            Type::Message(package, name)
        }
    };
    let (omits_zero, is_null_when_absent) = (written.ends_with('?'), written.ends_with('!'));
    Some(Field { number: number.parse().ok()?, name, shape, of, omits_zero, is_null_when_absent })
}
