//! Reads one value of the settings. An error has its place, and repeats no value, since a variable may be secret.

use std::ffi::OsString;
use std::ops::Range;
use std::path::{Path, PathBuf};

use kmanifest::schema::Schemas;
use kmanifest::validate::review::SettingsText;
use kmanifest::{Code, Diagnostic, Error};
use kmanifest_host::Source;
use toml::Spanned;
use toml::de::DeValue;

use super::globs;
use super::read::KEYS;
use crate::folders;

pub(super) fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidSettings, message)
}

/// A value, with the key that it or its list has.
pub(super) struct Field<'a> {
    text: &'a SettingsText,
    pub(super) key: &'a str,
    key_span: Range<usize>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Field<'a> {
    pub(super) fn root(text: &'a SettingsText, value: &'a Spanned<DeValue<'a>>) -> Self {
        Self { text, key: "", key_span: 0..0, value }
    }

    pub(super) fn at_key(&self, fault: Diagnostic) -> Error {
        self.text.place(fault, self.key_span.clone()).into()
    }

    pub(super) fn at_value(&self, fault: Diagnostic) -> Error {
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

    pub(super) fn unknown(&self, known: &[&str]) -> Error {
        let help = match KEYS.contains(&self.key) && self.key != "paths" || known.is_empty() {
            true => {
                "move it above the first `[table]`, because every key below that line belongs to the table"
                    .to_owned()
            }
            false => SettingsText::advice(self.key, known),
        };
        self.at_key(invalid(format!("unknown key `{}`", self.key)).with_help(help))
    }

    /// In the order of the text, so that the first mistake is the one that is reported.
    pub(super) fn fields(&self) -> Result<Vec<Self>, Error> {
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

    pub(super) fn each<T>(&self, read: impl Fn(&Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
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

    pub(super) fn flag(&self) -> Result<bool, Error> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("`true` or `false`"))
    }

    pub(super) fn text(&self) -> Result<&'a str, Error> {
        match self.value.get_ref().as_str() {
            Some(text) if text.trim().is_empty() => {
                Err(self.at_value(invalid(format!("`{}` cannot be an empty string", self.key))))
            }
            Some(text) => Ok(text),
            None => Err(self.expected("a string")),
        }
    }

    /// Without its quotes, the version 1.30 must not become 1.3.
    pub(super) fn as_written(&self) -> Result<&'a str, Error> {
        match self.value.get_ref() {
            DeValue::String(text) => Ok(text),
            DeValue::Array(_) | DeValue::Table(_) => Err(self.expected("a string")),
            _ => Ok(self.text.as_str().get(self.value.span()).unwrap_or_default()),
        }
    }

    pub(super) fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, Error> {
        let (written, names) = (self.text()?, Vec::from_iter(choices.iter().map(|(name, _)| *name)));
        let fault = || invalid(format!("`{}` does not take this value", self.key));
        let found = choices.iter().find(|(name, _)| *name == written).map(|(_, choice)| *choice);
        found.ok_or_else(|| self.at_value(fault().with_help(SettingsText::advice(written, &names))))
    }

    pub(super) fn version(&self) -> Result<String, Error> {
        let version = self.as_written()?;
        Schemas::for_version(version).map_err(|error| self.at_value(invalid(&error.diagnostic().message)))?;
        Ok(version.to_owned())
    }

    pub(super) fn glob(&self) -> Result<String, Error> {
        let glob = self.text()?.to_owned();
        if glob.starts_with(['!', '#']) {
            return Err(self.at_value(invalid("a glob here cannot start with `!` or `#`")));
        }
        let fault = |error: Error| self.at_value(invalid(&error.diagnostic().message));
        globs::matcher(Path::new(""), std::slice::from_ref(&glob)).map(|_| glob).map_err(fault)
    }

    pub(super) fn path(&self, folder: &Path) -> Result<PathBuf, Error> {
        Ok(folders::or_dot(folders::relative(Path::new("."), &folder.join(self.text()?))))
    }

    pub(super) fn source(&self, folder: &Path) -> Result<OsString, Error> {
        match Source::parse(self.text()?) {
            Source::Path(_) => Ok(self.path(folder)?.into()),
            Source::Stdin => Err(self.at_value(invalid("only the command line can name standard input"))),
            _ => Ok(self.text()?.into()),
        }
    }

    /// The name of a well-known catalogue looks like a path, but leads nowhere.
    pub(super) fn catalog(&self, folder: &Path) -> Result<String, Error> {
        let (text, path) = (self.text()?, self.path(folder)?);
        let is_local =
            !text.contains("://") && (path.exists() || text.starts_with('.') || text.contains('{'));
        Ok(if is_local { folders::with_slashes(&path) } else { text.to_owned() })
    }
}
