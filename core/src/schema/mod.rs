//! What the API server knows about each kind: bundled for built-in kinds, and added from CRDs.

mod bundle;
#[cfg(feature = "validate")]
#[doc(hidden)]
pub mod catalog;
#[cfg(feature = "validate")]
mod checks;
mod crd;
#[cfg(feature = "validate")]
pub(crate) mod crossplane;
#[cfg(feature = "validate")]
pub(crate) mod deferred;
#[cfg(feature = "validate")]
mod descriptions;
#[cfg(feature = "validate")]
mod foreign;
#[cfg(feature = "validate")]
mod keyword;
mod kind;
mod lacking;
mod node;
mod openapi;
#[cfg(feature = "validate")]
mod required;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Code, Error, quote};
use crate::object::group;
use bundle::Release;
use kind::AddedKind;

#[cfg(feature = "cluster")]
pub(crate) use foreign::Pulling;
#[cfg(feature = "json-schema")]
pub(crate) use foreign::{FullSchema, GO_PATTERN};
pub use kind::Resource;
#[cfg(feature = "validate")]
pub(crate) use kind::rank;
pub(crate) use lacking::LackingSchemas;
pub(crate) use node::{ListType, Node, Shape};
#[cfg(feature = "validate")]
pub(crate) use {
    checks::ScalarType,
    descriptions::Described,
    foreign::is_json_schema,
    keyword::{Keyword, Unit},
    node::Alternative,
};

/// The schemas of one Kubernetes version, and those added to them. Clones are cheap.
///
/// ```
/// use kmanifest::schema::Schemas;
/// use serde_json::json;
///
/// let mut schemas = Schemas::for_version("1.33")?;
/// assert_eq!(schemas.is_cluster_scoped("v1", "Namespace"), Some(true));
/// assert_eq!(schemas.is_cluster_scoped("example.com/v1", "Widget"), None);
///
/// schemas.add(&json!({
///     "apiVersion": "apiextensions.k8s.io/v1",
///     "kind": "CustomResourceDefinition",
///     "spec": {
///         "group": "example.com",
///         "names": {"kind": "Widget", "plural": "widgets"},
///         "scope": "Namespaced",
///         "versions": [{"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"type": "object"}}}],
///     },
/// }))?;
/// assert_eq!(schemas.is_cluster_scoped("example.com/v1", "Widget"), Some(false));
/// # Ok::<(), kmanifest::diagnostic::Error>(())
/// ```
#[derive(Clone)]
pub struct Schemas {
    release: &'static Release,
    /// By kind. Each entry holds every group and version with a kind of that name.
    added: Arc<BTreeMap<String, Vec<Arc<AddedKind>>>>,
    has_tried_catalogs: bool,
    /// Whether the caller named the version, so that a cluster's pulled schemas leave it as it is.
    #[cfg(feature = "validate")]
    is_chosen: bool,
    /// The built-in kinds of a cluster that is newer than the bundled versions.
    #[cfg(feature = "validate")]
    newer: Arc<Vec<AddedKind>>,
    /// The policies, bindings, parameters and Namespaces that came with pulled schemas.
    #[cfg(feature = "validate")]
    pulled_objects: Arc<Vec<Value>>,
    /// `None` unless they were asked for.
    #[cfg(feature = "validate")]
    descriptions: Option<Arc<descriptions::Descriptions>>,
}

impl Schemas {
    /// The bundled schemas of a Kubernetes version, given as `1.34` or `v1.34.3`.
    pub fn for_version(version: &str) -> Result<Self, Error> {
        let release = major_and_minor(version).and_then(Release::find).ok_or_else(|| {
            let bundled = Self::bundled_versions().collect::<Vec<_>>().join(", ");
            let message = format!("no schemas for Kubernetes {}; bundled are {bundled}", quote(version));
            Error::new(Code::UnknownVersion, message)
        })?;
        Ok(Self {
            release,
            #[cfg(feature = "validate")]
            is_chosen: true,
            ..Self::default()
        })
    }

