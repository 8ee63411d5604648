//! Warns of a reference to something that the build should have, and does not.
//!
//! A reference that is met stays met, whatever comes later. So a row waits only while it has one that is not,
//! or while a row before it waits.

mod inventory;
mod judge;
mod makers;
mod offers;
mod pods;
mod wants;

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use crate::diagnostic::{Code, Diagnostic};
use crate::manifest::Manifest;
use crate::object::Read;
use crate::validate::{Outcome, Validator};
use inventory::Inventory;
use judge::Judge;
use offers::Offers;
use wants::Reference;

use super::names::{Wording, known};

/// Past this many objects the checks stop, so that a stream of any length fits in memory.
const MOST_OBJECTS: usize = 20_000;

/// What the checks need of one entry.
#[derive(Default)]
pub(super) struct Facts {
    /// Empty if it may be any.
    namespace: String,
    offers: Offers,
    references: Vec<Reference>,
}

impl Facts {
    /// Of an object that is `garbled`, with a misspelt field or a wrong type, only the name and labels are trusted.
    pub(super) fn of(object: &Value, is_garbled: bool, validator: &Validator) -> Self {
        let mut references = if is_garbled { Vec::new() } else { wants::references(object) };
        references.retain(|it| !validator.silence.contains(&it.want.code()));
        Self { references, ..Self::offered_by(object, is_garbled, validator) }
    }

    /// Of a part of the input that was not read, and so may hold anything.
    pub(super) fn of_gap() -> Self {
        Self { offers: Offers::of_gap(), ..Self::default() }
    }

    fn offered_by(object: &Value, is_garbled: bool, validator: &Validator) -> Self {
        let namespace = known(object.key("metadata").key("namespace")).unwrap_or_default().to_owned();
        Self { namespace, offers: Offers::of(object, is_garbled, validator), references: Vec::new() }
    }
}

/// The references of one row that are not met so far.
struct Unmet {
    namespace: String,
    references: Vec<Reference>,
    positions: Manifest,
}

pub(super) struct References<'a> {
    validator: &'a Validator,
    inventory: Inventory,
    waiting: VecDeque<(Outcome, Option<Box<Unmet>>)>,
    objects: usize,
    has_unchecked: bool,
}

impl<'a> References<'a> {
    pub(super) fn new(validator: &'a Validator) -> Self {
        let (inventory, waiting) = Default::default();
        Self { validator, inventory, waiting, objects: 0, has_unchecked: false }
    }

    /// Gives the outcomes that are final now.
    pub(super) fn add(
        &mut self,
        outcome: Outcome,
        facts: Facts,
        positions: Option<Manifest>,
    ) -> Vec<Outcome> {
        let Facts { namespace, offers, mut references } = facts;
        self.objects += usize::from(matches!(outcome, Outcome::Verdict(_)));
        if self.objects > MOST_OBJECTS {
            self.has_unchecked |= !references.is_empty() || !self.waiting.is_empty();
            self.inventory = Inventory::default();
            return std::mem::take(&mut self.waiting).into_iter().map(|it| it.0).chain([outcome]).collect();
        }
        self.inventory.add(&namespace, offers);
        references.retain(|it| !self.inventory.meets(&namespace, &it.want));
        let positions = positions.filter(|_| !references.is_empty());
        let unmet = positions.map(|positions| Box::new(Unmet { namespace, references, positions }));
        self.waiting.push_back((outcome, unmet));
        std::iter::from_fn(|| self.release_first()).collect()
    }

    /// Takes the facts of an entry whose outcome is left out.
    pub(super) fn learn(&mut self, facts: Facts) {
        self.inventory.add(&facts.namespace, facts.offers);
    }

    /// Looks at only one reference that stays unmet, so that the work for each entry is bounded.
    fn release_first(&mut self) -> Option<Outcome> {
        if let (_, Some(unmet)) = self.waiting.front_mut()? {
            while let Some(last) = unmet.references.last() {
                if !self.inventory.meets(&unmet.namespace, &last.want) {
                    return None;
                }
                unmet.references.pop();
            }
        }
        self.waiting.pop_front().map(|(outcome, _)| outcome)
    }

    /// Gives the rest, with their warnings.
    pub(super) fn finish(self) -> Vec<Outcome> {
        let Self { validator, mut inventory, waiting, has_unchecked, .. } = self;
        if waiting.is_empty() {
            let note = has_unchecked.then(too_many_objects).filter(|note| validator.shows(note));
            return note.map(Outcome::Note).into_iter().collect();
        }
        for object in validator.existing.everything() {
            let Facts { namespace, offers, .. } = Facts::offered_by(object, false, validator);
            inventory.add(&namespace, offers);
        }
        let wording = Wording { redactor: validator.masking(), hidden: &inventory.hidden };
        let judge = Judge { inventory: &inventory, wording };
        let mut judged = HashMap::new();
        let with_warnings = |(mut outcome, unmet): (Outcome, Option<Box<Unmet>>)| {
            if let (Outcome::Verdict(row), Some(unmet)) = (&mut outcome, unmet) {
                let Unmet { namespace, references, positions } = *unmet;
                let warnings = references.into_iter().filter_map(|Reference { want, place }| {
                    let fault = judged
                        .entry((namespace.clone(), want))
                        .or_insert_with_key(|(namespace, want)| judge.fault(namespace, want));
                    fault.as_ref()?.at(&place)
                });
                validator.warn(row, warnings, &positions);
            }
            outcome
        };
        Vec::from(waiting).into_iter().map(with_warnings).collect()
    }
}

fn too_many_objects() -> Diagnostic {
    let message =
        format!("references between objects were not checked, as there are over {MOST_OBJECTS} objects");
    Diagnostic::note(Code::NotChecked, message).with_help("validate the input in parts")
}
