//! What an object gives other objects to refer to.

use std::sync::Arc;

use serde_json::Value;

use super::makers::{self, Makers};
use super::pods::Pods;
use crate::object::Read;
use crate::validate::Validator;
use crate::validate::sequence::names::{is_known, known};

pub(super) const RBAC: &str = "rbac.authorization.k8s.io";

/// The kinds that are referred to by name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    ConfigMap,
    Secret,
    Service,
    Role,
    ClusterRole,
    Deployment,
    StatefulSet,
    ReplicaSet,
    ReplicationController,
}

impl Target {
    pub(super) const COUNT: usize = Self::ReplicationController as usize + 1;
    pub(super) const ROLES: [Self; 2] = [Self::Role, Self::ClusterRole];
    pub(super) const SCALABLE: [Self; 4] =
        [Self::Deployment, Self::StatefulSet, Self::ReplicaSet, Self::ReplicationController];

    pub(super) fn of(group_kind: (&str, &str)) -> Option<Self> {
        Some(match group_kind {
            ("", "ConfigMap") => Self::ConfigMap,
            ("", "Secret") => Self::Secret,
            ("", "Service") => Self::Service,
            (RBAC, "Role") => Self::Role,
            (RBAC, "ClusterRole") => Self::ClusterRole,
            ("apps", "Deployment") => Self::Deployment,
            ("apps", "StatefulSet") => Self::StatefulSet,
            ("apps", "ReplicaSet") => Self::ReplicaSet,
            ("", "ReplicationController") => Self::ReplicationController,
            _ => return None,
        })
    }

    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::ConfigMap => "ConfigMap",
            Self::Secret => "Secret",
            Self::Service => "Service",
            Self::Role => "Role",
            Self::ClusterRole => "ClusterRole",
            Self::Deployment => "Deployment",
            Self::StatefulSet => "StatefulSet",
            Self::ReplicaSet => "ReplicaSet",
            Self::ReplicationController => "ReplicationController",
        }
    }
}

pub(super) struct Named {
    pub(super) target: Target,
    /// `None` if it may be any.
    pub(super) name: Option<Arc<str>>,
    /// The keys of a ConfigMap or Secret, or the names and numbers of a Service's ports. `None` if they may be any.
    pub(super) parts: Option<Vec<Arc<str>>>,
}

#[derive(Default)]
pub(super) struct Offers {
    pub(super) named: Option<Named>,
    pub(super) pods: Option<Pods>,
    pub(super) makers: Makers,
    /// The values at the caller's sensitive paths.
    pub(super) hidden: Vec<Vec<u8>>,
}

impl Offers {
    pub(super) fn of(object: &Value, is_garbled: bool, validator: &Validator) -> Self {
        let redactor = validator.masking().filter(|redactor| redactor.has_path_for(object));
        Self {
            named: named(object, is_garbled).or_else(|| makers::secret_of_operator(object)),
            pods: Pods::of(object, is_garbled),
            makers: Makers::of(object, &validator.schemas),
            hidden: redactor.map(|redactor| redactor.secrets(object).collect()).unwrap_or_default(),
        }
    }

    pub(super) fn of_gap() -> Self {
        Self { makers: Makers::ANYTHING, ..Self::default() }
    }
}

fn named(object: &Value, is_garbled: bool) -> Option<Named> {
    let target = Target::of(object.group_kind())?;
    let name = Some(object.key("metadata").key("name")).filter(|name| !name.is_null())?;
    let parts = match target {
        _ if is_garbled => None,
        Target::ConfigMap | Target::Secret => keys(object),
        Target::Service => ports(object.key("spec")),
        _ => None,
    };
    Some(Named { target, name: known(name).map(Arc::from), parts })
}

/// An object with no keys is there for someone else to fill.
fn keys(object: &Value) -> Option<Vec<Arc<str>>> {
    let keys = ["data", "stringData", "binaryData"].into_iter().flat_map(|map| object.key(map).entries());
    // With a colon it is a key and its value, written without the space.
    let keys = keys.map(|(key, _)| (is_known(key) && !key.contains(':')).then(|| key.as_str().into()));
    keys.collect::<Option<Vec<_>>>().filter(|keys| !keys.is_empty() && !makers::gets_keys(object))
}

/// An Ingress may use any port of an external name.
fn ports(spec: &Value) -> Option<Vec<Arc<str>>> {
    let mut parts = Vec::new();
    for port in spec.key("ports").items() {
        parts.push(port.key("port").as_u64()?.to_string().into());
        if !port.key("name").text().is_empty() {
            parts.push(known(port.key("name"))?.into());
        }
    }
    (spec.key("type") != "ExternalName").then_some(parts)
}
