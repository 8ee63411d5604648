//! The first reading of an input, which finds what counts wherever it stands.

use kmanifest::Error;
use kmanifest::manifest::{Entry, LoadOptions, RawDocument};
use kmanifest::redact::may_hold_a_secret;
use kmanifest::validate::Validator;

use crate::ReadOptions;
use crate::catalog::{Mention, Wanted};
use crate::documents::{Work, each_entry};
use crate::input::Input;

/// Gives notes for the report. The second reading meets the same errors, and reports them.
pub(crate) fn learn(
    inputs: &[Input],
    read: &ReadOptions,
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
    if read.catalogs.is_empty() {
        return Ok(Vec::new());
    }
    // The input's own CRDs are known by now, and need no catalogue.
    let (schemas, mut wanted) = (validator.schemas_mut(), Wanted::default());
    let mention = |entry: Entry| entry.manifest().map(|manifest| Mention::of(manifest, schemas));
    let work = Work { options, parse: RawDocument::load, finish: &mention };
    work.run(inputs, |mention| mention.into_iter().for_each(|mention| wanted.add(mention)));
    let findings = read.catalogs.add_wanted(&wanted, schemas, read);
    Ok(findings.into_iter().map(|finding| Entry::Note(finding.into())).collect())
}
