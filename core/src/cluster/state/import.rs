//! Starts to track an object that something else created.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;
use serde_json::{Map, Value};

use super::Record;
use crate::cluster::{ApplyOptions, Client, ObjectRef};
use crate::diagnostic::{Code, Error, quote};
use crate::drift::Ownership;
use crate::object::group;
use crate::path::{Path, Segment};
use crate::stored;

/// The field managers of Kubernetes itself.
const CONTROL_PLANE: [&str; 4] =
    ["clusterrole-aggregation-controller", "kube-controller-manager", "kube-scheduler", "kubelet"];

/// The answer of [`Client::import`].
#[derive(Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "describe", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Imported {
    /// As an apply of the manifest would give it.
    #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
    pub record: Record,
    /// The object without what the server set. Its secrets are not masked.
    #[cfg_attr(feature = "describe", schemars(with = "crate::object::Object"))]
    pub manifest: Value,
}

/// Leaves the manifest out, since it may hold secrets.
impl fmt::Debug for Imported {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Imported").field("record", &self.record).finish_non_exhaustive()
    }
}

impl ObjectRef {
    /// Reads `apiVersion//kind//name[//namespace]`.
    pub fn from_import_id(id: &str) -> Result<Self, Error> {
        let parts: Vec<_> = id.split("//").collect();
        let is_sound =
            parts.iter().all(|part| !part.is_empty()) && !parts.iter().skip(1).any(|it| it.contains('/'));
        match parts[..] {
            [version, kind, name] if is_sound => Ok(Self::new(version, kind, name)),
            [version, kind, name, namespace] if is_sound => {
                Ok(Self::new(version, kind, name).in_namespace(namespace))
            }
            _ => {
                let message =
                    format!("{} is not of the form `apiVersion//kind//name[//namespace]`", quote(id));
                Err(Error::new(Code::InvalidArgument, message)
                    .with_help("write it like `apps/v1//Deployment//web//shop`"))
            }
        }
    }
}

impl Client {
    /// Gives a record of an object, and a manifest that applies back as unchanged. It only reads.
    ///
    /// `id` is `apiVersion//kind//name[//namespace]`. Of the options, `ignore`, `record_key` and `unkeyed` count.
    /// A Secret needs one of the last two.
    pub async fn import(&self, id: &str, options: &ApplyOptions) -> Result<Imported, Error> {
        let target = self.resolve_named(&ObjectRef::from_import_id(id)?).await?;
        let absent = || Error::new(Code::NotFound, format!("there is no {target}"));
        let live = self.get(&target).await?.ok_or_else(absent)?;
        let manifest = manifest_of(&live, &target);
        let record = Record::new(&manifest, &live, &self.schemas_for(&[&manifest]).await?, options)?;
        Ok(Imported { record, manifest })
    }
}

fn manifest_of(live: &Value, target: &ObjectRef) -> Value {
    let (ownership, kind) = (Ownership::of(live, live), (group(&target.api_version), target.kind.as_str()));
    let is_servers = |place: &Path| match kind {
        ("", "Namespace") => true,
        // With no managers on record, a chosen value cannot be told from an assigned one.
        _ if live["metadata"]["managedFields"].is_null() => false,
        _ => ownership.managers(place).iter().all(|manager| CONTROL_PLANE.contains(manager)),
    };
    let paths = assigned(kind).iter().filter_map(|path| path.parse::<Path>().ok());
    let places = paths.flat_map(|path| path.select(live)).filter(is_servers).collect();
    let mut manifest = stored::without_server_fields(live);
    remove(&mut manifest, &mut Path::root(), &places);
    if let Some(metadata) = manifest.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|key, value| key != "generateName" && !value.as_object().is_some_and(Map::is_empty));
    }
    let first = ["apiVersion", "kind", "metadata"].map(|key| (key.to_owned(), Value::Null));
    first.into_iter().chain(manifest.as_object().cloned().unwrap_or_default()).collect()
}

/// The fields that Kubernetes assigns unless someone sets them. With them, a manifest could not create the object anew.
fn assigned(kind: (&str, &str)) -> &'static [&'static str] {
    match kind {
        ("", "Namespace") => &[r#"metadata.labels["kubernetes.io/metadata.name"]"#, "spec.finalizers"],
        ("", "PersistentVolume") => &["metadata.annotations.*", "metadata.finalizers[*]", "spec.claimRef"],
        ("", "PersistentVolumeClaim") => {
            &["metadata.annotations.*", "metadata.finalizers[*]", "spec.volumeName"]
        }
        ("", "Pod") => &["spec.nodeName"],
        ("", "Service") => &[
            "metadata.finalizers[*]",
            "spec.clusterIP",
            "spec.clusterIPs",
            "spec.healthCheckNodePort",
            "spec.ipFamilies",
            "spec.ports[*].nodePort",
        ],
        ("batch", "Job") => &[
            r#"metadata.labels["batch.kubernetes.io/controller-uid"]"#,
            r#"metadata.labels["batch.kubernetes.io/job-name"]"#,
            "metadata.labels.controller-uid",
            "metadata.labels.job-name",
            "spec.selector",
            r#"spec.template.metadata.labels["batch.kubernetes.io/controller-uid"]"#,
            r#"spec.template.metadata.labels["batch.kubernetes.io/job-name"]"#,
            "spec.template.metadata.labels.controller-uid",
            "spec.template.metadata.labels.job-name",
        ],
        ("rbac.authorization.k8s.io", "ClusterRole") => &["rules"],
        _ => &[],
    }
}

/// Gives whether the value is to go: it is among `places`, or all that it held was.
fn remove(value: &mut Value, here: &mut Path, places: &HashSet<Path>) -> bool {
    if places.contains(here) {
        return true;
    }
    let mut stays = |step, child: &mut Value| {
        here.push(step);
        let goes = remove(child, here, places);
        here.pop();
        !goes
    };
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            fields.retain(|name, child| stays(Segment::Key(name.clone()), child));
            fields.is_empty()
        }
        Value::Array(items) if !items.is_empty() => {
            let mut positions = 0..;
            items.retain_mut(|item| stays(Segment::Index(positions.next().unwrap_or_default()), item));
            items.is_empty()
        }
        _ => false,
    }
}
