//! The schemas that a cluster has for its kinds.

use std::collections::BTreeSet;

use futures_util::future::join_all;
use serde_json::Value;

use super::Client;
use super::url::Url;
use crate::diagnostic::Error;
use crate::schema::Schemas;

impl Client {
    /// The schemas for some manifests: the bundled ones that are nearest to the server's version, the CRDs among
    /// the manifests, and the server's own for any other kind. One that it does not give is done without.
    pub(in crate::cluster) async fn schemas_for(&self, objects: &[&Value]) -> Result<Schemas, Error> {
        let bundled = Schemas::for_version(&self.version().await?).unwrap_or_default();
        let defined = bundled.with_definitions(objects.iter().copied());
        let types =
            objects.iter().filter_map(|object| object["apiVersion"].as_str().zip(object["kind"].as_str()));
        let lacking: BTreeSet<_> =
            types.filter(|(version, kind)| defined.root(version, kind).is_none()).map(|it| it.0).collect();
        let documents =
            join_all(lacking.into_iter().map(|version| self.openapi(version)).collect::<Vec<_>>()).await;
        Ok(bundled.with_definitions(documents.iter().flatten().chain(objects.iter().copied())))
    }

    /// The OpenAPI v3 document of one API version.
    pub(in crate::cluster) async fn openapi(&self, api_version: &str) -> Result<Value, Error> {
        self.read(Url::api(api_version)?.under("/openapi/v3")).await
    }
}
