//! Keeps work on manifests inside the namespace that was asked for, as kubectl's `-n` does.

use super::{Client, ObjectRef};
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::manifest::{Loaded, Manifest};
use crate::path::Path;
use crate::schema::Schemas;

impl Client {
    /// Refuses a manifest that names another namespace than the one which the client enforces.
    pub(super) async fn check_namespaces(&self, loaded: &Loaded) -> Result<(), Error> {
        if !self.options().enforce_namespace {
            return Ok(());
        }
        let defined = Schemas::default().with_definitions(loaded.manifests().map(Manifest::object));
        for manifest in loaded.manifests() {
            let target = ObjectRef::of(manifest.object())?;
            let Some(other) = target.namespace.as_deref().filter(|name| *name != self.namespace()) else {
                continue;
            };
            let is_cluster_scoped = match self.resolve_in_any_version(&target).await {
                Ok(resolved) => resolved.namespace.is_none(),
                Err(_) => defined.is_cluster_scoped(&target.api_version, &target.kind) == Some(true),
            };
            if !is_cluster_scoped {
                let message = format!(
                    "{target} is in the namespace {}, but {} was asked for",
                    quote(other),
                    quote(self.namespace())
                );
                let refusal = Diagnostic::error(Code::NamespaceMismatch, message)
                    .with_path(Path::of_keys(&["metadata", "namespace"]))
                    .with_help("leave out `-n`, or the namespace in the manifest");
                return Err(manifest.place(refusal).into());
            }
        }
        Ok(())
    }
}
