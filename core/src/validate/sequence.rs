//! The part of validation that looks past the server's verdict on one object: it notices an object that is described
//! twice, a node port that is taken, and what will fail once controllers act, such as a reference to nothing.

mod long_names;
mod names;
mod probes;
mod references;

use std::collections::hash_map::Entry as Slot;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::node_ports::{Claim, NodePorts};
use super::{Outcome, Status, Validator, Verdict};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::manifest::{Entry, Manifest, ObjectId};
use crate::object::group;
use crate::path::Path;
use references::{Facts, References};

/// A hash of an object's group, kind, namespace and name, since one is kept for each object of a stream.
type Identity = [u8; 16];

/// More warnings than this on one object help nobody.
const MOST_WARNINGS: usize = 1000;

/// An entry that has had every check which needs no other entry.
pub struct Checked {
    outcome: Outcome,
    positions: Option<Manifest>,
    identity: Option<Identity>,
    claim: Option<Claim>,
    facts: Facts,
    /// It may have comments that waive findings.
    pub(super) written: Option<Arc<Source>>,
}

/// Takes the checked entries of one build, or of the files that are in none, in input order.
pub(super) struct Sequence<'a> {
    validator: &'a Validator,
    files: Vec<Option<String>>,
    /// The position in `files` and the line, or 0, at which each object came first.
    firsts: HashMap<Identity, (u32, u32)>,
    node_ports: NodePorts,
    references: References<'a>,
}

impl Validator {
    /// The first half of what [`Validator::report`] does with an entry, which any thread can do.
    #[doc(hidden)]
    pub fn check_alone(&self, entry: &Entry) -> Checked {
        let mut outcome = self.check(entry);
        let (Outcome::Verdict(row), Some(manifest)) = (&mut outcome, entry.manifest()) else {
            let is_gap = outcome.diagnostics().iter().any(|it| it.is_error() || it.code == Code::NotChecked);
            let facts = if is_gap { Facts::of_gap() } else { Facts::default() };
            return Checked { outcome, positions: None, identity: None, claim: None, facts, written: None };
        };
        let object = manifest.object();
        let is_garbled = row
            .diagnostics
            .iter()
            .any(|it| it.is_error() && matches!(it.code, Code::UnknownField | Code::WrongType));
        if !is_garbled {
            self.warn(
                row,
                probes::check(object, self.masking()).into_iter().chain(long_names::check(object)),
                manifest,
            );
        }
        Checked {
            positions: Some(manifest.positions_only()),
            identity: identity(&row.id, self),
            claim: Claim::of(object).map(|claim| claim.in_folder_of(manifest)),
            facts: Facts::of(object, is_garbled, self),
            written: manifest.written().cloned(),
            outcome,
        }
    }

    /// Adds warnings to a row, but not within a field that has an error.
    fn warn(&self, row: &mut Verdict, warnings: impl Iterator<Item = Diagnostic>, manifest: &Manifest) {
        let mut warnings = warnings.filter(|warning| self.shows(warning)).peekable();
        if warnings.peek().is_none() {
            return;
        }
        let errors = row.diagnostics.iter().filter(|it| it.is_error());
        let faulty: HashSet<_> =
            errors.filter_map(|it| Some(it.path.as_ref()?.segments().to_vec())).collect();
        let is_echo = |warning: &Diagnostic| {
            let steps = warning.path.as_ref().map_or(&[][..], Path::segments);
            (1..=steps.len()).any(|length| faulty.contains(&steps[..length]))
        };
        let warnings = warnings.filter(|warning| !is_echo(warning)).take(MOST_WARNINGS);
        row.diagnostics.extend(warnings.map(|warning| manifest.place(warning)));
        row.diagnostics.sort_by_key(|finding| (finding.line, finding.column));
    }
}

impl<'a> Sequence<'a> {
    /// Starts an input.
    pub(super) fn new(validator: &'a Validator) -> Self {
        let mut node_ports = NodePorts::default();
        validator
            .existing
            .all(("", "Service"))
            .filter_map(Claim::of)
            .for_each(|it| drop(node_ports.allocate(it)));
        Self {
            validator,
            files: Vec::new(),
            firsts: HashMap::new(),
            node_ports,
            references: References::new(validator),
        }
    }

    /// Gives the outcomes that are final now.
    pub(super) fn add(&mut self, checked: Checked) -> Vec<Outcome> {
        let Checked { mut outcome, positions, identity, claim, facts, .. } = checked;
        match (&mut outcome, identity.zip(positions.as_ref())) {
            (Outcome::Note(note), _) if !self.validator.shows(note) => {
                self.references.learn(facts);
                return Vec::new();
            }
            (Outcome::Verdict(row), Some((identity, manifest))) => {
                let warning =
                    self.repetition(identity, &row.id).filter(|warning| self.validator.shows(warning));
                row.diagnostics.splice(..0, warning.map(|warning| manifest.place(warning)));
                let claim = claim.filter(|_| row.status == Status::Valid);
                let conflicts = claim.map(|claim| self.node_ports.allocate(claim)).unwrap_or_default();
                for conflict in conflicts.into_iter().filter(|it| self.validator.shows(it)) {
                    if conflict.is_error() {
                        row.status = Status::Invalid;
                    }
                    row.diagnostics.push(manifest.place(conflict));
                }
            }
            _ => {}
        }
        self.references.add(outcome, facts, positions)
    }

    /// From now on, an object that is absent may still be in the cluster.
    pub(super) fn allow_absences(&mut self) {
        self.references.learn(Facts::of_gap());
    }

    /// Gives the rest.
    pub(super) fn finish(self) -> Vec<Outcome> {
        self.references.finish()
    }

    fn repetition(&mut self, identity: Identity, id: &ObjectId) -> Option<Diagnostic> {
        if self.files.last() != Some(&id.file) {
            self.files.push(id.file.clone());
        }
        let small = |number: usize| u32::try_from(number).unwrap_or_default();
        let (file, line) = match self.firsts.entry(identity) {
            Slot::Occupied(first) => *first.get(),
            Slot::Vacant(slot) => {
                slot.insert((small(self.files.len() - 1), small(id.line.unwrap_or_default())));
                return None;
            }
        };
        let place = match (self.files.get(file as usize)?, line) {
            (_, 0) => String::new(),
            (Some(file), _) => format!(", first at {}:{line}", file.replace(char::is_control, "\u{FFFD}")),
            (None, _) => format!(", first at line {line}"),
        };
        let warning =
            Diagnostic::warning(Code::DuplicateObject, format!("this object is described twice{place}"));
        let help = "an apply keeps the last one; rename or remove one of them";
        Some(warning.with_help(help).with_path(Path::of_keys(&["metadata", "name"])))
    }
}

fn identity(id: &ObjectId, Validator { schemas, has_builds, .. }: &Validator) -> Option<Identity> {
    let (api_version, kind, name) = (id.api_version.as_deref()?, id.kind.as_deref()?, id.name.as_deref()?);
    let has_namespace = |_: &&str| schemas.is_cluster_scoped(api_version, kind) != Some(true);
    let namespace = id.namespace.as_deref().filter(has_namespace).unwrap_or_default();
    // A folder that has builds is never applied as a whole, so its other files may be alternatives.
    let file = id.file.as_deref().filter(|_| *has_builds && id.build.is_none()).unwrap_or_default();
    Sha256::digest([group(api_version), kind, namespace, name, file].join("\0")).first_chunk().copied()
}
