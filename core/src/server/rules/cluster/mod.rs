//! The kinds with which a cluster is set up and shared out.

pub(super) mod certificate;
mod device;
mod flow_schema;
mod limit_range;
mod namespace;
mod node;
mod priority_level;
mod quota;
mod resource_name;
mod scheduling;

use super::Rules;
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN, PATH_SEGMENT};
use crate::server::field::Field;

const FLOW_CONTROL: &str = "flowcontrol.apiserver.k8s.io";
const DEVICES: &str = "resource.k8s.io";

pub(super) const KINDS: &[Rules] = &[
    Rules { name: DNS_LABEL, ..kind("", "Namespace", namespace::check) },
    kind("", "ResourceQuota", quota::check),
    kind("", "LimitRange", limit_range::check),
    kind("", "Node", node::check),
    kind("scheduling.k8s.io", "PriorityClass", scheduling::priority_class),
    kind("node.k8s.io", "RuntimeClass", scheduling::runtime_class),
    kind("coordination.k8s.io", "Lease", lease),
    Rules {
        name: PATH_SEGMENT,
        ..kind("certificates.k8s.io", "CertificateSigningRequest", certificate::check)
    },
    kind(FLOW_CONTROL, "FlowSchema", flow_schema::check),
    kind(FLOW_CONTROL, "PriorityLevelConfiguration", priority_level::check),
    kind(DEVICES, "DeviceClass", device::class),
    kind(DEVICES, "ResourceClaim", device::claim),
    kind(DEVICES, "ResourceClaimTemplate", device::claim_template),
];

const fn kind(group: &'static str, kind: &'static str, check: fn(Field)) -> Rules {
    Rules { group, kind, name: DNS_SUBDOMAIN, check }
}

/// As `ValidateLeaseSpec`.
fn lease(lease: Field) {
    lease.at("spec.leaseDurationSeconds").at_least(1);
    lease.at("spec.leaseTransitions").at_least(0);
}
