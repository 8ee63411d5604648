//! A PodSpec, field by field. As `ValidatePodSpec`.

use super::scope::{Scope, given};
use super::{
    affinity, claims, container, dns, os, resources, security, spread, tolerations, totals, volumes,
};
use crate::format::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::metadata;

pub(super) fn check(scope: &Scope) {
    container::all(scope);
    given(scope.spec).for_each(|(name, field)| spec_field(name, field, scope));
}

fn spec_field(name: &str, field: Field, scope: &Scope) {
    match name {
        "activeDeadlineSeconds" => _ = field.within(1..=i32::MAX.into()),
        "affinity" => affinity::check(field, scope),
        "dnsConfig" => dns::config(field),
        "dnsPolicy" => dns::policy(field, scope.spec.at("dnsConfig")),
        "hostAliases" => dns::host_aliases(field),
        // A StatefulSet sets these itself.
        "hostname" | "subdomain" if field.root().at("kind").text() == "StatefulSet" => {}
        "hostname" | "subdomain" => _ = field.filled().format(DNS_LABEL),
        "hostnameOverride" if field.enabled(Gate::HostnameOverride) => {
            dns::hostname_override(field, scope.spec)
        }
        "hostUsers" if scope.has_own_users() => security::own_users(scope),
        "nodeName" | "priorityClassName" | "serviceAccountName" => _ = field.filled().format(DNS_SUBDOMAIN),
        "nodeSelector" => metadata::labels(field),
        "os" => os::check(field, scope),
        "overhead" => resources::container_resource_list(field),
        "preemptionPolicy" => _ = field.one_of(&["Never", "PreemptLowerPriority"]),
        "readinessGates" => gates(field, "conditionType"),
        "resourceClaims" if field.enabled(Gate::DynamicResourceAllocation) => claims::of_pod(field),
        "resources" if field.enabled(Gate::PodLevelResources) => totals::check(field, scope),
        "restartPolicy" => _ = field.filled().one_of(&["Always", "OnFailure", "Never"]),
        "runtimeClassName" => _ = field.format(DNS_SUBDOMAIN),
        "schedulingGates" => {
            gates(field, "name");
            field.unique_by("name");
        }
        "securityContext" => security::of_pod(field, scope),
        // The older name of the field counts only when the newer is empty.
        "serviceAccount" if scope.spec.at("serviceAccountName").is_zero() => {
            field.filled().format(DNS_SUBDOMAIN);
        }
        "shareProcessNamespace" if field.is_true() && scope.spec.at("hostPID").is_true() => {
            field.forbidden("together with `hostPID`");
        }
        "tolerations" => tolerations(field),
        "topologySpreadConstraints" => spread::check(field, scope),
        "volumes" => volumes::check(field, scope),
        _ => {}
    }
}

fn gates(gates: Field, name: &'static str) {
    for gate in gates.items() {
        gate.at(name).required().format(QUALIFIED_NAME);
    }
}
