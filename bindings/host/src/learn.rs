//! The first reading of an input, which finds what counts wherever it stands.

use kmanifest::Error;
use kmanifest::manifest::{Entry, LoadOptions, RawDocument};
use kmanifest::redact::may_hold_a_secret;
use kmanifest::validate::Validator;

use crate::ReadOptions;
use crate::documents::{Work, each_entry};
use crate::input::Input;

/// Gives notes for the report. The second reading meets the same errors, and reports them.
pub(crate) fn learn(
    inputs: &[Input],
    _read: &ReadOptions,
    options: &LoadOptions,
    validator: &mut Validator,
) -> Result<Vec<Entry>, Error> {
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
    Ok(Vec::new())
}
