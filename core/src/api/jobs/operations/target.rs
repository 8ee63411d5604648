//! How requests name objects.

use serde_json::Value;

use crate::cluster::{Client, ObjectRef, Query};
use crate::diagnostic::Error;

requests! {
    /// One object of a cluster.
    struct Target {
        /// Such as `apps/v1`, or a group for the version that the server prefers.
        #[serde(default)]
        api_version: Option<String>,
        /// Such as `Deployment`. With no `apiVersion`, any word that kubectl takes, such as `deploy`.
        kind: String,
        /// The client's by default.
        #[serde(default)]
        namespace: Option<String>,
        /// Its name.
        #[serde(default)]
        name: Option<String>,
    }

    /// The objects of one kind that a list or a watch is about.
    struct Selection {
        /// Such as `apps/v1`, or a group for the version that the server prefers.
        #[serde(default)]
        api_version: Option<String>,
        /// Such as `Deployment`. With no `apiVersion`, any word that kubectl takes, such as `deploy`.
        kind: String,
        /// The client's by default.
        #[serde(default)]
        namespace: Option<String>,
        /// Looks in every namespace.
        #[serde(default)]
        all_namespaces: bool,
        /// Only the object of this name.
        #[serde(default)]
        name: Option<String>,
        /// Such as `app=shop,tier!=cache`.
        #[serde(default)]
        label_selector: Option<String>,
        /// Such as `status.phase=Running`.
        #[serde(default)]
        field_selector: Option<String>,
        /// How many objects to ask for at once: 500.
        #[serde(default)]
        page_size: Option<u32>,
    }
}

impl Target {
    /// As given, but for a word in place of the kind.
    pub(super) async fn typed(self, client: &Client) -> Result<ObjectRef, Error> {
        let (api_version, kind) = type_of(client, self.api_version, self.kind).await?;
        let target =
            ObjectRef { api_version, kind, namespace: self.namespace, name: self.name.unwrap_or_default() };
        target.require_name().map_err(|error| error.with_help("give the name of the object"))?;
        Ok(target)
    }

    /// With the version and the namespace that it has in the cluster.
    pub(super) async fn resolve(self, client: &Client) -> Result<ObjectRef, Error> {
        client.resolve_named(&self.typed(client).await?).await
    }
}

impl Selection {
    /// The one object, if a name is all that selects it.
    pub(super) fn as_target(&self) -> Option<Target> {
        let Self { api_version, kind, namespace, name, .. } = self;
        let is_plain = !self.all_namespaces && self.label_selector.is_none() && self.field_selector.is_none();
        (is_plain && name.is_some()).then(|| Target {
            api_version: api_version.clone(),
            kind: kind.clone(),
            namespace: namespace.clone(),
            name: name.clone(),
        })
    }

    pub(super) async fn resolve(self, client: &Client) -> Result<Query, Error> {
        let (api_version, kind) = type_of(client, self.api_version, self.kind).await?;
        let by_name = self.name.and_then(|name| Query::from(&ObjectRef::new("", "", &name)).field_selector);
        let terms: Vec<_> =
            by_name.into_iter().chain(self.field_selector).filter(|it| !it.is_empty()).collect();
        Ok(Query {
            api_version,
            kind,
            namespace: self.namespace,
            all_namespaces: self.all_namespaces,
            label_selector: self.label_selector,
            field_selector: (!terms.is_empty()).then(|| terms.join(",")),
            page_size: self.page_size,
        })
    }
}

pub(super) async fn type_of(
    client: &Client,
    api_version: Option<String>,
    kind: String,
) -> Result<(String, String), Error> {
    match api_version {
        Some(api_version) => Ok((api_version, kind)),
        None => client.resource_named(&kind).await.map(|served| (served.api_version, served.kind)),
    }
}

/// Puts the server's preferred version in place of a group.
pub(super) async fn versioned(client: &Client, mut object: Value) -> Result<(Value, ObjectRef), Error> {
    let (_, target) = client.resolve(&ObjectRef::of(&object)?).await?;
    object["apiVersion"] = target.api_version.as_str().into();
    Ok((object, target))
}
