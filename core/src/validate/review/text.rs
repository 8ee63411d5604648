//! What the readers of settings, baselines and comments share.

use std::ops::Range;
use std::sync::Arc;

use super::severity::refusal;
use crate::diagnostic::{Code, ColumnUnit, Diagnostic, Error, Location, Source, suggest};
use crate::yaml::decode_text;

/// The text of a file of settings, with line feeds as its line ends.
pub struct SettingsText(Arc<Source>);

impl SettingsText {
    /// Reads UTF-8 or UTF-16.
    pub fn decode(bytes: &[u8], file: &str) -> Result<Self, Error> {
        let (text, invalid_at) = decode_text(bytes);
        let text = Self(Arc::new(Source::new(Some(file.into()), text, 1, ColumnUnit::default())));
        let Some(at) = invalid_at else { return Ok(text) };
        let fault = invalid("this is neither UTF-8 nor UTF-16 text").with_help("save the file as UTF-8");
        Err(text.place(fault, at..at).into())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// Gives a finding the position of these bytes. It gets no source line, since masking knows only manifests.
    pub fn place(&self, finding: Diagnostic, span: Range<usize>) -> Diagnostic {
        Diagnostic { location: None, source: None, ..finding.at(Location::new(&self.0, span)) }
    }

    /// Advice on a word that is none of `known`.
    pub fn advice(written: &str, known: &[&str]) -> String {
        match suggest::nearest(written, known.iter().copied()) {
            Some(meant) => suggest::did_you_mean(meant),
            None => format!("write one of `{}`", known.join("`, `")),
        }
    }
}

pub(super) fn invalid(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidSettings, message)
}

/// The code of this name, if a waiver or a severity may name it. The error does not repeat the text.
pub fn waivable_code(name: &str) -> Result<Code, Error> {
    let Some(&code) = Code::ALL.iter().find(|code| code.as_str() == name) else {
        let meant = suggest::nearest(name, Code::ALL.iter().map(|code| code.as_str()));
        let help = meant.map(suggest::did_you_mean);
        let help =
            help.unwrap_or("a finding shows its code in brackets, as in `error[unknown-field]`".into());
        return Err(invalid("no finding has this code").with_help(help).into());
    };
    refusal(code).map_or(Ok(code), |fault| Err(fault.into()))
}
