//! What the API server knows about each kind: bundled for built-in kinds, and added from CRDs.

mod bundle;
mod crd;
mod kind;
mod node;
mod openapi;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use crate::diagnostic::{Code, Error, quote};
use bundle::Release;
use kind::AddedKind;

pub use kind::Resource;
#[cfg(feature = "validate")]
pub(crate) use node::Alternative;
pub(crate) use node::{ListType, Node, Shape};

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
}

impl Schemas {
    /// The bundled schemas of a Kubernetes version, given as `1.34` or `v1.34.3`.
    pub fn for_version(version: &str) -> Result<Self, Error> {
        let release = major_and_minor(version).and_then(Release::find).ok_or_else(|| {
            let bundled = Self::bundled_versions().collect::<Vec<_>>().join(", ");
            let message = format!("no schemas for Kubernetes {}; bundled are {bundled}", quote(version));
            Error::new(Code::UnknownVersion, message)
        })?;
        Ok(Self { release, added: Arc::default() })
    }

    /// The Kubernetes versions that [`Schemas::for_version`] takes, oldest first.
    pub fn bundled_versions() -> impl Iterator<Item = &'static str> {
        bundle::versions()
    }

    /// The Kubernetes version of the built-in kinds, such as `1.34`.
    pub fn version(&self) -> &'static str {
        self.release.version
    }

    /// The 34 of `1.34`.
    #[cfg(feature = "validate")]
    pub(crate) fn minor_version(&self) -> u32 {
        self.version().rsplit('.').next().and_then(|minor| minor.parse().ok()).unwrap_or_default()
    }

    /// Adds the kinds that a CustomResourceDefinition defines, in place of an earlier definition of them.
    /// Gives `false`, and changes nothing, for any other document.
    pub fn add(&mut self, document: &Value) -> Result<bool, Error> {
        let Some(kinds) = crd::read(document, self.release)? else { return Ok(false) };
        let added = Arc::make_mut(&mut self.added);
        for Resource { kind, api_version, .. } in kinds.iter().map(|new| &new.resource) {
            added.entry(kind.clone()).or_default().retain(|old| old.resource.group() != group(api_version));
        }
        for new in kinds {
            added.entry(new.resource.kind.clone()).or_default().push(Arc::new(new));
        }
        Ok(true)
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
        self.resources_named(kind).find(|resource| resource.api_version == api_version)
    }

    /// Every version of every known kind: the built-in ones, then the added ones.
    pub fn resources(&self) -> impl Iterator<Item = &Resource> {
        let builtin = self.release.kinds().iter().map(|kind| kind.resource());
        builtin.chain(self.added.values().flatten().map(|kind| &kind.resource))
    }

    /// The schema of a whole object.
    pub(crate) fn root(&self, api_version: &str, kind: &str) -> Option<Node<'_>> {
        match self.release.kinds_named(kind).find(|known| known.api_version == api_version) {
            Some(builtin) => Some(builtin.root(self.release)),
            None => self
                .added_named(kind)
                .find(|known| known.resource.api_version == api_version)
                .map(AddedKind::root),
        }
    }

    /// The schema of `metadata`, which every kind shares.
    pub(crate) fn object_meta(&self) -> Node<'_> {
        self.release.object_meta()
    }

    fn resources_named(&self, kind: &str) -> impl Iterator<Item = &Resource> {
        let builtin = self.release.kinds_named(kind).map(|kind| kind.resource());
        builtin.chain(self.added_named(kind).map(|kind| &kind.resource))
    }

    fn added_named(&self, kind: &str) -> impl Iterator<Item = &AddedKind> {
        self.added.get(kind).into_iter().flatten().map(Arc::as_ref)
    }
}

/// The newest bundled version.
impl Default for Schemas {
    fn default() -> Self {
        Self { release: Release::newest(), added: Arc::default() }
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

/// The group of an `apiVersion`, which is empty for `v1`.
pub(crate) fn group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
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
