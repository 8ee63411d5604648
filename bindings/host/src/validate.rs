//! Checks a stream of any length on every core, in the memory of a few documents.

use kmanifest::Error;
use kmanifest::manifest::{Entry, LoadOptions, Parsing};
use kmanifest::redact::Redactor;
use kmanifest::validate::{Outcome, Run, Validator, builds};
use kmanifest::yaml::Limits;

use crate::documents::Work;
use crate::input::Input;
use crate::learn::learn;
use crate::{Drafts, ReadOptions, Source, Step, parallel};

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
    sources: &'a [Source],
    inputs: Vec<Input<'a>>,
    /// What the kustomizations and charts of each folder gave.
    built: Vec<Input<'a>>,
    read: &'a ReadOptions,
    options: LoadOptions,
    validator: Validator,
    notes: Vec<Entry>,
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
        let mut inputs = Input::of_manifests(sources, read, &options, validator.schemas_mut())?;
        inputs.iter_mut().for_each(Input::allow_rereading);
        let notes = learn(&inputs, read, &options, &mut validator)?;
        let built = inputs.extract_if(.., |input| !input.built().is_empty()).collect();
        Ok(Self { sources, inputs, built, read, options, validator, notes })
    }

    /// Knows the secrets of the sources.
    pub fn redactor(&self) -> &Redactor {
        self.validator.redactor()
    }

    /// Keeps what was learnt, to check unsaved texts with.
    #[doc(hidden)]
    pub fn into_drafts(self) -> Drafts {
        Drafts::new(self.sources, &self.inputs, self.read, self.options, self.validator)
    }

    /// Reads them again, and checks each entry.
    pub fn run(&self, mut take: impl FnMut(Outcome)) {
        let Self { inputs, built, read, options, validator, notes, .. } = self;
        let (mut run, mut count) = (Run::new(validator), 0);
        let mut advance = |entries: usize| {
            count += entries;
            read.progress.tell(Step::Checked(count));
        };
        let mut add = |checked| run.add(checked).into_iter().for_each(&mut take);
        let work =
            Work { options, parsing: Parsing::Manifests, finish: &|entry| validator.check_alone(&entry) };
        let outcome = work.run(inputs, |checked| {
            advance(1);
            add(checked);
        });
        if let Err(shortage) = outcome {
            add(validator.check_alone(&Entry::broken(shortage.into())));
        }
        let of_no_object = built.iter().flat_map(Input::built).filter(|entry| !entry.is_built());
        of_no_object.chain(notes).for_each(|entry| add(validator.check_alone(entry)));
        built.iter().for_each(|input| run.read_comments(input.built()));
        let mut of_builds = Vec::new();
        parallel::in_order(
            |submit| {
                built.iter().map(Input::built).for_each(|all| builds(all).for_each(|own| submit((own, all))));
                Default::default()
            },
            |(own, all)| if own.is_empty() { Vec::new() } else { validator.check_build(own, all) },
            |outcomes| {
                advance(outcomes.len());
                of_builds.extend(outcomes);
            },
        );
        run.finish(of_builds).into_iter().for_each(take);
    }
}
