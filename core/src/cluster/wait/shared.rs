//! What the waits of one call share: their start, and the status that the cluster announces for each kind.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::lock::Mutex;

use super::is_passing;
use crate::cluster::client::is_builtin;
use crate::cluster::{Client, ObjectRef};
use crate::diagnostic::{Code, Error};
use crate::object;
use crate::readiness::ExpectedStatus;

/// It serves one call, since a CRD may change before the next.
pub(in crate::cluster) struct SharedWait {
    /// The timeout counts from this moment.
    pub(super) start: Duration,
    /// By API version and kind.
    expected: Mutex<HashMap<(String, String), ExpectedStatus>>,
}

impl SharedWait {
    pub(in crate::cluster) fn new(client: &Client) -> Self {
        Self { start: client.now(), expected: Mutex::default() }
    }

    pub(in crate::cluster) async fn expected_status(
        &self,
        client: &Client,
        target: &ObjectRef,
    ) -> Result<ExpectedStatus, Error> {
        let (mut known, key) =
            (self.expected.lock().await, (target.api_version.clone(), target.kind.clone()));
        if let Some(expected) = known.get(&key) {
            return Ok(expected.clone());
        }
        let expected = client.expected_status(target).await?;
        known.insert(key, expected.clone());
        Ok(expected)
    }
}

impl Client {
    pub(crate) async fn expected_status(&self, target: &ObjectRef) -> Result<ExpectedStatus, Error> {
        let (resource, target) = self.resolve(target).await?;
        if !resource.has_status() || is_builtin(&target) {
            return Ok(ExpectedStatus::Nothing);
        }
        let ObjectRef { api_version, kind, .. } = &target;
        let version = object::version(api_version);
        let expected = match self.definition(api_version, kind).await {
            // Everyone may read the OpenAPI documents.
            Err(error) if error.code() == Code::AccessDenied => {
                self.openapi(api_version).await.map(|document| ExpectedStatus::of_openapi(&document, kind))
            }
            crd => crd.map(|crd| ExpectedStatus::of_definition(&crd, version)),
        };
        // The kinds of an aggregated API have no CRD.
        expected
            .or_else(|error| if is_passing(error.code()) { Err(error) } else { Ok(ExpectedStatus::Nothing) })
    }
}
