//! Collects what the checks find in one object.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;

use serde_json::Value;

use super::trail::Trail;
use crate::diagnostic::{Code, Diagnostic};
use crate::manifest::Manifest;
use crate::path::Path;
use crate::redact::{Redactor, Sensitive, scrubber};
use crate::schema::Node;
use crate::server::Gates;

/// For each stage of the checks. A finding takes far more memory than the text that causes it.
const MOST_FINDINGS: usize = 1000;

/// The object under check, and what it is judged by.
pub(super) struct Subject<'a> {
    pub(super) manifest: &'a Manifest,
    pub(super) root: Option<&'a Node>,
    /// What it would replace.
    pub(super) old: Option<&'a Value>,
    /// Whether `old` came from a cluster, and the manifest is applied to it.
    pub(super) old_is_live: bool,
    pub(super) gates: Gates,
    /// `None` if nothing is to be hidden.
    pub(super) redactor: Option<&'a Redactor>,
}

/// Gives each finding its position, and decides which values a message may show.
pub(super) struct Findings<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) trail: Trail<'a>,
    /// Worked out for the first finding, so a valid object costs nothing.
    sensitive: OnceCell<Sensitive<'a>>,
    scrub: OnceCell<Scrub>,
    /// The object and the old one as the server decodes them, for the first change that is found.
    pub(super) decoded: OnceCell<Option<[Value; 2]>>,
    found: RefCell<Vec<Diagnostic>>,
}

type Scrub = Box<dyn Fn(&str) -> String>;

/// The finding that was just made, unless it was past the limit.
pub(crate) struct Reported<'a>(Option<&'a RefCell<Vec<Diagnostic>>>);

impl Reported<'_> {
    /// Adds advice, which must not hold a user's value.
    pub(crate) fn help(self, help: impl Into<String>) {
        if let Some(found) = self.0
            && let Some(finding) = found.borrow_mut().last_mut()
        {
            finding.help = Some(help.into());
        }
    }
}

impl<'a> Findings<'a> {
    pub(super) fn new(subject: Subject<'a>) -> Self {
        let (trail, sensitive, scrub, decoded, found) = Default::default();
        Self { subject, trail, sensitive, scrub, decoded, found }
    }

    pub(super) fn at_value(&self, path: Path, finding: Diagnostic) -> Reported<'_> {
        self.add(finding, |finding| self.subject.manifest.place(finding.with_path(path)))
    }

    pub(super) fn at_key(&self, path: Path, finding: Diagnostic) -> Reported<'_> {
        self.add(finding, |finding| {
            let key = self.subject.manifest.locate_key(&path);
            self.subject.manifest.place(finding.with_path(path)).at(key)
        })
    }

    /// Hands over what has been found since the last call.
    pub(super) fn take(&self) -> Vec<Diagnostic> {
        self.found.take()
    }

    pub(super) fn is_public(&self, path: &Path, text: &str) -> bool {
        let Some(redactor) = self.subject.redactor else { return true };
        let object = self.subject.manifest.object();
        let sensitive = self.sensitive.get_or_init(|| redactor.sensitive(object));
        // A YAML alias can put a secret into a public field, be it too short to be sought there.
        let scrub = || Box::new(scrubber(sensitive.secrets(&Path::root(), object).into_iter())) as Scrub;
        sensitive.is_empty() || (!sensitive.covers(path) && self.scrub.get_or_init(scrub)(text) == text)
    }

    fn add(&self, finding: Diagnostic, place: impl FnOnce(Diagnostic) -> Diagnostic) -> Reported<'_> {
        let mut found = self.found.borrow_mut();
        if found.len() < MOST_FINDINGS {
            found.push(place(finding));
            return Reported(Some(&self.found));
        }
        // One finding stands for the rest. It is an error if any of them is, so the verdict stays.
        if found.get(MOST_FINDINGS).is_none_or(|rest| finding.is_error() && !rest.is_error()) {
            let message = format!(
                "there are more findings than the limit of {MOST_FINDINGS}; the rest are not reported"
            );
            let rest =
                Diagnostic { severity: finding.severity, ..Diagnostic::error(Code::LimitExceeded, message) };
            found.truncate(MOST_FINDINGS);
            found.push(self.subject.manifest.place(rest));
        }
        Reported(None)
    }
}

/// Drops the findings of rules that only follow from a value that could not be decoded, or from a misspelt field.
pub(super) fn drop_echoes(of_rules: &mut Vec<Diagnostic>, of_decoding: &[Diagnostic]) {
    let (mut undecoded, mut around_undecoded, mut beside_unknown) =
        (HashSet::new(), HashSet::new(), HashSet::new());
    let mut unknown = HashSet::new();
    for finding in of_decoding.iter().filter(|finding| finding.is_error()) {
        let steps = finding.path.as_ref().map_or(&[][..], Path::segments);
        let parent = &steps[..steps.len().saturating_sub(1)];
        if finding.code == Code::UnknownField {
            beside_unknown.insert(parent);
            unknown.insert(steps);
        } else {
            undecoded.insert(steps);
            around_undecoded.extend((0..steps.len()).map(|length| &steps[..length]));
        }
    }
    of_rules.retain(|finding| {
        let steps = finding.path.as_ref().map_or(&[][..], Path::segments);
        let is_under =
            |places: &HashSet<_>| (0..=steps.len()).any(|length| places.contains(&steps[..length]));
        let is_echo = is_under(&undecoded)
            || (finding.code != Code::LimitExceeded && around_undecoded.contains(steps))
            || (finding.code == Code::UnknownField && unknown.contains(steps))
            || (finding.code == Code::Required && is_under(&beside_unknown));
        !is_echo
    });
}
