//! Says which objects a call is about.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::diagnostic::{Code, Error, quote};
use crate::manifest::ObjectId;

/// One object of a cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ObjectRef {
    /// Such as `apps/v1`. A group alone, such as `apps`, stands for the version that the server prefers.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// The client's by default. It is ignored for a cluster-scoped kind.
    #[serde(default)]
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
}

impl ObjectRef {
    /// An object in the client's namespace, or a cluster-scoped one.
    pub fn new(api_version: &str, kind: &str, name: &str) -> Self {
        Self {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            namespace: None,
            name: name.to_owned(),
        }
    }

    /// The same name in another namespace.
    #[must_use]
    pub fn in_namespace(self, namespace: &str) -> Self {
        Self { namespace: Some(namespace.to_owned()), ..self }
    }

    /// The object that a manifest describes. The name is empty if it has none.
    pub fn of(object: &Value) -> Result<Self, Error> {
        match ObjectId::of(object) {
            ObjectId { api_version: Some(api_version), kind: Some(kind), namespace, name, .. } => {
                Ok(Self { api_version, kind, namespace, name: name.unwrap_or_default() })
            }
            _ => Err(Error::new(Code::MissingType, "the object needs an `apiVersion` and a `kind`")),
        }
    }

    pub(crate) fn not_found(&self) -> Error {
        Error::new(Code::NotFound, format!("{self} does not exist"))
            .with_help("create it first, or check its name and namespace")
    }

    pub(crate) fn require_name(&self) -> Result<(), Error> {
        if !self.name.is_empty() {
            return Ok(());
        }
        let error = Error::new(Code::MissingName, format!("this {} has no name", quote(&self.kind)));
        Err(error.with_help("set `metadata.name`; with `generateName`, each run would make another object"))
    }
}

impl From<&ObjectRef> for ObjectId {
    fn from(target: &ObjectRef) -> Self {
        let ObjectRef { api_version, kind, namespace, name } = target.clone();
        let name = Some(name).filter(|name| !name.is_empty());
        Self { api_version: Some(api_version), kind: Some(kind), namespace, name, ..Self::default() }
    }
}

/// `Kind namespace/name`.
impl fmt::Display for ObjectRef {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        ObjectId::from(self).fmt(out)
    }
}

/// The objects of one kind that a list or a watch is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Query {
    /// As in [`ObjectRef`].
    pub api_version: String,
    /// Such as `Pod`.
    pub kind: String,
    /// The client's by default.
    pub namespace: Option<String>,
    /// Looks in every namespace.
    pub all_namespaces: bool,
    /// Such as `app=shop,tier!=cache`.
    pub label_selector: Option<String>,
    /// Such as `status.phase=Running`.
    pub field_selector: Option<String>,
    /// How many objects to ask for at once: 500.
    pub page_size: Option<u32>,
}

impl Query {
    /// Every object of a kind in the client's namespace.
    pub fn new(api_version: &str, kind: &str) -> Self {
        Self { api_version: api_version.to_owned(), kind: kind.to_owned(), ..Self::default() }
    }
}

/// Selects just that object.
impl From<&ObjectRef> for Query {
    fn from(target: &ObjectRef) -> Self {
        let field_selector = Some(field_is("metadata.name", &target.name));
        Self {
            namespace: target.namespace.clone(),
            field_selector,
            ..Self::new(&target.api_version, &target.kind)
        }
    }
}

/// One term of a field selector.
pub(super) fn field_is(field: &str, value: &str) -> String {
    format!("{field}={}", value.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\="))
}
