//! The part of validation that depends on the entries before: it notices an object that is described twice,
//! and a node port that is taken.

use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;

use sha2::{Digest, Sha256};

use super::node_ports::{Claim, NodePorts};
use super::{Outcome, Status, Validator};
use crate::diagnostic::{Code, Diagnostic};
use crate::manifest::{Entry, Manifest, ObjectId};
use crate::object::group;
use crate::path::Path;
use crate::schema::Schemas;

/// A hash of an object's group, kind, namespace and name, since one is kept for each object of a stream.
type Identity = [u8; 16];

/// An entry that has had every check which needs no other entry.
pub struct Checked {
    outcome: Outcome,
    /// The manifest keeps only its positions.
    named: Option<(Identity, Manifest)>,
    claim: Option<Claim>,
}

/// Takes the checked entries of one build, or of the files that are in none, in input order.
pub(super) struct Sequence<'a> {
    validator: &'a Validator,
    files: Vec<Option<String>>,
    /// The position in `files` and the line, or 0, at which each object came first.
    firsts: HashMap<Identity, (u32, u32)>,
    node_ports: NodePorts,
}

impl Validator {
    /// The first half of what [`Validator::report`] does with an entry, which any thread can do.
    #[doc(hidden)]
    pub fn check_alone(&self, entry: &Entry) -> Checked {
        let outcome = self.check(entry);
        let named = match (&outcome, entry.manifest()) {
            (Outcome::Verdict(row), Some(manifest)) => {
                identity(&row.id, &self.schemas).map(|identity| (identity, manifest.positions_only()))
            }
            _ => None,
        };
        Checked { outcome, named, claim: entry.manifest().and_then(|manifest| Claim::of(manifest.object())) }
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
        Self { validator, files: Vec::new(), firsts: HashMap::new(), node_ports }
    }

    /// Gives the outcomes that are final now.
    pub(super) fn add(&mut self, Checked { mut outcome, named, claim }: Checked) -> Vec<Outcome> {
        match (&mut outcome, named) {
            (Outcome::Note(note), _) if !self.validator.shows(note) => return Vec::new(),
            (Outcome::Verdict(row), Some((identity, manifest))) => {
                let warning =
                    self.repetition(identity, &row.id).filter(|warning| self.validator.shows(warning));
                row.diagnostics.splice(..0, warning.map(|warning| manifest.place(warning)));
                let claim = claim.filter(|_| row.status == Status::Valid);
                for error in claim.map(|claim| self.node_ports.allocate(claim)).unwrap_or_default() {
                    row.status = Status::Invalid;
                    row.diagnostics.push(manifest.place(error));
                }
            }
            _ => {}
        }
        vec![outcome]
    }

    /// Gives the rest.
    pub(super) fn finish(self) -> Vec<Outcome> {
        Vec::new()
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

fn identity(id: &ObjectId, schemas: &Schemas) -> Option<Identity> {
    let (api_version, kind, name) = (id.api_version.as_deref()?, id.kind.as_deref()?, id.name.as_deref()?);
    let has_namespace = |_: &&str| schemas.is_cluster_scoped(api_version, kind) != Some(true);
    let namespace = id.namespace.as_deref().filter(has_namespace).unwrap_or_default();
    Sha256::digest([group(api_version), kind, namespace, name].join("\0")).first_chunk().copied()
}
