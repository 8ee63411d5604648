//! Services, and what routes traffic to them or keeps it away.

mod address;
mod endpoints;
mod ingress;
mod policy;
mod service;
mod service_ips;
mod service_ports;
pub(super) mod strict;

use super::Rules;
use crate::format::{DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, Format, PATH_SEGMENT};
use crate::server::Gate;
use crate::server::field::Field;

const GROUP: &str = "networking.k8s.io";

pub(super) const KINDS: &[Rules] = &[
    Rules { group: "", kind: "Service", name: DNS_LABEL, check: service::check },
    Rules { group: "", kind: "Endpoints", name: DNS_SUBDOMAIN, check: endpoints::check },
    Rules { group: "discovery.k8s.io", kind: "EndpointSlice", name: DNS_SUBDOMAIN, check: endpoints::slice },
    Rules { group: GROUP, kind: "Ingress", name: DNS_SUBDOMAIN, check: ingress::check },
    Rules { group: GROUP, kind: "IngressClass", name: DNS_SUBDOMAIN, check: ingress::class },
    Rules { group: GROUP, kind: "NetworkPolicy", name: DNS_SUBDOMAIN, check: policy::check },
    Rules { group: GROUP, kind: "ServiceCIDR", name: DNS_SUBDOMAIN, check: address::service_cidr },
    Rules { group: GROUP, kind: "IPAddress", name: PATH_SEGMENT, check: address::ip_address },
];

/// The form of a Service's name in the release that `field` is checked for.
pub(super) fn service_name(field: Field) -> Format {
    if field.enabled(Gate::RelaxedServiceNameValidation) { DNS_LABEL } else { DNS_1035_LABEL }
}
