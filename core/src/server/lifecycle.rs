//! API versions that Kubernetes has dropped, or is going to.

use super::field::Field;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::schema::{Resource, Schemas};
use crate::server::Gate;

/// The API version, the kinds concerned (all if empty), and the first minor version without them.
const REMOVED: &[(&str, &str, u32)] = &[
    (
        "admissionregistration.k8s.io/v1beta1",
        "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
        22,
    ),
    ("admissionregistration.k8s.io/v1alpha1", "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding", 38),
    ("admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding", 40),
    (
        "admissionregistration.k8s.io/v1beta1",
        "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
        34,
    ),
    ("apiextensions.k8s.io/v1beta1", "", 22),
    ("apiregistration.k8s.io/v1beta1", "", 22),
    ("apps/v1beta1", "", 16),
    ("apps/v1beta2", "", 16),
    ("authentication.k8s.io/v1beta1", "SelfSubjectReview", 33),
    ("authentication.k8s.io/v1beta1", "TokenReview", 22),
    ("authorization.k8s.io/v1beta1", "", 22),
    ("autoscaling/v2beta1", "", 25),
    ("autoscaling/v2beta2", "", 26),
    ("batch/v1beta1", "", 25),
    ("certificates.k8s.io/v1alpha1", "ClusterTrustBundle", 37),
    ("certificates.k8s.io/v1alpha1", "PodCertificateRequest", 35),
    ("certificates.k8s.io/v1beta1", "CertificateSigningRequest", 22),
    ("certificates.k8s.io/v1beta1", "ClusterTrustBundle PodCertificateRequest", 40),
    ("coordination.k8s.io/v1beta1", "Lease", 22),
    ("discovery.k8s.io/v1beta1", "", 25),
    ("events.k8s.io/v1beta1", "", 25),
    ("extensions/v1beta1", "Ingress", 22),
    ("extensions/v1beta1", "", 16),
    ("flowcontrol.apiserver.k8s.io/v1beta1", "", 26),
    ("flowcontrol.apiserver.k8s.io/v1beta2", "", 29),
    ("flowcontrol.apiserver.k8s.io/v1beta3", "", 32),
    ("networking.k8s.io/v1beta1", "Ingress IngressClass", 22),
    ("networking.k8s.io/v1beta1", "IPAddress ServiceCIDR", 37),
    ("node.k8s.io/v1beta1", "", 25),
    ("policy/v1beta1", "", 25),
    ("rbac.authorization.k8s.io/v1beta1", "", 22),
    ("resource.k8s.io/v1alpha3", "DeviceTaintRule", 39),
    ("resource.k8s.io/v1beta1", "", 38),
    ("resource.k8s.io/v1beta2", "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice", 39),
    ("resource.k8s.io/v1beta2", "DeviceTaintRule", 42),
    ("scheduling.k8s.io/v1alpha1", "Workload", 36),
    ("scheduling.k8s.io/v1alpha2", "", 37),
    ("scheduling.k8s.io/v1beta1", "PriorityClass", 22),
    ("storage.k8s.io/v1alpha1", "VolumeAttributesClass", 35),
    ("storage.k8s.io/v1beta1", "CSIDriver CSINode StorageClass VolumeAttachment", 22),
    ("storage.k8s.io/v1beta1", "CSIStorageCapacity", 27),
    ("storage.k8s.io/v1beta1", "VolumeAttributesClass", 37),
    ("storagemigration.k8s.io/v1alpha1", "", 35),
    ("storagemigration.k8s.io/v1beta1", "", 40),
];

/// For a kind with no schema. Gives whether it is one that was removed.
pub(super) fn report_removal(object: Field, schemas: &Schemas) -> bool {
    let (api_version, kind) = (object.at("apiVersion"), object.at("kind").text());
    let Some(minor) = removal(api_version.text(), kind).filter(|minor| schemas.minor_version() >= *minor)
    else {
        return false;
    };
    let message =
        format!("{} in {} was removed in Kubernetes 1.{minor}", quote(kind), quote(api_version.text()));
    let finding = api_version.fail(Code::RemovedApi, message);
    match successor(kind, schemas) {
        Some(successor) => finding.help(format!("use {}, whose fields may differ", quote(successor))),
        None if kind == "PodSecurityPolicy" => {
            finding.help("use Pod Security admission, through labels on the Namespace")
        }
        None => {}
    }
    true
}

/// For a built-in kind.
pub(super) fn report_deprecation(object: Field, resource: &Resource, schemas: &Schemas) {
    let Resource { api_version, kind, .. } = resource;
    let replacement = match kind.as_str() {
        "Endpoints" if object.enabled(Gate::EndpointsDeprecated) => {
            Some("`EndpointSlice` in `discovery.k8s.io/v1`".to_owned())
        }
        _ if is_stable(api_version) => None,
        _ => successor(kind, schemas).map(quote),
    };
    let Some(replacement) = replacement else { return };
    let fate = removal(api_version, kind).map(|minor| format!(", and removed in Kubernetes 1.{minor}"));
    let message =
        format!("{} in {} is deprecated{}", quote(kind), quote(api_version), fate.unwrap_or_default());
    object
        .at("apiVersion")
        .report(Diagnostic::warning(Code::DeprecatedApi, message))
        .help(format!("use {replacement}"));
}

fn removal(api_version: &str, kind: &str) -> Option<u32> {
    let is_among = |kinds: &str| kinds.is_empty() || kinds.split(' ').any(|name| name == kind);
    REMOVED.iter().find(|(version, kinds, _)| *version == api_version && is_among(kinds)).map(|row| row.2)
}

pub(crate) fn successor<'s>(kind: &str, schemas: &'s Schemas) -> Option<&'s str> {
    let versions = schemas.builtin_resources().filter(|known| known.kind == kind && known.served);
    // The core group's `v1` sorts last, and an Event's successor is not there.
    let stable = versions.map(|known| known.api_version.as_str()).filter(|version| is_stable(version));
    stable.max_by_key(|version| (version.contains('/'), *version))
}

fn is_stable(api_version: &str) -> bool {
    !api_version.contains("alpha") && !api_version.contains("beta")
}
