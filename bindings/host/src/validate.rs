//! Checks a stream of any length on every core, in the memory of a few documents.

use kmanifest::Error;
use kmanifest::manifest::{LoadOptions, RawDocument};
use kmanifest::validate::{Outcome, Sequence, Validator};
use kmanifest::yaml::Limits;

use crate::documents::{Work, each_document};
use crate::input::Input;
use crate::{ReadOptions, Source};

/// Gives `take` the outcomes of [`Validator::report`] one by one, in input order.
///
/// Each source is read twice, since a CRD counts wherever it stands, and so does a manifest for the pairing with
/// old ones. For that, a large pipe or URL is copied to a temporary file that has no name.
pub fn validate(
    sources: &[Source],
    read: &ReadOptions,
    limits: Limits,
    mut validator: Validator,
    mut take: impl FnMut(Outcome),
) -> Result<(), Error> {
    let mut options = LoadOptions::default();
    options.limits = limits;
    let mut inputs = Input::of_sources(sources, read)?;
    inputs.iter_mut().for_each(Input::allow_rereading);
    learn(&inputs, &options, &mut validator);
    let mut sequence = Sequence::new(&validator);
    let work =
        Work { options: &options, parse: RawDocument::load, finish: &|entry| validator.check_alone(&entry) };
    work.run(&inputs, |checked| sequence.add(checked).into_iter().for_each(&mut take));
    sequence.finish().into_iter().for_each(take);
    Ok(())
}

/// The second reading meets the same errors, and reports them.
fn learn(inputs: &[Input], options: &LoadOptions, validator: &mut Validator) {
    if validator.has_old_objects() {
        let work = Work { options, parse: RawDocument::load, finish: &|entry| entry };
        return work.run(inputs, |entry| validator.learn(&entry));
    }
    for input in inputs {
        let _ = each_document(input, options, |document| {
            if document.may_define_kinds() {
                document.load(options).iter().for_each(|entry| validator.learn(entry));
            }
        });
    }
}
