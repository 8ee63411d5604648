//! What a `kcl.mod` says of a program's files and dependencies.

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::input::fault;
use crate::render::InputError;
use crate::render::scripts::interpreter::Listing;

#[derive(Default)]
pub(super) struct Module {
    pub(super) entries: Vec<String>,
    pub(super) dependencies: Vec<Dependency>,
}

pub(super) struct Dependency {
    pub(super) name: String,
    /// The field of the input that leads to it.
    pub(super) field: &'static str,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    Folder(String),
    /// What stands after `name =` in a `kcl.mod` that asks for it.
    Remote(String),
}

impl Module {
    pub(super) fn of(folder: &Listing, field: &'static str) -> Result<Self, InputError> {
        let table = parse(&folder.kcl_mod, field)
            .map_err(|fault| InputError { file: Some(format!("{}/kcl.mod", folder.path)), ..fault })?;
        let section = |name| table.get(name).and_then(|section| section.get_ref().as_table());
        let entries = section("profile").and_then(|profile| profile.get("entries")?.get_ref().as_array());
        let entries = entries.into_iter().flatten().filter_map(|entry| entry.get_ref().as_str());
        Ok(Self {
            entries: entries.map(str::to_owned).collect(),
            dependencies: section("dependencies").map_or(Vec::new(), |it| listed(it, &folder.path, field)),
        })
    }
}

/// The input's field `dependencies` has the lines of that section of a `kcl.mod`.
pub(super) fn inline_dependencies(lines: &str) -> Result<Vec<Dependency>, InputError> {
    Ok(listed(&parse(lines, "dependencies")?, ".", "dependencies"))
}

fn parse<'a>(text: &'a str, field: &str) -> Result<DeTable<'a>, InputError> {
    DeTable::parse(text).map(toml::Spanned::into_inner).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let line = Some(1 + before.matches('\n').count());
        InputError { line, ..fault(field, format!("this is not valid TOML: {}", error.message())) }
    })
}

fn listed(table: &DeTable, base: &str, field: &'static str) -> Vec<Dependency> {
    let origin = |value: &DeValue| match value.get("path").and_then(|path| path.get_ref().as_str()) {
        Some(path) if path.starts_with('/') => Origin::Folder(path.to_owned()),
        Some(path) => Origin::Folder(format!("{base}/{path}")),
        None => Origin::Remote(written(value)),
    };
    let dependencies = table.iter().map(|(name, value)| (name.get_ref().to_string(), value.get_ref()));
    dependencies.map(|(name, value)| Dependency { name, field, origin: origin(value) }).collect()
}

/// A dependency is a version, or a table of strings.
fn written(value: &DeValue) -> String {
    let Some(table) = value.as_table() else { return Value::from(value.as_str()).to_string() };
    let fields = table.iter().map(|(key, value)| format!("{key} = {}", written(value.get_ref())));
    format!("{{ {} }}", fields.collect::<Vec<_>>().join(", "))
}
