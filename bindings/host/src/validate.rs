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
/// Each source is read twice, since a CRD counts wherever it stands. For that, a large pipe or URL is copied to
/// a temporary file that has no name.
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
    for input in &mut inputs {
        input.allow_rereading();
        // The second reading meets the same error, and reports it.
        let _ = each_document(input, &options, |document| {
            if document.may_define_kinds() {
                document.load(&options).iter().for_each(|entry| validator.learn(entry));
            }
        });
    }
    let mut sequence = Sequence::new(&validator);
    let work =
        Work { options: &options, parse: RawDocument::load, finish: &|entry| validator.check_alone(&entry) };
    work.run(&inputs, |checked| sequence.add(checked).into_iter().for_each(&mut take));
    Ok(())
}
