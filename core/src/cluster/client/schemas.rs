//! The schemas that a cluster has for its kinds.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde_json::Value;

use super::Client;
use super::intake::until_limit;
use super::url::Url;
use crate::cluster::batch::stops_all;
use crate::cluster::{Discovery, ObjectRef, Query};
use crate::diagnostic::{Code, Diagnostic, Error, quote};
use crate::schema::{Pulling, Schemas};

/// OpenAPI documents and CRDs are large, so few are asked for at once.
const DOCUMENTS_AT_ONCE: usize = 8;
const DEFINITIONS_PER_PAGE: u32 = 50;

/// The answer of [`Client::pull_schemas`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PulledSchemas {
    /// The content of the file, which [`Schemas::add`] reads.
    #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
    pub file: Value,
    /// One for each part that is left out.
    pub warnings: Vec<Diagnostic>,
}

impl Client {
    /// The server's version, its CRDs, the OpenAPI of its other kinds that are not bundled, and its policies and
    /// Namespaces, for use without it.
    pub async fn pull_schemas(&self) -> Result<PulledSchemas, Error> {
        let mut pulling = Pulling::new(&self.version().await?)?;
        let Discovery { resources, mut warnings } = self.discovery().await?;
        self.pull_definitions(&mut pulling, &mut warnings).await?;

        let mut lacking: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for resource in resources.iter().filter(|it| pulling.lacks(&it.api_version, &it.kind)) {
            lacking.entry(&resource.api_version).or_default().push(&resource.kind);
        }
        let work = lacking.keys().map(|version| self.openapi(version)).collect();
        let documents = until_limit(DOCUMENTS_AT_ONCE, work).await?;
        for (document, (version, kinds)) in documents.into_iter().zip(lacking) {
            match document.and_then(|document| pulling.add_openapi(version, &kinds, &document)) {
                Ok(absent) => warnings.extend(absent.into_iter().map(|kind| {
                    let message =
                        format!("the cluster has no schema for {} in {}", quote(kind), quote(version));
                    Diagnostic::warning(Code::UnknownKind, message)
                })),
                Err(error) => {
                    warnings.push(left_out(&format!("the kinds of {} are left out", quote(version)), error)?)
                }
            }
        }
        let admission = self.pull_admission(&mut warnings).await?;
        Ok(PulledSchemas { file: pulling.finish(admission), warnings })
    }

    async fn pull_definitions(
        &self,
        pulling: &mut Pulling,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Error> {
        let all = Query::new("apiextensions.k8s.io/v1", "CustomResourceDefinition");
        match self.list(&Query { page_size: Some(DEFINITIONS_PER_PAGE), ..all }).await {
            Ok(list) => {
                for error in list.items.iter().filter_map(|it| pulling.add_definition(it).err()) {
                    warnings.push(left_out("a CRD is left out", error)?);
                }
            }
            Err(error) => {
                warnings.push(left_out("the CRDs cannot be listed, so their OpenAPI is used", error)?)
            }
        }
        Ok(())
    }

    /// The schemas for some manifests: the bundled ones that are nearest to the server's version, the CRDs among
    /// the manifests, and the server's own for any other kind. One that it does not give is done without.
    pub(crate) async fn schemas_for(&self, objects: &[&Value]) -> Result<Schemas, Error> {
        let bundled = Schemas::nearest(&self.version().await?).unwrap_or_default().0;
        let lacking = |definitions: &[Value]| -> BTreeSet<_> {
            let known = bundled.with_definitions(definitions.iter().chain(objects.iter().copied()));
            let types = objects.iter().filter_map(|it| it["apiVersion"].as_str().zip(it["kind"].as_str()));
            types.filter(|(version, kind)| known.root(version, kind).is_none()).collect()
        };
        // The server's OpenAPI trails its CRDs by seconds, but not everyone may read those.
        let work = lacking(&[]).into_iter().map(|(version, kind)| self.definition(version, kind)).collect();
        let definitions: Vec<_> = until_limit(DOCUMENTS_AT_ONCE, work).await?.into_iter().flatten().collect();
        let versions: BTreeSet<_> = lacking(&definitions).into_iter().map(|(version, _)| version).collect();
        let work = versions.into_iter().map(|version| self.openapi(version)).collect();
        let documents = until_limit(DOCUMENTS_AT_ONCE, work).await?;
        Ok(bundled
            .with_definitions(documents.iter().flatten().chain(&definitions).chain(objects.iter().copied())))
    }

    pub(in crate::cluster) async fn definition(&self, api_version: &str, kind: &str) -> Result<Value, Error> {
        let resource = self.resource(api_version, kind).await?;
        let name = format!("{}.{}", resource.plural, resource.group());
        let target = ObjectRef::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", &name);
        self.get(&target).await?.ok_or_else(|| target.not_found())
    }

    /// The OpenAPI v3 document of one API version.
    pub(crate) async fn openapi(&self, api_version: &str) -> Result<Value, Error> {
        self.read(Url::api(api_version)?.under("/openapi/v3")).await
    }
}

/// A warning, unless the failure is not one of that part alone.
pub(super) fn left_out(consequence: &str, error: Error) -> Result<Diagnostic, Error> {
    match stops_all(error.code()) {
        true => Err(error),
        false => Ok(Diagnostic::warning(error.code(), format!("{consequence}: {error}"))),
    }
}