    /// The Kubernetes versions that [`Schemas::for_version`] takes, oldest first.
    pub fn bundled_versions() -> impl Iterator<Item = &'static str> {
        bundle::versions()
    }

    /// The Kubernetes version of the built-in kinds, such as `1.34`.
    pub fn version(&self) -> &'static str {
        self.release.version
    }

    /// These schemas as fingerprints read them.
    pub(crate) fn for_fingerprints(&self) -> Self {
        Self { release: self.release.for_fingerprints(), ..self.clone() }
    }

    /// The 34 of `1.34`.
    #[cfg(feature = "validate")]
    pub(crate) fn minor_version(&self) -> u32 {
        self.version().rsplit('.').next().and_then(|minor| minor.parse().ok()).unwrap_or_default()
    }

    /// Adds the kinds that a document defines, in place of earlier definitions of them. It may be a CRD or, with the
    /// feature `validate`, a Crossplane XRD, an OpenAPI v2 or v3 document, a JSON Schema that names its kind,
    /// or a cluster's pulled schemas, which also set the Kubernetes version unless [`Schemas::for_version`] did.
    /// Gives `false`, and changes nothing, for any other document.
    pub fn add(&mut self, document: &Value) -> Result<bool, Error> {
        self.add_named(document, None)
    }

    /// The name of a file can say which kind a JSON Schema is for.
    #[cfg_attr(not(feature = "validate"), expect(unused_variables))]
    #[doc(hidden)]
    pub fn add_named(&mut self, document: &Value, file: Option<&str>) -> Result<bool, Error> {
        #[cfg(feature = "validate")]
        if foreign::is_pulled(document) {
            return self.add_pulled(document).map(|()| true);
        }
        let kinds = crd::read(document, self.release).transpose();
        #[cfg(feature = "validate")]
        let kinds = kinds.or_else(|| foreign::read(document, file, self.release).transpose());
        let Some(kinds) = kinds.transpose()? else { return Ok(false) };
        // A CRD has every version of its kind, and the other documents have one.
        self.insert(kinds, document["kind"].is_string());
        #[cfg(feature = "validate")]
        self.describe(document, file);
        Ok(true)
    }

    fn insert(&mut self, kinds: Vec<AddedKind>, has_all_versions: bool) {
        let added = Arc::make_mut(&mut self.added);
        for new in kinds.iter().map(|new| &new.resource) {
            let is_replaced = |old: &Resource| {
                old.api_version == new.api_version || (has_all_versions && old.group() == new.group())
            };
            added.entry(new.kind.clone()).or_default().retain(|old| !is_replaced(&old.resource));
        }
        for new in kinds {
            added.entry(new.resource.kind.clone()).or_default().push(Arc::new(new));
        }
    }

    /// These schemas and those of the CRDs among `objects`. A faulty CRD is validation's to report.
    pub(crate) fn with_definitions<'a>(&self, objects: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut schemas = self.clone();
        objects.into_iter().for_each(|object| drop(schemas.add(object)));
        schemas
    }

    /// Whether objects of a kind have no namespace, or `None` if its group has no such kind in any version.
    pub fn is_cluster_scoped(&self, api_version: &str, kind: &str) -> Option<bool> {
        let any_version = || self.resources_named(kind).find(|known| known.group() == group(api_version));
        self.resource(api_version, kind).or_else(any_version).map(|resource| !resource.namespaced)
    }

    /// How the API server serves a kind.
    pub fn resource(&self, api_version: &str, kind: &str) -> Option<&Resource> {
        match self.release.kinds_named(kind).find(|known| known.api_version == api_version) {
            Some(builtin) => Some(builtin.resource()),
            None => self.added_kind(api_version, kind).map(|added| &added.resource),
        }
    }

    /// Every version of every known kind: the built-in ones, then the added ones.
    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        let is_hidden = |it: &Resource| {
            self.release.kinds_named(&it.kind).any(|known| known.api_version == it.api_version)
        };
        let added = self.added.values().flatten().map(|kind| &kind.resource);
        self.builtin_resources().chain(added.filter(move |resource| !is_hidden(resource)))
    }

    pub(crate) fn builtin_resources(&self) -> impl Iterator<Item = &Resource> {
        self.release.kinds().iter().map(|kind| kind.resource())
    }

    /// The schema of a whole object.
    pub(crate) fn root(&self, api_version: &str, kind: &str) -> Option<&Node> {
        match self.release.kinds_named(kind).find(|known| known.api_version == api_version) {
            Some(builtin) => Some(builtin.root(self.release)),
            None => self.added_kind(api_version, kind).filter(|it| it.fault().is_none()).map(AddedKind::root),
        }
    }

    /// The schema of `metadata`, which every kind shares.
    pub(crate) fn object_meta(&self) -> &Node {
        self.release.object_meta()
    }

    pub(crate) fn resources_named(&self, kind: &str) -> impl Iterator<Item = &Resource> {
        let builtin = self.release.kinds_named(kind).map(|kind| kind.resource());
        builtin.chain(self.added_named(kind).map(|kind| &kind.resource))
    }

    fn added_kind(&self, api_version: &str, kind: &str) -> Option<&AddedKind> {
        let exact = self.added_named(kind).find(|known| known.resource.api_version == api_version);
        #[cfg(feature = "validate")]
        let exact = exact.or_else(|| {
            let mut catalogued = self.added_named(&kind.to_ascii_lowercase());
            catalogued.find(|known| foreign::covers(&known.resource, api_version, kind))
        });
        exact
    }

    fn added_named<'s>(&'s self, kind: &str) -> impl Iterator<Item = &'s AddedKind> + use<'s> {
        self.added.get(kind).into_iter().flatten().map(Arc::as_ref)
    }
}

/// The newest bundled version.
impl Default for Schemas {
    fn default() -> Self {
        Self {
            release: Release::newest(),
            added: Arc::default(),
            has_tried_catalogs: false,
            #[cfg(feature = "validate")]
            is_chosen: false,
            #[cfg(feature = "validate")]
            newer: Arc::default(),
            #[cfg(feature = "validate")]
            pulled_objects: Arc::default(),
            #[cfg(feature = "validate")]
            descriptions: None,
        }
    }
}

impl fmt::Debug for Schemas {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Schemas")
            .field("version", &self.version())
            .field("added", &self.added.keys())
            .finish()
    }
}

/// `1.34` of `v1.34.3-eks-1`.
fn major_and_minor(version: &str) -> Option<&str> {
    let version = version.strip_prefix('v').unwrap_or(version);
    match version.match_indices('.').nth(1) {
        Some((dot, _)) => {
            let (head, patch) = version.split_at_checked(dot)?;
            patch.as_bytes().get(1)?.is_ascii_digit().then_some(head)
        }
        None => Some(version),
    }
}
