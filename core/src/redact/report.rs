//! Masked copies of objects, with what was masked in them and why.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::Redactor;
use super::places::Place;
use super::sensitive::Sensitive;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::path::Path;

/// Why a value is masked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "MaskReason"))]
#[non_exhaustive]
pub enum Reason {
    /// It is a value of a Secret.
    Secret,
    /// One of the caller's paths matches it.
    Path,
    /// The name of its key, variable or flag says that it is secret.
    Name,
    /// It is a private key.
    PrivateKey,
    /// It is the password in a URL.
    UrlPassword,
    /// It has the form of a well-known token.
    Token,
    /// It is an annotation with a copy of secret values.
    Copy,
    /// It is masked elsewhere in the input.
    Repeat,
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Secret => "a Secret's values",
            Self::Path => "a path that you named",
            Self::Name => "its name says that it is secret",
            Self::PrivateKey => "a private key",
            Self::UrlPassword => "the password in a URL",
            Self::Token => "it has the form of a token",
            Self::Copy => "a copy of secret values",
            Self::Repeat => "it repeats a masked value",
        })
    }
}

/// A field that was masked, in whole or in part.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MaskedField {
    /// The position of its object, from 0.
    pub index: usize,
    /// The field.
    pub path: Path,
    /// Why it was masked. A text with secrets of several sorts has a row for each.
    pub reason: Reason,
    /// The reason in words.
    pub message: String,
}

/// Objects that are safe to show, as far as rules can tell.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Redaction {
    /// The masked copies.
    pub objects: Vec<Value>,
    /// What was masked in them.
    pub masked: Vec<MaskedField>,
    /// A warning for each of the caller's paths that has matched nothing.
    pub notes: Vec<Diagnostic>,
}

impl Redactor {
    /// Masks objects as one input, in which a secret of one is also masked in the others.
    pub fn report(&self, objects: &[&Value]) -> Redaction {
        let mut redactor = Self { matched: Vec::new(), ..self.clone() };
        let found: Vec<_> = objects.iter().map(|object| redactor.search_and_learn(object)).collect();
        let (mut copies, mut masked) = (Vec::new(), Vec::new());
        for (index, (object, places)) in objects.iter().zip(found).enumerate() {
            let (copy, fields) = explained(&Sensitive::new(&redactor, object, places), object, index);
            copies.push(copy);
            masked.extend(fields);
        }
        Redaction { objects: copies, masked, notes: redactor.unmatched_paths() }
    }

    /// As [`Redactor::redact`], with what was masked and why.
    #[doc(hidden)]
    pub fn redact_and_explain(&self, object: &Value) -> (Value, Vec<MaskedField>) {
        explained(&self.sensitive(object), object, 0)
    }

    /// A warning for each of the caller's paths that has matched nothing in the objects that were learnt.
    #[doc(hidden)]
    pub fn unmatched_paths(&self) -> Vec<Diagnostic> {
        let unmatched = self.rules.iter().chain(&self.visible).filter(|rule| !self.matched.contains(rule));
        let warning = |rule: String| {
            Diagnostic::warning(Code::UnmatchedPath, format!("the path {} matches nothing", quote(&rule)))
        };
        unmatched.map(ToString::to_string).map(warning).collect()
    }
}

fn explained(sensitive: &Sensitive, object: &Value, index: usize) -> (Value, Vec<MaskedField>) {
    let row =
        |(path, reason): (Path, Reason)| MaskedField { index, path, reason, message: reason.to_string() };
    (sensitive.mask(&Path::root(), object), reasons(sensitive, object).into_iter().map(row).collect())
}

fn reasons(sensitive: &Sensitive, object: &Value) -> Vec<(Path, Reason)> {
    let mut rows: Vec<_> = sensitive.places.keys.iter().map(|map| (map.clone(), Reason::Repeat)).collect();
    for (path, place) in sensitive.places.below(&Path::root()) {
        let is_empty = |value: &Value| value.is_null() || value.as_object().is_some_and(|map| map.is_empty());
        let reasons = match place {
            _ if path.get(object).is_none_or(is_empty) => Vec::new(),
            Place::Whole { reason, .. } => vec![*reason],
            Place::Parts(parts) => parts.iter().map(|part| part.reason).collect(),
            Place::Copy(_) => vec![Reason::Copy],
        };
        let mut seen = HashSet::new();
        rows.extend(
            reasons.into_iter().filter(|reason| seen.insert(*reason)).map(|reason| (path.clone(), reason)),
        );
    }
    rows.into_iter().map(|(path, reason)| (sensitive.mask_path(&path), reason)).collect()
}
