//! What the server accepts with a `Warning` header. As each kind's `WarningsOnCreate` and `WarningsOnUpdate`.
//!
//! These run only on an object that has passed the rules. Most objects have no warning, so the checks read
//! plain values first, and take a [`Field`] only to report.

mod addresses;
mod containers;
mod crd;
mod files;
mod key_pair;
mod metadata;
mod network;
mod node_labels;
mod pod;
mod storage;
mod workload;

use super::Pipeline;
use super::field::Field;
use super::findings::Reported;
use crate::diagnostic::{Code, Diagnostic};
use crate::object::Read;

pub(super) fn check(object: Field, pipeline: Pipeline) {
    if pipeline.writes_status {
        return;
    }
    metadata::repeated_owners(object);
    if !pipeline.root.is_builtin {
        return metadata::finalizers(object);
    }
    match (pipeline.resource.group(), pipeline.resource.kind.as_str()) {
        ("", "Endpoints") => network::endpoints(object),
        ("", "Node") => network::node(object),
        ("", "PersistentVolume") => storage::volume(object),
        ("", "PersistentVolumeClaim") => storage::claim(object),
        ("", "Pod") => workload::pod(object),
        ("", "PodTemplate") => workload::pod_template(object),
        // On an update, the server looks at the old template by mistake.
        ("", "ReplicationController") if object.old().is_none() => workload::replicas(object),
        ("", "Secret") => key_pair::check(object),
        ("", "Service") => network::service(object),
        ("", "ServiceAccount") => metadata::mountable_secrets(object),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => crd::check(object),
        ("apps", "DaemonSet") => workload::template(object),
        ("apps", "Deployment" | "ReplicaSet") => workload::replicas(object),
        ("apps", "StatefulSet") => workload::stateful_set(object),
        ("batch", "CronJob") => workload::cron_job(object),
        ("batch", "Job") => workload::job(object),
        ("discovery.k8s.io", "EndpointSlice") => network::endpoint_slice(object),
        ("networking.k8s.io", "Ingress") => network::ingress(object),
        ("networking.k8s.io", "NetworkPolicy") => network::policy(object),
        ("node.k8s.io", "RuntimeClass") => node_labels::keys(object.at("scheduling.nodeSelector")),
        ("storage.k8s.io", "CSIDriver") => storage::driver(object),
        ("storage.k8s.io", "CSIStorageCapacity") => node_labels::selector(object.at("nodeTopology")),
        ("storage.k8s.io", "StorageClass") => storage::class(object),
        _ => {}
    }
}

impl<'a> Field<'a> {
    fn warn(self, message: impl Into<String>) -> Reported<'a> {
        self.report(Diagnostic::warning(Code::ServerWarning, message))
    }

    fn warn_at_key(self, message: impl Into<String>) -> Reported<'a> {
        self.report_at_key(Diagnostic::warning(Code::ServerWarning, message))
    }

    /// A field further in, if it has a value.
    fn given(self, dotted: &'static str) -> Option<Self> {
        (!self.value.at(dotted).is_null()).then(|| self.at(dotted))
    }

    /// The items of a list further in.
    fn each(self, dotted: &'static str) -> impl Iterator<Item = Self> {
        self.given(dotted).into_iter().flat_map(Self::items)
    }

    /// An annotation of this object or template, if it has the key.
    fn annotation(self, key: &str) -> Option<Self> {
        self.value.at("metadata.annotations").get(key).map(|_| self.at("metadata.annotations").key(key))
    }
}
