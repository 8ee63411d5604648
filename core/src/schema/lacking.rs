//! One note for all the kinds that have no schema, in place of one for each object.

use std::collections::HashSet;

use super::Schemas;
use crate::diagnostic::{Code, Diagnostic, Severity, quote};

const MOST_NAMED: usize = 10;
/// Before a catalogue was tried, the names matter less than the advice.
const MOST_NAMED_AT_FIRST: usize = 3;
const TRY_A_CATALOG: &str =
    "fetch schemas with `--catalog datreeio/CRDs-catalog`, or give CRDs with `--schema`";
const ASK_A_CLUSTER: &str = "save a cluster's schemas with `kmanifest schemas pull --out cluster.json`, and add `--schema cluster.json`";

impl Schemas {
    /// The help of a finding on a kind that has no schema.
    pub(crate) fn how_to_get_more(&self) -> &'static str {
        if self.has_tried_catalogs { ASK_A_CLUSTER } else { TRY_A_CATALOG }
    }
}

#[derive(Default)]
pub(crate) struct LackingSchemas {
    kinds: HashSet<String>,
    first_kinds: Vec<String>,
    objects: usize,
    advice: Option<&'static str>,
}

impl LackingSchemas {
    /// Takes the note out of an object's findings. One that suggests another spelling stays, once for each kind.
    pub(crate) fn take_from(
        &mut self,
        found: &mut Vec<Diagnostic>,
        api_version: Option<&str>,
        kind: Option<&str>,
    ) {
        let is_lack = |it: &Diagnostic| it.code == Code::UnknownKind && it.severity == Severity::Note;
        let Some((index, note)) = found.iter().enumerate().find(|(_, it)| is_lack(it)) else { return };
        let advice = [TRY_A_CATALOG, ASK_A_CLUSTER].into_iter().find(|it| note.help.as_deref() == Some(it));
        let name =
            format!("{} in {}", quote(kind.unwrap_or_default()), quote(api_version.unwrap_or_default()));
        let is_new = self.kinds.insert(name.clone());
        if is_new && self.first_kinds.len() < MOST_NAMED {
            self.first_kinds.push(name);
        }
        if advice.is_some() || !is_new {
            found.remove(index);
        }
        self.objects += 1;
        self.advice = self.advice.or(advice);
    }

    /// The note of a comparison.
    pub(crate) fn compared_by_position(self) -> Option<Diagnostic> {
        self.note("had its lists compared by position", "had their lists compared by position")
    }

    /// The note of a validation.
    #[cfg(feature = "validate")]
    pub(crate) fn not_checked(self) -> Option<Diagnostic> {
        self.note("was not checked", "were not checked")
    }

    fn note(mut self, fate_of_one: &str, fate_of_many: &str) -> Option<Diagnostic> {
        let advice = self.advice?;
        if advice == TRY_A_CATALOG {
            self.first_kinds.truncate(MOST_NAMED_AT_FIRST);
        }
        let last = match self.kinds.len() - self.first_kinds.len() {
            0 => self.first_kinds.pop()?,
            1 => "1 more kind".to_owned(),
            more => format!("{more} more kinds"),
        };
        let and = if self.first_kinds.is_empty() { "" } else { " and " };
        let (noun, fate) =
            if self.objects == 1 { ("object", fate_of_one) } else { ("objects", fate_of_many) };
        let (first, count) = (self.first_kinds.join(", "), self.objects);
        let message = format!("there is no schema for {first}{and}{last}, so {count} {noun} {fate}");
        Some(Diagnostic::note(Code::UnknownKind, message).with_help(advice))
    }
}
