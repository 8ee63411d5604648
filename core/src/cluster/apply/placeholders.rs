//! Refuses an input that has masks, encrypted values or unfilled variables in place of real values.
//!
//! Such an input was not prepared for a cluster. Applying the rest would roll out workloads without their Secrets.

use super::Outcome;
use crate::cluster::batch::{Batch, Item};
use crate::cluster::report::was_not;
use crate::cluster::{Row, Status};
use crate::diagnostic::{Code, Diagnostic};
use crate::validate::unfit_values;

/// A failure for every item, if any item has such a value.
pub(super) fn refusals(batch: &Batch, is_preview: bool) -> Option<Vec<Outcome>> {
    let errors: Vec<_> = batch.items.iter().map(|item| unfit_values(item.manifest.object())).collect();
    let (culprit, first) =
        batch.items.iter().zip(&errors).find_map(|(item, all)| Some((item, all.first()?)))?;
    let value = match first.code {
        Code::EncryptedValue => "an encrypted value",
        Code::UnresolvedVariable => "a variable that is not filled in",
        _ => "a redacted value",
    };
    let message = format!("it {} applied, because {} has {value}", was_not(is_preview), culprit.target);
    let refusal = |(item, mut errors): (&Item, Vec<Diagnostic>)| {
        errors.extend(item.fault.clone());
        if errors.is_empty() {
            errors.push(Diagnostic::error(Code::DependencyFailed, &message));
        }
        let diagnostics = errors.into_iter().map(|error| item.place(error)).collect();
        Outcome::from(Row { diagnostics, ..Row::new(item.id(), Status::Failed) })
    };
    Some(batch.items.iter().zip(errors).map(refusal).collect())
}
