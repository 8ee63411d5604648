//! Applies to a subresource, as `kubectl apply --server-side --subresource` does.
//!
//! The manifest is only a part of its object, so it is not validated here, and no object is ever created.

use serde_json::Value;

use super::applier::{Applier, Attempt};
use super::{ApplyOptions, Outcome, Recreate};
use crate::cluster::WriteOptions;
use crate::cluster::batch::Item;
use crate::diagnostic::{Code, Error, quote};
use crate::stored;

impl ApplyOptions {
    /// Refuses what only a whole object can be asked for.
    pub(super) fn check_subresource(&self) -> Result<(), Error> {
        let others = [
            (self.client_side, "be client-side"),
            (self.set.is_some() || self.prune, "have a set"),
            (self.recreate != Recreate::Never, "recreate objects"),
            (self.apply_only, "mark objects as apply-only"),
            (!self.ignore.is_empty(), "ignore fields"),
            (self.records, "give records"),
        ];
        match others.iter().find(|(is_asked, _)| *is_asked && self.subresource.is_some()) {
            Some((_, deed)) => {
                Err(Error::new(Code::InvalidArgument, format!("an apply to a subresource cannot {deed}")))
            }
            None => Ok(()),
        }
    }
}

impl Applier<'_> {
    pub(super) async fn apply_to_subresource(
        &self,
        item: &Item<'_>,
        name: &str,
        read: Result<Option<Value>, Error>,
    ) -> Result<Outcome, Error> {
        let (resource, target) = self.client.resolve(&item.target).await?;
        if !resource.subresources.iter().any(|known| known == name) {
            let message = format!("{} has no subresource {}", quote(&target.kind), quote(name));
            return Err(Error::new(Code::Unsupported, message));
        }
        let live = match read {
            // The right to write a status does not bring the right to read its object.
            Err(error) if error.code() == Code::AccessDenied => None,
            live => Some(live?.ok_or_else(|| target.not_found())?),
        };
        let mut desired = item.manifest.object().clone();
        stored::drop_server_metadata(&mut desired);
        let write = WriteOptions {
            dry_run: self.options.dry_run,
            force_conflicts: self.options.force_conflicts,
            subresource: Some(name.to_owned()),
            ..WriteOptions::default()
        };
        self.started(item);
        let mut written = self.client.apply_server_side(&desired, &write).await?;
        written.warnings = written.warnings.into_iter().map(|warning| item.place(warning)).collect();
        let (authored, desired) = (&desired, &desired);
        let attempt =
            Attempt { item, authored, desired, instructions: &[], ignore: &[], splits_status: false, write };
        Ok(self.outcome(&attempt, live, written, false))
    }
}
