//! Facts about a kind as a whole.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::node::Node;
use super::openapi::Converter;
use crate::object::{LazyValue, group};

/// How the API server serves one version of one kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema), schemars(rename = "ServedKind"))]
#[non_exhaustive]
pub struct Resource {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// The name in URLs, such as `deployments`.
    pub plural: String,
    /// Other names that kubectl takes, such as `deploy`.
    pub short_names: Vec<String>,
    /// Whether its objects live in a namespace.
    pub namespaced: bool,
    /// Such as `create` and `watch`.
    pub verbs: Vec<String>,
    /// Such as `scale` and `status`.
    pub subresources: Vec<String>,
    /// False for an alpha or beta API that a cluster has to switch on, and for a CRD's unserved version.
    pub served: bool,
}

impl Resource {
    /// The API group, which is empty for the core kinds.
    pub fn group(&self) -> &str {
        group(&self.api_version)
    }

    /// Whether `status` is written only through its subresource.
    #[cfg(feature = "validate")]
    pub(crate) fn has_status(&self) -> bool {
        self.subresources.iter().any(|name| name == "status")
    }
}

/// One version of a kind that is not bundled, whichever sort of document it came from.
pub(super) struct AddedKind {
    pub(super) resource: Resource,
    /// The OpenAPI schema as it was given, less its descriptions.
    schema: LazyValue,
    converter: Converter,
    /// With what is wrong with a schema whose parsing was put off.
    root: OnceLock<(Node, Option<String>)>,
    /// The paths in a CRD's `subresources.scale`.
    #[cfg(feature = "validate")]
    scale: Value,
    /// For a CRD's version with `deprecated: true`: its `deprecationWarning`, which may be empty.
    #[cfg(feature = "validate")]
    deprecation: Option<String>,
    /// A CRD's `spec.names.singular`.
    #[cfg(feature = "cluster")]
    singular: Option<String>,
    #[cfg(feature = "validate")]
    pub(super) catalogued: Option<super::catalog::Catalogued>,
    #[cfg(feature = "json-schema")]
    full: Option<std::sync::Arc<super::FullSchema>>,
}

impl AddedKind {
    pub(super) fn new(resource: Resource, schema: Value, converter: Converter) -> Self {
        Self {
            resource,
            schema: LazyValue::from(schema).pack(),
            converter,
            root: OnceLock::new(),
            #[cfg(feature = "validate")]
            scale: Value::Null,
            #[cfg(feature = "validate")]
            deprecation: None,
            #[cfg(feature = "cluster")]
            singular: None,
            #[cfg(feature = "validate")]
            catalogued: None,
            #[cfg(feature = "json-schema")]
            full: None,
        }
    }

    #[cfg(feature = "json-schema")]
    pub(super) fn checked_by(self, full: super::FullSchema) -> Self {
        Self { full: Some(full.into()), ..self }
    }

    /// Takes the `subresources` of a CRD's version.
    #[cfg_attr(not(feature = "validate"), expect(unused_variables))]
    pub(super) fn with_scale(self, subresources: Option<&Map<String, Value>>) -> Self {
        Self {
            #[cfg(feature = "validate")]
            scale: subresources.and_then(|all| all.get("scale")).cloned().unwrap_or_default(),
            ..self
        }
    }

    /// Takes a CRD's version.
    #[cfg_attr(not(feature = "validate"), expect(unused_variables))]
    pub(super) fn with_deprecation(self, version: &Value) -> Self {
        Self {
            #[cfg(feature = "validate")]
            deprecation: (version["deprecated"] == true)
                .then(|| version["deprecationWarning"].as_str().unwrap_or_default().to_owned()),
            ..self
        }
    }

    #[cfg_attr(not(feature = "cluster"), expect(unused_variables))]
    pub(super) fn with_singular(self, singular: &Value) -> Self {
        Self {
            #[cfg(feature = "cluster")]
            singular: singular.as_str().filter(|name| !name.is_empty()).map(str::to_owned),
            ..self
        }
    }

    pub(super) fn root(&self) -> &Node {
        &self.converted().0
    }

    pub(super) fn fault(&self) -> Option<&str> {
        self.converted().1.as_deref()
    }

    fn converted(&self) -> &(Node, Option<String>) {
        self.root.get_or_init(|| {
            let schema = self.schema.peek();
            #[cfg(feature = "validate")]
            if let Some(parsed) = super::deferred::parsed(&schema) {
                return (self.converter.node(parsed.as_ref().unwrap_or(&Value::Null), true), parsed.err());
            }
            #[cfg_attr(not(feature = "json-schema"), expect(unused_mut))]
            let mut root = self.converter.node(&schema, true);
            #[cfg(feature = "json-schema")]
            root.checks.full.clone_from(&self.full);
            (root, None)
        })
    }
}

#[cfg(feature = "validate")]
impl super::Schemas {
    /// The `singularName` in discovery.
    #[cfg(feature = "cluster")]
    pub(crate) fn singular(&self, resource: &Resource) -> String {
        let added = self.added_kind(&resource.api_version, &resource.kind);
        added.and_then(|kind| kind.singular.clone()).unwrap_or_else(|| resource.kind.to_lowercase())
    }

    /// Why a kind that is known has no schema.
    pub(crate) fn fault(&self, api_version: &str, kind: &str) -> Option<&str> {
        self.added_kind(api_version, kind)?.fault()
    }

    /// What the CRD of a deprecated version says about it, which may be nothing.
    pub(crate) fn deprecation(&self, resource: &Resource) -> Option<&str> {
        self.added_named(&resource.kind)
            .find(|kind| std::ptr::eq(&kind.resource, resource))?
            .deprecation
            .as_deref()
    }

    /// The paths of the `scale` subresource of an added kind.
    pub(crate) fn scale_paths(&self, resource: &Resource) -> &Value {
        let added = self.added_named(&resource.kind).find(|kind| std::ptr::eq(&kind.resource, resource));
        added.map_or(&Value::Null, |kind| &kind.scale)
    }
}

/// As `CompareKubeAwareVersionStrings`: `v2 > v1 > v1beta2 > v1beta1 > v1alpha1`. `None`, the lowest, for any other form.
#[cfg(feature = "validate")]
pub(crate) fn rank(version: &str) -> Option<(u8, u32, u32)> {
    let version = version.strip_prefix('v')?;
    match (version.split_once("alpha"), version.split_once("beta")) {
        (Some((major, minor)), _) => Some((0, major.parse().ok()?, minor.parse().ok()?)),
        (_, Some((major, minor))) => Some((1, major.parse().ok()?, minor.parse().ok()?)),
        _ => Some((2, version.parse().ok()?, 0)),
    }
}
