//! What can come into a cluster without being in the input.

use serde_json::Value;

use super::offers::{Named, RBAC, Target};
use crate::object::Read;
use crate::schema::Schemas;
use crate::validate::sequence::names::known;

/// Their objects configure something, or make only Secrets. Any other custom resource may make anything.
const PASSIVE_GROUPS: [&str; 19] = [
    "autoscaling.k8s.io",
    "bitnami.com",
    "cert-manager.io",
    "cilium.io",
    "cloud.google.com",
    "external-secrets.io",
    "externaldns.k8s.io",
    "generators.external-secrets.io",
    "image.toolkit.fluxcd.io",
    "monitoring.googleapis.com",
    "networking.gke.io",
    "networking.istio.io",
    "notification.toolkit.fluxcd.io",
    "route.openshift.io",
    "secrets-store.csi.x-k8s.io",
    "security.istio.io",
    "snapshot.storage.k8s.io",
    "source.toolkit.fluxcd.io",
    "traefik.io",
];
const PASSIVE_MONITORING_KINDS: [&str; 6] =
    ["AlertmanagerConfig", "PodMonitor", "Probe", "PrometheusRule", "ScrapeConfig", "ServiceMonitor"];

/// The starts of the annotations and labels that ask a controller to add keys.
const KEY_REQUESTS: [&str; 9] = [
    "cert-manager.io/",
    "config.openshift.io/inject-",
    "kubernetes.io/service-account.name",
    "reflector.v1.k8s.emberstack.com/reflects",
    "replicator.v1.mittwald.de/replicate-from",
    "sealedsecrets.bitnami.com/",
    "secret-generator.v1.mittwald.de/",
    "service.alpha.openshift.io/inject-",
    "service.beta.openshift.io/inject-",
];

/// The ports of the proxies that a label on the Namespace is enough to inject.
pub(super) const MESH_PORTS: [&str; 3] = ["http-envoy-prom", "linkerd-admin", "linkerd-proxy"];

/// What the objects of a build can do once they run.
#[derive(Clone, Copy, Default)]
pub(super) struct Makers {
    pub(super) anything: bool,
    pub(super) config_maps: bool,
    /// As a database does that marks its primary.
    pub(super) pod_labels: bool,
}

impl Makers {
    pub(super) const ANYTHING: Self = Self { anything: true, config_maps: true, pod_labels: true };

    pub(super) fn of(object: &Value, schemas: &Schemas) -> Self {
        match object.group_kind() {
            (RBAC, "Role" | "ClusterRole") => Self {
                anything: false,
                config_maps: allows(object, &["create"], "configmaps"),
                pod_labels: allows(object, &["patch", "update"], "pods"),
            },
            ("monitoring.coreos.com", kind) if PASSIVE_MONITORING_KINDS.contains(&kind) => Self::default(),
            ("gateway.networking.k8s.io", kind) if kind != "Gateway" => Self::default(),
            (_, kind) if schemas.root(object.api_version(), kind).is_some_and(|root| root.is_builtin) => {
                Self::default()
            }
            (group, _) if PASSIVE_GROUPS.contains(&group) => Self::default(),
            _ => Self::ANYTHING,
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.anything |= other.anything;
        self.config_maps |= other.config_maps;
        self.pod_labels |= other.pod_labels;
    }
}

fn allows(role: &Value, verbs: &[&str], resource: &str) -> bool {
    role.key("rules").items().iter().any(|rule| {
        let has =
            |list, wanted: &[&str]| rule.key(list).strings().any(|it| it == "*" || wanted.contains(&it));
        has("resources", &[resource]) && has("verbs", verbs) && has("apiGroups", &[""])
    })
}

/// Whether a controller adds keys to this ConfigMap or Secret.
pub(super) fn gets_keys(object: &Value) -> bool {
    let mut marks =
        ["metadata.annotations", "metadata.labels"].into_iter().flat_map(|it| object.at(it).entries());
    marks.any(|(mark, _)| KEY_REQUESTS.iter().any(|start| mark.starts_with(start)))
}

/// The Secret that an operator writes for this object. It may add keys to one that is in the input.
pub(super) fn secret_of_operator(object: &Value) -> Option<Named> {
    let name = match object.group_kind() {
        ("cert-manager.io", "Certificate") => object.at("spec.secretName"),
        ("external-secrets.io", "ExternalSecret") => object.at("spec.target.name"),
        ("bitnami.com", "SealedSecret") => &Value::Null,
        _ => return None,
    };
    let name = known(if name.is_null() { object.at("metadata.name") } else { name })?;
    Some(Named { target: Target::Secret, name: Some(name.into()), parts: None })
}

/// Whether a webhook is asked to add containers, and so ports, to the Pods of this template.
pub(super) fn gets_sidecars(metadata: &Value) -> bool {
    let mut marks = ["annotations", "labels"].into_iter().flat_map(|map| metadata.key(map).entries());
    marks.any(|(mark, value)| {
        (mark.contains("inject") || mark == "dapr.io/enabled")
            && !matches!(value.text(), "false" | "disabled")
    })
}

/// Whether a workload's controller puts this label on its Pods.
pub(super) fn is_label_of_controller(key: &str) -> bool {
    key.starts_with("batch.kubernetes.io/")
        || matches!(
            key,
            "apps.kubernetes.io/pod-index"
                | "controller-revision-hash"
                | "controller-uid"
                | "job-name"
                | "pod-template-generation"
                | "pod-template-hash"
                | "rollouts-pod-template-hash"
                | "statefulset.kubernetes.io/pod-name"
        )
}

/// What Kubernetes, a distribution or a mesh makes by itself.
pub(super) fn well_known(target: Target) -> &'static [&'static str] {
    match target {
        Target::ConfigMap => &[
            "istio-ca-root-cert",
            "kube-root-ca.crt",
            "linkerd-identity-trust-roots",
            "openshift-service-ca.crt",
        ],
        Target::Service => &["kubernetes"],
        Target::Role => &["extension-apiserver-authentication-reader"],
        Target::ClusterRole => &["admin", "cluster-admin", "edit", "system:auth-delegator", "view"],
        _ => &[],
    }
}

/// Whether whoever set the cluster up has put objects there.
pub(super) fn is_system_namespace(namespace: &str) -> bool {
    matches!(namespace, "kube-system" | "kube-public") || namespace.starts_with("openshift-")
}
