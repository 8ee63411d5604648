//! The object that keeps a set's record, which overlapping applies read and write.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::record::{OLDER_KINDS, SetRecord, TOOL, TOOLING, annotation, group_kind, names};
use crate::cluster::batch::Batch;
use crate::cluster::order::Key;
use crate::cluster::{ApplyOptions, Client, ObjectRef, WriteOptions};
use crate::diagnostic::{Code, Error, quote};
use crate::object::{Edit, Read};
use crate::schema::Resource;

const ID: &str = "applyset.kubernetes.io/id";
const IS_PARENT_TYPE: &str = "applyset.kubernetes.io/is-parent-type";
/// How often the record is read again because another apply came between our read and our write.
const MOST_RACES: u32 = 8;

pub(in crate::cluster) struct Parent {
    pub(in crate::cluster) id: String,
    pub(super) target: ObjectRef,
    /// As we last read or wrote it, but with the revision of this apply once that has started.
    pub(super) record: SetRecord,
    /// The `resourceVersion` that we read, if it was there.
    version: Option<String>,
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
        let target = ObjectRef::new(&resource.api_version, &resource.kind, &set.name);
        let (_, target) = client.resolve(&ObjectRef { namespace: set.namespace.clone(), ..target }).await?;
        let Key { group, kind, namespace, name } = Key::of(&target);
        let id = format!(
            "applyset-{}-v1",
            URL_SAFE_NO_PAD.encode(Sha256::digest(format!("{name}.{namespace}.{kind}.{group}")))
        );
        let mut parent = Self { id, target, record: SetRecord::default(), version: None };
        let is_made_on_demand = group.is_empty() && matches!(kind.as_str(), "ConfigMap" | "Secret");
        if !is_made_on_demand && !is_parent_type(client, &resource).await? {
            return Err(parent.refusal(&format!("its kind has no CRD with the label `{IS_PARENT_TYPE}`")));
        }
        (parent.record, parent.version) = parent.read(client).await?;
        if parent.version.is_none() && !is_made_on_demand {
            return Err(parent.refusal("it does not exist"));
        }
        Ok(Some(parent))
    }

    /// Whether this is the parent's own Namespace.
    pub(in crate::cluster) fn lives_in(&self, key: &Key) -> bool {
        self.target.namespace.as_ref().is_some_and(|home| *key == Key::new("", "Namespace", "", home))
    }

    pub(in crate::cluster) fn check_is_no_member(&self, batch: &Batch) -> Result<(), Error> {
        match batch.items.iter().any(|item| item.key == Key::of(&self.target)) {
            true => Err(self.refusal("it is among the manifests")),
            false => Ok(()),
        }
    }

    /// Adds the kinds and namespaces of the manifests to the record, and puts this apply on record as the newest,
    /// unless another has done so since we began.
    pub(in crate::cluster) async fn widen(
        &mut self,
        client: &Client,
        batch: &Batch<'_>,
        dry_run: bool,
    ) -> Result<(), Error> {
        let earlier = self.record.revision.clone();
        let ours = SetRecord::of_manifests(batch, self.target.namespace.as_ref(), &earlier);
        let (mut stored, mut version) = (self.record.clone(), self.version.clone());
        let mut setbacks = 0;
        loop {
            let wider = SetRecord {
                kinds: &stored.kinds | &ours.kinds,
                namespaces: &stored.namespaces | &ours.namespaces,
                revision: if stored.revision == earlier { &ours } else { &stored }.revision.clone(),
            };
            self.record = SetRecord { revision: ours.revision.clone(), ..wider.clone() };
            if wider == stored {
                return Ok(());
            }
            let error = match self.write(client, &wider, version.as_deref(), dry_run).await {
                Ok(()) => return Ok(()),
                Err(error) => error,
            };
            let tries = match error.code() {
                Code::Conflict | Code::AlreadyExists => MOST_RACES,
                // The client does not repeat a create.
                Code::Unreachable | Code::ServerError if version.is_none() => client.options().retry.count,
                _ => 0,
            };
            if setbacks >= tries {
                return Err(error);
            }
            setbacks += 1;
            (stored, version) = self.read(client).await?;
        }
    }

    /// Whether an apply of other members has started since this one.
    pub(super) async fn is_overtaken(&self, client: &Client) -> Result<bool, Error> {
        Ok(self.read(client).await?.0.revision != self.record.revision)
    }

    /// Forgets the kinds and namespaces that have no members left, unless another apply has written the record.
    pub(super) async fn narrow(&self, client: &Client, batch: &Batch<'_>) -> Result<(), Error> {
        let narrower = SetRecord::of_manifests(batch, self.target.namespace.as_ref(), &self.record.revision);
        if narrower == self.record {
            return Ok(());
        }
        match self.read(client).await? {
            (stored, Some(version)) if stored == self.record => {
                match self.write(client, &narrower, Some(&version), false).await {
                    Err(error) if error.code() == Code::Conflict => Ok(()),
                    written => written,
                }
            }
            _ => Ok(()),
        }
    }

    /// Fails unless the parent is still at `version`, or still absent.
    async fn write(
        &self,
        client: &Client,
        record: &SetRecord,
        version: Option<&str>,
        dry_run: bool,
    ) -> Result<(), Error> {
        let ObjectRef { api_version, kind, namespace, name } = &self.target;
        let metadata = json!({"name": name, "labels": {ID: self.id}, "annotations": record.annotations()});
        let mut parent = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata});
        parent.set("metadata.namespace", namespace.as_deref());
        parent.set("metadata.resourceVersion", version);
        let field_manager = Some(format!("{TOOL}-applyset"));
        let write = WriteOptions { dry_run, force_conflicts: true, field_manager, ..WriteOptions::default() };
        match version {
            Some(_) => client.apply_server_side(&parent, &write).await.map(drop),
            None => client.create(&parent, &write).await.map(drop),
        }
    }

    /// The record, and the parent's `resourceVersion` if it exists.
    async fn read(&self, client: &Client) -> Result<(SetRecord, Option<String>), Error> {
        let Some(live) = client.get(&self.target).await? else { return Ok(Default::default()) };
        self.check_is_ours(&live)?;
        let mut record = SetRecord::of_parent(&live);
        for plural in names(&live, OLDER_KINDS) {
            match client.resource_named(&plural).await {
                Ok(resource) => drop(record.kinds.insert(group_kind(&resource.kind, resource.group()))),
                Err(error) if error.code() == Code::UnknownKind => {}
                Err(error) => return Err(error),
            }
        }
        Ok((record, Some(live.at("metadata.resourceVersion").text().to_owned())))
    }

    fn check_is_ours(&self, live: &Value) -> Result<(), Error> {
        let why = match annotation(live, TOOLING).split('/').next().unwrap_or_default() {
            TOOL if live["metadata"]["labels"][ID] == *self.id => return Ok(()),
            TOOL => format!("its label `{ID}` is not {}", quote(&self.id)),
            "" => format!("it exists, and lacks the annotation `{TOOLING}`"),
            other => format!("its set is managed by {}", quote(other)),
        };
        Err(self.refusal(&why))
    }

    fn refusal(&self, why: &str) -> Error {
        Error::new(Code::SetConflict, format!("{} cannot be the parent of the set: {why}", self.target))
    }
}

async fn is_parent_type(client: &Client, resource: &Resource) -> Result<bool, Error> {
    let name = format!("{}.{}", resource.plural, resource.group());
    let crd =
        client.get(&ObjectRef::new("apiextensions.k8s.io/v1", "CustomResourceDefinition", &name)).await?;
    Ok(crd.is_some_and(|crd| crd["metadata"]["labels"][IS_PARENT_TYPE] == "true"))
}
