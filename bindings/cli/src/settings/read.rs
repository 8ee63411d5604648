//! Reads the text of the settings. An error has its place, and repeats no value, since a variable may be secret.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use kmanifest::schema::Schemas;
use kmanifest::validate::PodSecurityLevel;
use kmanifest::validate::review::{SettingsText, SeverityLevel, Waiver, waivable_code};
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::Source;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Settings, globs};
use crate::folders;

const KEYS: [&str; 14] = [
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
    for field in (Field { text, key: "", key_span: 0..0, value: &root }).fields()? {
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

fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidSettings, message)
}

/// A value, with the key that it or its list has.
struct Field<'a> {
    text: &'a SettingsText,
    key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    fn at_key(&self, fault: Diagnostic) -> Error {
        self.text.place(fault, self.key_span.clone()).into()
    }

    fn at_value(&self, fault: Diagnostic) -> Error {
        self.text.place(fault, self.value.span()).into()
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.value.get_ref() {
            DeValue::String(_) => "a string",
            DeValue::Integer(_) | DeValue::Float(_) => "a number",
            DeValue::Boolean(_) => "a boolean",
            DeValue::Datetime(_) => "a time",
            DeValue::Array(_) => "a list",
            DeValue::Table(_) => "a table",
        };
        self.at_value(invalid(format!("`{}` takes {what}, and this is {found}", self.key)))
    }

    fn unknown(&self, known: &[&str]) -> Error {
        let help = match KEYS.contains(&self.key) && self.key != "paths" || known.is_empty() {
            true => "move it above the first table, since a table goes on until the next one".to_owned(),
            false => SettingsText::advice(self.key, known),
        };
        self.at_key(invalid(format!("unknown key `{}`", self.key)).with_help(help))
    }

    /// In the order of the text, so that the first mistake is the one that is reported.
    fn fields(&self) -> Result<Vec<Self>, Error> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let fields = table.iter().map(|(key, value)| Self {
            key: key.get_ref(),
            key_span: key.span(),
            value,
            ..*self
        });
        let mut fields: Vec<_> = fields.collect();
        fields.sort_by_key(|field| field.key_span.start);
        Ok(fields)
    }

    fn each<T>(&self, read: impl Fn(&Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let Some(items) = self.value.get_ref().as_array() else {
            let form = if self.key == "waivers" {
                "[[waivers]]".into()
            } else {
                format!("{} = [\"…\"]", self.key)
            };
            return Err(self.expected("a list").with_help(format!("write `{form}`")));
        };
        items.iter().map(|value| read(&Self { value, key_span: self.key_span.clone(), ..*self })).collect()
    }

    fn flag(&self) -> Result<bool, Error> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    fn text(&self) -> Result<&'a str, Error> {
        match self.value.get_ref().as_str() {
            Some(text) if text.trim().is_empty() => {
                Err(self.at_value(invalid(format!("`{}` takes no empty string", self.key))))
            }
            Some(text) => Ok(text),
            None => Err(self.expected("a string")),
        }
    }

    /// Without its quotes, the version 1.30 must not become 1.3.
    fn as_written(&self) -> Result<&'a str, Error> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text),
            DeValue::Array(_) | DeValue::Table(_) => Err(self.expected("a string")),
            _ => Ok(self.text.as_str().get(self.value.span()).unwrap_or_default()),
        }
    }

    fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Error> {
        let (written, names) = (self.text()?, Vec::from_iter(choices.iter().map(|(name, _)| *name)));
        let fault = || invalid(format!("`{}` does not take this value", self.key));
        let found = choices.iter().find(|(name, _)| *name == written).map(|(_, choice)| *choice);
        found.ok_or_else(|| self.at_value(fault().with_help(SettingsText::advice(written, &names))))
    }

    fn version(&self) -> Result<String, Error> {
        let version = self.as_written()?;
        Schemas::for_version(version).map_err(|error| self.at_value(invalid(&error.diagnostic().message)))?;
        Ok(version.to_owned())
    }

    fn glob(&self) -> Result<String, Error> {
        let glob = self.text()?.to_owned();
        if glob.starts_with(['!', '#']) {
            return Err(self.at_value(invalid("a glob here cannot start with `!` or `#`")));
        }
        let fault = |error: Error| self.at_value(invalid(&error.diagnostic().message));
        globs::matcher(Path::new(""), std::slice::from_ref(&glob)).map(|_| glob).map_err(fault)
    }

    fn path(&self, folder: &Path) -> Result<PathBuf, Error> {
        Ok(folders::or_dot(folders::relative(Path::new("."), &folder.join(self.text()?))))
    }

    fn source(&self, folder: &Path) -> Result<OsString, Error> {
        match Source::parse(self.text()?) {
            Source::Path(_) => Ok(self.path(folder)?.into()),
            Source::Stdin => Err(self.at_value(invalid("only the command line can name standard input"))),
            _ => Ok(self.text()?.into()),
        }
    }

    /// The name of a well-known catalogue looks like a path, but leads nowhere.
    fn catalog(&self, folder: &Path) -> Result<String, Error> {
        let (text, path) = (self.text()?, self.path(folder)?);
        let is_local =
            !text.contains("://") && (path.exists() || text.starts_with('.') || text.contains('{'));
        Ok(if is_local { folders::with_slashes(&path) } else { text.to_owned() })
    }
}
