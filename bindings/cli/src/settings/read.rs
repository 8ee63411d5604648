//! Reads the keys of the settings.

use std::path::Path;

use kmanifest::validate::PodSecurityLevel;
use kmanifest::validate::review::{SettingsText, SeverityLevel, Waiver, waivable_code};
use kmanifest::{Code, Diagnostic, Error};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::Settings;
use super::field::{Field, invalid};

pub(super) const KEYS: [&str; 14] = [
    "paths",
    "include",
    "exclude",
    "schemas",
    "catalogs",
    "existing",
    "kubernetes-version",
    "pod-security",
    "require-schemas",
    "warnings-as-errors",
    "baseline",
    "variables",
    "severities",
    "waivers",
];
const WAIVER_KEYS: [&str; 6] = ["code", "reason", "file", "kind", "name", "path"];
const POD_SECURITY: [(&str, PodSecurityLevel); 2] =
    [("baseline", PodSecurityLevel::Baseline), ("restricted", PodSecurityLevel::Restricted)];

/// `folder` is where the file is.
pub(super) fn settings(text: &SettingsText, folder: &Path) -> Result<Settings, Error> {
    let root = DeTable::parse(text.as_str()).map_err(|error| {
        text.place(
            invalid(format!("this is not TOML: {}", error.message())),
            error.span().unwrap_or_default(),
        )
    })?;
    let root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
    let mut settings = Settings { folder: folder.to_owned(), ..Settings::default() };
    let sources = |field: &Field| field.each(|item| item.source(folder));
    for field in Field::root(text, &root).fields()? {
        match field.key {
            "paths" => settings.paths = sources(&field)?,
            "include" => settings.include = field.each(Field::glob)?,
            "exclude" => settings.exclude = field.each(Field::glob)?,
            "schemas" => settings.schemas = sources(&field)?,
            "catalogs" => settings.catalogs = field.each(|item| item.catalog(folder))?,
            "existing" => settings.existing = sources(&field)?,
            "kubernetes-version" => settings.kubernetes_version = Some(field.version()?),
            "pod-security" => settings.pod_security = Some(field.one_of(&POD_SECURITY)?),
            "require-schemas" => settings.require_schemas = field.flag()?,
            "warnings-as-errors" => settings.warnings_as_errors = field.flag()?,
            "baseline" => settings.baseline = Some(field.path(folder)?),
            "variables" => {
                settings.variables = field.fields()?.iter().map(variable).collect::<Result<_, _>>()?
            }
            "severities" => {
                settings.severities = field.fields()?.iter().map(severity).collect::<Result<_, _>>()?
            }
            "waivers" => settings.waivers = field.each(waiver)?,
            _ => return Err(field.unknown(&KEYS)),
        }
    }
    Ok(settings)
}

fn variable(field: &Field) -> Result<(String, String), Error> {
    let is_name = !field.key.starts_with(|c: char| c.is_ascii_digit())
        && field.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if field.key.is_empty() || !is_name {
        let fault =
            invalid("the name of a variable has only letters, digits and `_`, and starts with no digit");
        return Err(field.at_key(fault));
    }
    if KEYS.contains(&field.key) {
        return Err(field.unknown(&[]));
    }
    Ok((field.key.to_owned(), field.as_written()?.to_owned()))
}

fn severity(field: &Field) -> Result<(Code, SeverityLevel), Error> {
    if KEYS.contains(&field.key) && field.key != Code::PodSecurity.as_str() {
        return Err(field.unknown(&[]));
    }
    let code = waivable_code(field.key).map_err(|fault| field.at_key(fault.into()))?;
    Ok((code, field.one_of(&SeverityLevel::NAMED)?))
}

fn waiver(entry: &Field) -> Result<Waiver, Error> {
    let fields = entry.fields()?;
    if let Some(field) = fields.iter().find(|field| !WAIVER_KEYS.contains(&field.key)) {
        return Err(field.unknown(&WAIVER_KEYS));
    }
    let field = |key| fields.iter().find(|field| field.key == key);
    let text = |key| field(key).map(|field| field.text().map(str::to_owned)).transpose();
    let code = field("code").ok_or_else(|| entry.at_value(invalid("this waiver has no `code`")))?;
    let code = waivable_code(code.text()?).map_err(|fault| code.at_value(fault.into()))?;
    let mut waiver = Waiver::new(code, text("reason")?.unwrap_or_default());
    (waiver.file, waiver.kind, waiver.name) = (text("file")?, text("kind")?, text("name")?);
    if let Some(path) = field("path") {
        waiver.path = Some(path.text()?.parse().map_err(|error| path.at_value(invalid(format!("{error}"))))?);
    }
    let Diagnostic { file, line, column, .. } = entry.at_value(invalid("")).into();
    waiver.place = file.zip(line.zip(column)).map(|(file, (line, column))| (file, line, column));
    waiver.check().map(|()| waiver)
}
