//! Checks a stream of any length on every core, in the memory of a few documents.

use kmanifest::Error;
use kmanifest::manifest::{Entry, LoadOptions, RawDocument};
use kmanifest::redact::{Redactor, may_hold_a_secret};
use kmanifest::validate::{Outcome, Sequence, Validator};
use kmanifest::yaml::Limits;

use crate::documents::{Work, each_document};
use crate::input::Input;
use crate::{ReadOptions, Source};

/// Gives `take` the outcomes of [`Validator::report`] one by one, in input order.
pub fn validate(
    sources: &[Source],
    read: &ReadOptions,
    limits: Limits,
    validator: Validator,
    take: impl FnMut(Outcome),
) -> Result<(), Error> {
    Validation::new(sources, read, limits, validator).map(|validation| validation.run(take))
}

/// [`validate`] in its two steps.
///
/// Each source is read twice, or three times where there are policies, since a CRD, a policy and a Secret count wherever they stand, and so does a manifest for the
/// pairing with old ones. For that, a large pipe or URL is copied to a temporary file that has no name.
pub struct Validation<'a> {
    inputs: Vec<Input<'a>>,
    options: LoadOptions,
    validator: Validator,
}

impl<'a> Validation<'a> {
    /// Reads the sources for the first time.
    pub fn new(
        sources: &'a [Source],
        read: &'a ReadOptions,
        limits: Limits,
        mut validator: Validator,
    ) -> Result<Self, Error> {
        let mut options = LoadOptions::default();
        options.limits = limits;
        let mut inputs = Input::of_sources(sources, read)?;
        inputs.iter_mut().for_each(Input::allow_rereading);
        learn(&inputs, &options, &mut validator);
        Ok(Self { inputs, options, validator })
    }

    /// Knows the secrets of the sources.
    pub fn redactor(&self) -> &Redactor {
        self.validator.redactor()
    }

    /// Reads them again, and checks each entry.
    pub fn run(&self, mut take: impl FnMut(Outcome)) {
        let Self { inputs, options, validator } = self;
        let mut sequence = Sequence::new(validator);
        let work = Work { options, parse: RawDocument::load, finish: &|entry| validator.check_alone(&entry) };
        work.run(inputs, |checked| sequence.add(checked).into_iter().for_each(&mut take));
        sequence.finish().into_iter().for_each(take);
    }
}

/// The second reading meets the same errors, and reports them.
fn learn(inputs: &[Input], options: &LoadOptions, validator: &mut Validator) {
    if validator.has_old_objects() {
        let work = Work { options, parse: RawDocument::load, finish: &|entry| entry };
        work.run(inputs, |entry| validator.learn(&entry));
    } else {
        let kinds = Validator::ruling_kinds();
        let matters = |it: &RawDocument| it.may_have_kind(&kinds) || it.text().is_some_and(may_hold_a_secret);
        each_entry(inputs, options, matters, |entry| validator.learn(entry));
    }
    // Only the policies tell which other objects matter.
    let kinds = validator.kinds_for_policies();
    if !kinds.is_empty() {
        each_entry(inputs, options, |it| it.may_have_kind(&kinds), |entry| validator.learn_again(entry));
    }
}

/// Parses only the documents that matter.
fn each_entry(
    inputs: &[Input],
    options: &LoadOptions,
    matters: impl Fn(&RawDocument) -> bool,
    mut take: impl FnMut(&Entry),
) {
    for input in inputs {
        let _ = each_document(input, options, |document| {
            if matters(&document) {
                document.load(options).iter().for_each(&mut take);
            }
        });
    }
}
