//! Reads the declarations of kubernetes/api, for what its OpenAPI files leave out. They are as `gofmt` lays them out.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Types and constants, by a name such as `core.v1.Container`.
#[derive(Default)]
pub(super) struct GoTypes {
    types: BTreeMap<String, Declaration>,
    /// The type and the text of each string constant.
    constants: BTreeMap<String, (String, String)>,
}

#[derive(Default)]
struct Declaration {
    markers: Vec<String>,
    alias_of: Option<String>,
    /// The `B` of `type A B`, whose fields it has.
    made_from: Option<String>,
    fields: Vec<GoField>,
}

pub(super) struct GoField {
    /// In JSON. It is empty for a struct whose fields are inlined.
    pub name: String,
    /// In protobuf.
    pub number: Option<u32>,
    /// That of the value or, for a list or a map, of its elements.
    pub type_name: String,
    pub is_pointer: bool,
    pub omits_empty: bool,
    /// Whether it has `omitzero`, which unlike `omitempty` applies to structs too.
    pub omits_zero: bool,
    /// The comments that start with `+`, less that sign.
    pub markers: Vec<String>,
}

impl GoTypes {
    pub(super) fn read(repository: &Path, revision: &str) -> Result<Self> {
        let mut all = Self::default();
        for path in git(repository, &["ls-tree", "-r", "--name-only", revision])?.lines() {
            let [group, version, file] = path.split('/').collect::<Vec<_>>()[..] else { continue };
            if file.starts_with("types") && !file.contains("_generated") && !file.ends_with("_test.go") {
                let text = git(repository, &["show", &format!("{revision}:{path}")])?;
                all.read_file(&format!("{group}.{version}"), &text);
            }
        }
        Ok(all)
    }

    pub(super) fn field(&self, type_name: &str, name: &str) -> Option<&GoField> {
        self.declaration(type_name)?.1.fields.iter().find_map(|field| match field.name.as_str() {
            "" => self.field(&field.type_name, name),
            own => (own == name).then_some(field),
        })
    }

    /// Those of a struct, where one that is inlined counts as one.
    pub(super) fn fields(&self, type_name: &str) -> &[GoField] {
        let Some((_, found)) = self.declaration(type_name) else { return &[] };
        found.made_from.as_ref().map_or(&found.fields, |other| self.fields(other))
    }

    pub(super) fn markers(&self, type_name: &str) -> &[String] {
        self.declaration(type_name).map_or(&[], |(_, found)| &found.markers)
    }

    /// The sorted values of a type that is marked as having no others.
    pub(super) fn allowed(&self, type_name: &str) -> Option<Vec<&str>> {
        let (name, declaration) = self.declaration(type_name)?;
        declaration.markers.iter().find(|marker| *marker == "enum" || marker.ends_with("k8s:enum"))?;
        let own = self.constants.values().filter(|(of, _)| of == name);
        let mut values: Vec<&str> = own.map(|(_, text)| text.as_str()).collect();
        values.sort_unstable();
        values.dedup();
        (!values.is_empty()).then_some(values)
    }

    /// A constant in the package of a type.
    pub(super) fn constant(&self, beside: &str, name: &str) -> Option<&str> {
        let (package, _) = beside.rsplit_once('.')?;
        self.constants.get(&format!("{package}.{name}")).map(|(_, text)| text.as_str())
    }

    fn declaration(&self, type_name: &str) -> Option<(&String, &Declaration)> {
        let (name, found) = self.types.get_key_value(type_name)?;
        found.alias_of.as_ref().map_or(Some((name, found)), |other| self.declaration(other))
    }

    pub(super) fn read_file(&mut self, package: &str, text: &str) {
        let imports: BTreeMap<_, _> = text.lines().filter_map(import).collect();
        let full_name = |written: &str| {
            let name = written.rsplit([']', '*']).next().unwrap_or(written);
            match name.split_once('.') {
                Some((alias, name)) => format!("{}.{name}", imports.get(alias).map_or(alias, String::as_str)),
                None => format!("{package}.{name}"),
            }
        };
        let (mut markers, mut open) = (Vec::new(), None::<String>);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if let Some(comment) = line.strip_prefix("//") {
                markers.extend(comment.trim().strip_prefix('+').map(str::to_owned));
                continue;
            }
            let markers = std::mem::take(&mut markers);
            let (code, tags) = line.split_once('`').unwrap_or((line, ""));
            let words: Vec<&str> = code.trim_start_matches("const ").split_whitespace().collect();
            match (&words[..], &open) {
                (["}"], _) => open = None,
                (["type", name, rest @ ..], _) => {
                    let alias_of = if let ["=", other, ..] = rest { Some(full_name(other)) } else { None };
                    let made_from = if let [other] = rest { Some(full_name(other)) } else { None };
                    let declaration = Declaration { markers, alias_of, made_from, fields: Vec::new() };
                    self.types.insert(full_name(name), declaration);
                    open = (rest == ["struct", "{"]).then(|| full_name(name));
                }
                ([.., written], Some(owner)) => {
                    let Some(tag) = tags.split_once("json:").and_then(|(_, rest)| quoted(rest)) else {
                        continue;
                    };
                    let field = GoField {
                        name: tag.split(',').next().unwrap_or_default().to_owned(),
                        number: tags
                            .split_once("protobuf:")
                            .and_then(|(_, it)| it.split(',').nth(1)?.parse().ok()),
                        type_name: full_name(written),
                        is_pointer: written.starts_with('*'),
                        omits_empty: tag.contains(",omit"),
                        omits_zero: tag.contains(",omitzero"),
                        markers,
                    };
                    self.types.entry(owner.clone()).or_default().fields.push(field);
                }
                // `Name Type = "text"`, or `Name = Type("text")`.
                ([name, of, "=", ..] | [name, "=", of, ..], None) => {
                    let of = full_name(of.split('(').next().unwrap_or(of));
                    self.constants.extend(quoted(code).map(|text| (full_name(name), (of, text.to_owned()))));
                }
                _ => {}
            }
        }
    }
}

/// The name by which a file knows another package of kubernetes/api, and ours for it.
fn import(line: &str) -> Option<(&str, String)> {
    let (alias, path) = line.trim().trim_start_matches("import ").split_once("\"k8s.io/api/")?;
    let (group, version) = path.strip_suffix('"')?.split_once('/')?;
    Some((if alias.is_empty() { version } else { alias.trim() }, format!("{group}.{version}")))
}

fn quoted(text: &str) -> Option<&str> {
    text.split('"').nth(1)
}

pub(super) fn git(repository: &Path, arguments: &[&str]) -> Result<String> {
    let output =
        Command::new("git").arg("-C").arg(repository).args(arguments).output().context("running git")?;
    ensure!(
        output.status.success(),
        "git {}: {}",
        arguments.join(" "),
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}
