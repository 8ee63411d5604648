//! The findings that a repository had when it took up the tool.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::rules::FileNames;
use super::site::Site;
use super::text::{SettingsText, invalid};
use crate::diagnostic::{Code, Diagnostic, Error, on_one_line};

const FORMAT: u64 = 1;
const MOST_NAMED: usize = 5;
const REWRITE: &str = "regenerate it with `--write-baseline`";

/// Findings that are known, and left out of reports.
///
/// It has no lines, so that they may move, and no messages or values, which change and may be secret.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Baseline {
    counts: BTreeMap<Key, usize>,
}

/// What a finding is known by. The fields are in the order by which the file is sorted.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key {
    file: String,
    kind: String,
    namespace: String,
    name: String,
    path: String,
    /// As text, so that the order does not depend on the release, and a code of a later one can be read.
    code: String,
    policy: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    file: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    namespace: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    name: String,
    path: String,
    code: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    policy: String,
    count: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: u64,
    findings: Vec<Entry>,
}

impl Baseline {
    /// Reads what [`Baseline::write`] gave. `file` names it in errors.
    pub fn read(bytes: &[u8], file: &str) -> Result<Self, Error> {
        let text = SettingsText::decode(bytes, file)?;
        let fault = |error: serde_json::Error| malformed(&error, &text);
        let format = serde_json::from_str::<Value>(text.as_str()).map_err(fault)?["format"].as_u64();
        let refusal = match format {
            Some(FORMAT) => None,
            Some(format) if format > FORMAT => Some(
                invalid(format!(
                    "this baseline is in format {format}, and this release reads format {FORMAT}"
                ))
                .with_help("use a later kmanifest"),
            ),
            _ => Some(invalid("this file is not a baseline, because it has no known `format` number")),
        };
        if let Some(refusal) = refusal {
            return Err(text.place(refusal, 0..0).into());
        }
        let mut counts = BTreeMap::<_, usize>::new();
        for entry in serde_json::from_str::<Stored>(text.as_str()).map_err(fault)?.findings {
            let Entry { file, kind, namespace, name, path, code, policy, count } = entry;
            // A merge may have left an entry twice, which must not make room for a new fault.
            let known = counts.entry(Key { file, kind, namespace, name, path, code, policy }).or_default();
            *known = count.max(*known);
        }
        Ok(Self { counts })
    }

    /// JSON with one sorted line for each entry, so that a change is easy to review and to merge.
    pub fn write(&self) -> String {
        let line = |(key, &count): (&Key, _)| {
            let Key { file, kind, namespace, name, path, code, policy } = key.clone();
            let entry = Entry { file, kind, namespace, name, path, code, policy, count };
            format!("\n    {}", serde_json::to_string(&entry).unwrap_or_default())
        };
        let lines: Vec<_> = self.counts.iter().map(line).collect();
        format!("{{\n  \"format\": {FORMAT},\n  \"findings\": [{}\n  ]\n}}\n", lines.join(","))
    }

    /// The files of its findings, with repeats.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.counts.keys().map(|key| key.file.as_str())
    }
}

/// The file may be another than the one that was meant, so none of its text is repeated.
fn malformed(error: &serde_json::Error, text: &SettingsText) -> Error {
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
    let cause = match cause.rsplit_once(", expected ").filter(|_| error.is_data()) {
        Some((_, "usize")) => "expected a whole number".to_owned(),
        Some((_, "a sequence")) => "expected a list".to_owned(),
        Some((_, "struct Entry")) => "expected a map".to_owned(),
        Some((_, expected)) => format!("expected {expected}"),
        None => cause.to_owned(),
    };
    let lines_before = text.as_str().split_inclusive('\n').take(error.line().saturating_sub(1));
    let at = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    text.place(invalid(format!("this baseline is malformed: {cause}")).with_help(REWRITE), at..at).into()
}

/// Where a validator leaves the baseline that it has recorded.
#[derive(Clone, Debug, Default)]
pub struct Recording(Arc<Mutex<Option<Baseline>>>);

impl Recording {
    /// The baseline, once the report is complete.
    pub fn take(&self) -> Option<Baseline> {
        self.0.lock().ok()?.take()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Usage {
    pub(super) role: Role,
    pub(super) names: FileNames,
}

#[derive(Clone, Debug)]
pub(super) enum Role {
    Read(Baseline),
    Write(Recording),
}

/// How many faults of one input each entry has covered.
pub(super) struct Coverage<'a> {
    usage: Option<&'a Usage>,
    covered: BTreeMap<Key, usize>,
}

impl<'a> Coverage<'a> {
    pub(super) fn new(usage: Option<&'a Usage>) -> Self {
        Self { usage, covered: BTreeMap::new() }
    }

    pub(super) fn key(&self, finding: &Diagnostic, site: &Site) -> Key {
        let file = self.usage.map_or_else(|| finding.file.clone(), |usage| usage.names.of(finding));
        // All policies report under one code, and mostly at one place.
        let policy = finding.message.strip_prefix("the policy `").and_then(|rest| rest.split('`').next());
        let [file, kind, namespace, name] =
            [file, site.kind.clone(), site.namespace.clone(), site.name.clone()]
                .map(Option::unwrap_or_default);
        let (path, code) = (site.stable_path().to_string(), finding.code.to_string());
        Key { file, kind, namespace, name, path, code, policy: policy.unwrap_or_default().to_owned() }
    }

    /// Asked once for each fault. A finding on no file and no object is a summary, and would stand for new faults too.
    pub(super) fn covers(&mut self, key: &Key, is_worth_recording: bool) -> bool {
        let covered = self.covered.get(key).copied().unwrap_or_default();
        let has_room = match self.usage.map(|usage| &usage.role) {
            Some(Role::Read(baseline)) => baseline.counts.get(key).is_some_and(|count| covered < *count),
            Some(Role::Write(_)) => is_worth_recording && !(key.file.is_empty() && key.kind.is_empty()),
            None => false,
        };
        if has_room {
            self.covered.insert(key.clone(), covered + 1);
        }
        has_room
    }

    /// Hands over what was recorded, or tells of the entries that are no longer needed. That is a note, since
    /// whoever mends a fault should not fail for it.
    pub(super) fn finish(self, is_judged: impl Fn(Code) -> bool) -> Option<Diagnostic> {
        let baseline = match &self.usage?.role {
            Role::Read(baseline) => baseline,
            Role::Write(recording) => {
                *recording.0.lock().ok()? = Some(Baseline { counts: self.covered });
                return None;
            }
        };
        let is_stale = |(key, count): &(&Key, &usize)| {
            self.covered.get(*key).unwrap_or(&0) < *count
                && Code::ALL.iter().any(|code| code.as_str() == key.code && is_judged(*code))
        };
        let stale: Vec<_> = baseline.counts.iter().filter(is_stale).map(|(key, _)| key).collect();
        let name = |key: &&Key| on_one_line(&format!("`{}` at {} in {}", key.code, key.path, key.file));
        let mut names: Vec<_> = stale.iter().take(MOST_NAMED).map(name).collect();
        names.extend(
            stale
                .get(MOST_NAMED..)
                .filter(|rest| !rest.is_empty())
                .map(|rest| format!("{} more", rest.len())),
        );
        let message = format!("these findings in the baseline no longer occur: {}", names.join(", "));
        (!stale.is_empty()).then(|| Diagnostic::note(Code::UnusedWaiver, message).with_help(REWRITE))
    }
}
