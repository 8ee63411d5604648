//! The object that records the kinds and namespaces of a set's members.

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::cluster::batch::Batch;
use crate::cluster::order::Key;
use crate::cluster::{ApplyOptions, Client, ObjectRef, WriteOptions};
use crate::diagnostic::{Code, Error, quote};
use crate::schema::Resource;

const ID: &str = "applyset.kubernetes.io/id";
const TOOLING: &str = "applyset.kubernetes.io/tooling";
const KINDS: &str = "applyset.kubernetes.io/contains-group-kinds";
const OLDER_KINDS: &str = "applyset.kubernetes.io/contains-group-resources";
const NAMESPACES: &str = "applyset.kubernetes.io/additional-namespaces";
const IS_PARENT_TYPE: &str = "applyset.kubernetes.io/is-parent-type";
const TOOL: &str = "kmanifest";

pub(in crate::cluster) struct Parent {
    pub(in crate::cluster) id: String,
    pub(super) target: ObjectRef,
    /// Where there may be members.
    pub(super) extent: Extent,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Extent {
    /// Each as `Kind.group`, or as `Kind` for the core group.
    pub(super) kinds: BTreeSet<String>,
    /// Without the parent's own.
    pub(super) namespaces: BTreeSet<String>,
}

impl Parent {
    /// Reads and checks the parent of the set in `options`, if there is a set.
    pub(in crate::cluster) async fn find(
        client: &Client,
        options: &ApplyOptions,
    ) -> Result<Option<Self>, Error> {
        let Some(set) = &options.set else {
            let no_set = || {
                Error::new(Code::InvalidArgument, "pruning needs a set, which says what was applied before")
            };
            return if options.prune { Err(no_set()) } else { Ok(None) };
        };
        let resource = client.resource_named(&set.kind).await?;
        let (_, target) =
            client.resolve(&ObjectRef::new(&resource.api_version, &resource.kind, &set.name)).await?;
        let Key { group, kind, namespace, name } = Key::of(&target);
        let id = format!(
            "applyset-{}-v1",
            URL_SAFE_NO_PAD.encode(Sha256::digest(format!("{name}.{namespace}.{kind}.{group}")))
        );
        let mut parent = Self { id, target, extent: Extent::default() };
        let is_made_on_demand = group.is_empty() && matches!(kind.as_str(), "ConfigMap" | "Secret");
        if !is_made_on_demand && !is_parent_type(client, &resource).await? {
            return Err(parent.refusal(&format!("its kind has no CRD with the label `{IS_PARENT_TYPE}`")));
        }
        match client.get(&parent.target).await? {
            Some(live) => parent.read(client, &live).await?,
            None if is_made_on_demand => {}
            None => return Err(parent.refusal("it does not exist")),
        }
        Ok(Some(parent))
    }

    /// Whether this is the parent's own Namespace.
    pub(in crate::cluster) fn lives_in(&self, key: &Key) -> bool {
        self.target.namespace.as_ref().is_some_and(|home| *key == Key::new("", "Namespace", "", home))
    }

    /// Adds the kinds and namespaces of the manifests to the record.
    pub(in crate::cluster) async fn widen(
        &mut self,
        client: &Client,
        batch: &Batch<'_>,
    ) -> Result<(), Error> {
        if batch.items.iter().any(|item| item.key == Key::of(&self.target)) {
            return Err(self.refusal("it is among the manifests"));
        }
        let Extent { kinds, namespaces } = self.extent_of(batch);
        self.extent.kinds.extend(kinds);
        self.extent.namespaces.extend(namespaces);
        self.record(client, &self.extent).await
    }

    pub(super) fn extent_of(&self, batch: &Batch) -> Extent {
        let members = batch.items.iter().filter(|item| item.fault.is_none());
        let namespaces = members.clone().filter_map(|item| item.target.namespace.clone());
        Extent {
            kinds: members.map(|item| group_kind(&item.key.kind, &item.key.group)).collect(),
            namespaces: namespaces.filter(|name| Some(name) != self.target.namespace.as_ref()).collect(),
        }
    }

    pub(super) async fn record(&self, client: &Client, extent: &Extent) -> Result<(), Error> {
        let list = |names: &BTreeSet<String>| Vec::from_iter(names.iter().map(String::as_str)).join(",");
        let annotations = json!({
            TOOLING: format!("{TOOL}/v{}", env!("CARGO_PKG_VERSION")),
            KINDS: list(&extent.kinds),
            NAMESPACES: list(&extent.namespaces),
        });
        let ObjectRef { api_version, kind, namespace, name } = &self.target;
        let mut metadata = json!({"name": name, "labels": {ID: self.id}, "annotations": annotations});
        if let Some(namespace) = namespace {
            metadata["namespace"] = namespace.as_str().into();
        }
        let write = WriteOptions {
            force_conflicts: true,
            field_manager: Some(format!("{TOOL}-applyset")),
            ..WriteOptions::default()
        };
        client
            .apply_server_side(
                &json!({"apiVersion": api_version, "kind": kind, "metadata": metadata}),
                &write,
            )
            .await
            .map(drop)
    }

    async fn read(&mut self, client: &Client, live: &Value) -> Result<(), Error> {
        let annotation = |key: &str| live["metadata"]["annotations"][key].as_str().unwrap_or_default();
        match annotation(TOOLING).split('/').next().unwrap_or_default() {
            TOOL => {}
            "" => return Err(self.refusal(&format!("it exists, and lacks the annotation `{TOOLING}`"))),
            other => return Err(self.refusal(&format!("its set is managed by {}", quote(other)))),
        }
        if live["metadata"]["labels"][ID] != *self.id {
            return Err(self.refusal(&format!("its label `{ID}` is not {}", quote(&self.id))));
        }
        let names = |key| {
            annotation(key)
                .split(',')
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect::<BTreeSet<_>>()
        };
        self.extent = Extent { kinds: names(KINDS), namespaces: names(NAMESPACES) };
        for plural in names(OLDER_KINDS) {
            match client.resource_named(&plural).await {
                Ok(resource) => drop(self.extent.kinds.insert(group_kind(&resource.kind, resource.group()))),
                Err(error) if error.code() == Code::UnknownKind => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn refusal(&self, why: &str) -> Error {
        Error::new(Code::SetConflict, format!("{} cannot be the parent of the set: {why}", self.target))
    }
}

fn group_kind(kind: &str, group: &str) -> String {
    if group.is_empty() { kind.to_owned() } else { format!("{kind}.{group}") }
}

async fn is_parent_type(client: &Client, resource: &Resource) -> Result<bool, Error> {
    let name = format!("{}.{}", resource.plural, resource.group());
    let crd =
        client.get(&ObjectRef::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", &name)).await?;
    Ok(crd.is_some_and(|crd| crd["metadata"]["labels"][IS_PARENT_TYPE] == "true"))
}
