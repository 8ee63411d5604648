//! Prepared schemas, and what the library knows.

use crate::api::input::{Input, Shape};
use crate::api::{Context, Failure, Reading};
use crate::manifest::LoadOptions;
use crate::schema::Schemas;

requests! {
    /// The schemas to prepare.
    struct SchemasRequest {
        /// CRDs, XRDs, OpenAPI documents and JSON Schemas.
        #[serde(default)]
        inputs: Vec<Input>,
        /// Such as `1.32`; the newest that is bundled by default.
        #[serde(default)]
        kubernetes_version: Option<String>,
        /// How inputs are read.
        #[serde(default)]
        reading: Reading,
        /// Keeps the descriptions in the inputs, for `explain`, `complete` and `hover`.
        #[cfg(feature = "validate")]
        #[serde(default)]
        descriptions: bool,
    }

    /// Takes nothing.
    struct AboutRequest {}
}

answers! {
    /// Facts about the library.
    struct About {
        /// Its version.
        version: &'static str,
        /// The Kubernetes version of the schemas in use.
        kubernetes_version: &'static str,
        /// The Kubernetes versions that are bundled.
        kubernetes_versions: Vec<&'static str>,
    }
}

pub(in crate::api) fn prepare(request: SchemasRequest, context: &Context) -> Result<Schemas, Failure> {
    let mut schemas =
        request.kubernetes_version.as_deref().map_or_else(|| Ok(Schemas::default()), Schemas::for_version)?;
    #[cfg(feature = "validate")]
    if request.descriptions {
        schemas = schemas.keeping_descriptions();
    }
    if !request.inputs.is_empty() {
        let loaded =
            context.load(request.inputs, Shape::Schemas, &request.reading, LoadOptions::default())?;
        loaded.add_to(&mut schemas)?;
    }
    Ok(schemas)
}

pub(in crate::api) fn about(_: AboutRequest, context: &Context) -> Result<About, Failure> {
    Ok(About {
        version: env!("CARGO_PKG_VERSION"),
        kubernetes_version: context.schemas.version(),
        kubernetes_versions: Schemas::bundled_versions().collect(),
    })
}
