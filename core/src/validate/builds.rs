//! Checks the output of each kustomization and chart as a cluster of its own, and reports a fault that several share once.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::Value;

use super::sequence::Sequence;
use super::{Outcome, Status, Validator};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::manifest::{Build, Completeness, Entry};
use crate::path::Segment;

/// A finding names no more builds than this.
const MOST_NAMED: usize = 5;

/// With these, another object may be to blame.
const OF_OTHERS: [Code; 6] = [
    Code::DuplicateObject,
    Code::MissingKey,
    Code::MissingObject,
    Code::MissingPort,
    Code::NameTooLong,
    Code::UnmatchedSelector,
];
/// With these, what a patch adds or changes may make all well.
const OF_OMISSIONS: [Code; 7] = [
    Code::FailedRule,
    Code::Immutable,
    Code::PodSecurity,
    Code::PolicyDenied,
    Code::Required,
    Code::SelectorMismatch,
    Code::UnresolvedName,
];

fn build_of(entry: &Entry) -> Option<&Arc<Build>> {
    Some(&entry.manifest()?.built()?.build)
}

/// The entries of each build.
pub fn builds(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    let runs =
        entries.chunk_by(|one, next| build_of(one).map(Arc::as_ptr) == build_of(next).map(Arc::as_ptr));
    runs.filter(|run| run.first().is_some_and(Entry::is_built))
}

impl Validator {
    /// The outcomes of one of the [`builds`] of `all`. It sees the loose files, and the builds that ask for it.
    #[doc(hidden)]
    pub fn check_build(&self, own: &[Entry], all: &[Entry]) -> Vec<Outcome> {
        let line = std::iter::successors(own.first().and_then(build_of), |build| build.parent.as_ref());
        let mut related = Vec::new();
        for build in line.collect::<Vec<_>>().into_iter().rev() {
            related
                .extend(all.iter().filter(|entry| build_of(entry).is_some_and(|it| Arc::ptr_eq(it, build))));
        }
        let mut validator = self.clone();
        related
            .iter()
            .filter_map(|entry| entry.manifest())
            .for_each(|manifest| validator.learn_of_cluster(manifest));
        if !validator.kinds_for_policies().is_empty() {
            related
                .iter()
                .filter_map(|entry| entry.manifest())
                .for_each(|it| validator.learn_for_policies(it));
        }
        let mut sequence = Sequence::new(&validator);
        let mut built = own.iter().filter_map(|entry| entry.manifest()?.built());
        if built.any(|it| it.completeness != Completeness::Whole) {
            sequence.allow_absences();
        }
        let mut outcomes: Vec<_> =
            own.iter().flat_map(|entry| sequence.add(validator.check_alone(entry))).collect();
        outcomes.extend(sequence.finish());
        let rows = outcomes
            .iter_mut()
            .filter_map(|it| if let Outcome::Verdict(row) = it { Some(row) } else { None });
        for (row, manifest) in rows.zip(own.iter().filter_map(Entry::manifest)) {
            let completeness = manifest.built().map_or(Completeness::Whole, |built| built.completeness);
            row.diagnostics.retain(|finding| is_certain(finding, manifest.object(), completeness));
            for finding in
                row.diagnostics.iter_mut().filter(|it| it.is_error() && completeness == Completeness::Unused)
            {
                finding.severity = Severity::Warning;
                finding.message += "; no kustomization uses this file";
            }
            if row.status == Status::Invalid && !row.diagnostics.iter().any(Diagnostic::is_error) {
                row.status = Status::Valid;
            }
        }
        outcomes
    }
}

fn is_certain(finding: &Diagnostic, object: &Value, completeness: Completeness) -> bool {
    let steps = finding.path.as_ref().map_or(&[][..], |path| path.segments());
    let has_key =
        |wanted: fn(&str) -> bool| steps.iter().any(|it| matches!(it, Segment::Key(key) if wanted(key)));
    let value = finding.path.as_ref().and_then(|path| path.get(object));
    let text = value.and_then(Value::as_str).unwrap_or_default();
    let is_placeholder = |word: &str| word.contains('_') && !word.contains(char::is_lowercase);
    // Such as `name: _`, `$(VAR)` and `SERVICE_NAME`, which a kustomization replaces, and a null or `$patch`, which deletes.
    let is_stand_in =
        (finding.code == Code::InvalidValue && steps.len() == 2 && has_key(|key| key == "name"))
            || (finding.code != Code::UnknownField
                && (text.contains("$(") || text.split(['.', '/']).any(is_placeholder)))
            || value.is_some_and(Value::is_null)
            || has_key(|key| key.starts_with('$'));
    match completeness {
        Completeness::Whole => true,
        // Without a build, a base that is included under two prefixes comes twice.
        Completeness::LacksOthers => finding.code != Code::DuplicateObject,
        Completeness::Unpatched | Completeness::Unused => {
            !OF_OTHERS.contains(&finding.code) && !OF_OMISSIONS.contains(&finding.code) && !is_stand_in
        }
    }
}

/// Leaves a finding in the first row that has it, where it names each build in which it was found.
pub(super) fn merge_repeats(outcomes: &mut [Outcome]) {
    let mut firsts = HashMap::<_, (usize, usize, Vec<String>)>::new();
    for (position, outcome) in outcomes.iter_mut().enumerate() {
        let Outcome::Verdict(row) = outcome else { continue };
        let mut kept = 0;
        row.diagnostics.retain(|finding| {
            let (first_row, _, builds) =
                firsts.entry(identity(finding)).or_insert((position, kept, Vec::new()));
            builds.extend(finding.source.clone().filter(|build| !builds.contains(build)));
            kept += usize::from(*first_row == position);
            *first_row == position
        });
    }
    for (row, finding, builds) in firsts.into_values().filter(|(_, _, builds)| builds.len() > 1) {
        let more = builds.len().saturating_sub(MOST_NAMED);
        let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
        if let Outcome::Verdict(row) = &mut outcomes[row] {
            row.diagnostics[finding].source = Some(builds[..builds.len() - more].join(", ") + &rest);
        }
    }
}

/// Overlays move the items of lists, and rename objects.
fn identity(finding: &Diagnostic) -> String {
    let steps = finding.path.iter().flat_map(|path| path.segments());
    let keys: Vec<_> =
        steps.filter_map(|step| if let Segment::Key(key) = step { Some(key) } else { None }).collect();
    let quotes_names = OF_OTHERS.contains(&finding.code)
        || keys.last().is_some_and(|key| key.to_lowercase().contains("name"));
    let message = Some(&finding.message).filter(|_| !quotes_names || finding.line.is_none());
    let Diagnostic { severity, code, file, line, column, .. } = finding;
    format!("{:?}", (severity, code, file, line, column, keys, message))
}
