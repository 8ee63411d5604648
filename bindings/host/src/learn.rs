//! The first reading of an input, which finds what counts wherever it stands.

use kmanifest::Error;
use kmanifest::manifest::{Entry, LoadOptions, Manifest, Parsing, RawDocument};
use kmanifest::redact::may_hold_a_secret;
use kmanifest::validate::Validator;

use crate::ReadOptions;
use crate::catalog::{Mention, Wanted};
use crate::documents::Work;
use crate::input::Input;
use crate::memory::Forecast;

/// Gives notes for the report. The second reading meets the same errors, and reports them.
pub(crate) fn learn(
    inputs: &[Input],
    read: &ReadOptions,
    options: &LoadOptions,
    validator: &mut Validator,
) -> Result<Vec<Entry>, Error> {
    let (parsing, forecast, finder) = (Parsing::Manifests, Forecast::default(), validator.redactor().clone());
    // Packed, an object is freed by the thread that has unpacked it.
    let finish = &|entry: Entry| {
        let secrets = entry.manifest().map(|manifest| finder.find_secrets(manifest.object()));
        secrets.map(|secrets| (entry.map(Manifest::packed), secrets))
    };
    let (work, needs_all, kinds) =
        (Work { options, parsing, finish }, validator.needs_every_entry(), Validator::ruling_kinds());
    let learn = |found: Option<_>| {
        found.into_iter().for_each(|(entry, secrets)| forecast.add(validator.learn_with(&entry, secrets)))
    };
    // A document that has a Secret is learnt whole, and nearly every long List has one.
    let matters = |it: &RawDocument| {
        it.may_have_kind(&kinds) || it.is_item() || it.text().is_some_and(may_hold_a_secret)
    };
    match needs_all {
        true => work.run_within(&forecast, inputs, learn)?,
        false => work.search(&forecast, inputs, &matters, learn)?,
    }
    // Only the policies tell which other objects matter.
    let kinds = validator.kinds_for_policies();
    if !kinds.is_empty() {
        let work = Work { options, parsing, finish: &|entry| entry };
        work.search(&forecast, inputs, &|it| it.may_have_kind(&kinds), |entry| {
            validator.learn_again(&entry)
        })?;
    }
    if read.catalogs.is_empty() {
        return Ok(Vec::new());
    }
    // The input's own CRDs are known by now, and need no catalogue.
    let (schemas, mut wanted) = (validator.schemas_mut(), Wanted::default());
    let mention = |entry: Entry| entry.manifest().map(|manifest| Mention::of(manifest, schemas));
    let work = Work { options, parsing, finish: &mention };
    work.run(inputs, |mention| mention.into_iter().for_each(|mention| wanted.add(mention)))?;
    let findings = read.catalogs.add_wanted(&wanted, schemas, read);
    Ok(findings.into_iter().map(|finding| Entry::Note(finding.into())).collect())
}
