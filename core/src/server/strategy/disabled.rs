//! Fields that the server drops while their gate is off. As each kind's `dropDisabledFields`.

use std::collections::HashSet;

use serde_json::Value;

use crate::object::{Edit, Read};
use crate::schema::{Node, Shape};
use crate::server::{Gate, Gates};

/// The name of a struct, and that of one of its fields.
type Member = (&'static str, &'static str);

/// In a Pod, or a template of one.
pub(in crate::server) const GATED_POD_FIELDS: &[(Gate, Member)] = &[
    (Gate::MatchLabelKeysInPodAffinity, ("PodAffinityTerm", "matchLabelKeys")),
    (Gate::MatchLabelKeysInPodAffinity, ("PodAffinityTerm", "mismatchLabelKeys")),
    (Gate::RecursiveReadOnlyMounts, ("VolumeMount", "recursiveReadOnly")),
    (Gate::InPlacePodVerticalScaling, ("Container", "resizePolicy")),
    (Gate::SELinuxChangePolicy, ("PodSecurityContext", "seLinuxChangePolicy")),
    (Gate::SupplementalGroupsPolicy, ("PodSecurityContext", "supplementalGroupsPolicy")),
    (Gate::UserNamespacesSupport, ("PodSpec", "hostUsers")),
    (Gate::ProcMountType, ("SecurityContext", "procMount")),
    (Gate::DynamicResourceAllocation, ("PodSpec", "resourceClaims")),
    (Gate::PodLevelResources, ("PodSpec", "resources")),
    (Gate::DynamicResourceAllocation, ("ResourceRequirements", "claims")),
    (Gate::ContainerRestartRules, ("Container", "restartPolicyRules")),
    (Gate::EnvFiles, ("EnvVarSource", "fileKeyRef")),
    (Gate::ContainerStopSignals, ("Lifecycle", "stopSignal")),
    (Gate::HostnameOverride, ("PodSpec", "hostnameOverride")),
    (Gate::ClusterTrustBundleProjection, ("VolumeProjection", "clusterTrustBundle")),
    (Gate::PodCertificateRequest, ("VolumeProjection", "podCertificate")),
    (Gate::GenericWorkload, ("PodSpec", "workloadRef")),
    (Gate::GenericWorkload, ("PodSpec", "schedulingGroup")),
    (Gate::EvictionRequestAPI, ("PodSpec", "evictionResponders")),
    (Gate::EmptyDirVolumeMode, ("EmptyDirVolumeSource", "mode")),
    (Gate::GRPCContainerProbeTLS, ("GRPCAction", "mode")),
    (Gate::H2CContainerProbe, ("HTTPGetAction", "protocol")),
    (Gate::VolumeBindMountOptions, ("VolumeMount", "bindMountOptions")),
    (Gate::AtomicWriteVolumeUserFields, ("ConfigMapVolumeSource", "defaultUser")),
    (Gate::AtomicWriteVolumeUserFields, ("DownwardAPIVolumeSource", "defaultUser")),
    (Gate::AtomicWriteVolumeUserFields, ("ProjectedVolumeSource", "defaultUser")),
    (Gate::AtomicWriteVolumeUserFields, ("SecretVolumeSource", "defaultUser")),
    (Gate::AtomicWriteVolumeUserFields, ("ClusterTrustBundleProjection", "user")),
    (Gate::AtomicWriteVolumeUserFields, ("DownwardAPIVolumeFile", "user")),
    (Gate::AtomicWriteVolumeUserFields, ("KeyToPath", "user")),
    (Gate::AtomicWriteVolumeUserFields, ("PodCertificateProjection", "user")),
    (Gate::AtomicWriteVolumeUserFields, ("ServiceAccountTokenProjection", "user")),
];

const GATED_FIELDS: &[(Gate, Member)] = &[
    (Gate::CustomResourceFieldSelectors, ("CustomResourceDefinitionVersion", "selectableFields")),
    (Gate::PreferSameTrafficDistribution, ("EndpointHints", "forNodes")),
    (Gate::ServiceTrafficDistribution, ("ServiceSpec", "trafficDistribution")),
    (Gate::RecursiveReadOnlyMounts, ("NodeStatus", "runtimeHandlers")),
    (Gate::CSIServiceAccountTokenSecrets, ("CSIDriverSpec", "serviceAccountTokenInSecrets")),
    (Gate::MutableCSINodeAllocatableCount, ("CSIDriverSpec", "nodeAllocatableUpdatePeriodSeconds")),
    (Gate::DRAConsumableCapacity, ("DeviceSubRequest", "capacity")),
    (Gate::DRAConsumableCapacity, ("ExactDeviceRequest", "capacity")),
    (Gate::DRADerivedAttributes, ("DeviceSubRequest", "derivedAttributes")),
    (Gate::DRADerivedAttributes, ("ExactDeviceRequest", "derivedAttributes")),
    (Gate::DRADeviceCompatibilityGroups, ("DeviceCounterConsumption", "compatibilityGroups")),
    (Gate::DRAExtendedResource, ("DeviceClassSpec", "extendedResourceName")),
    (Gate::HPAConfigurableTolerance, ("HPAScalingRules", "tolerance")),
    (Gate::MaxUnavailableStatefulSet, ("RollingUpdateStatefulSetStrategy", "maxUnavailable")),
];

/// These stay in a template of their kind.
const GATED_IN_SPEC: &[(Gate, Member)] = &[
    (Gate::JobManagedBy, ("Job", "managedBy")),
    (Gate::JobSuccessPolicy, ("Job", "successPolicy")),
    (Gate::VolumeAttributesClass, ("PersistentVolumeClaim", "volumeAttributesClassName")),
    (Gate::VolumeAttributesClass, ("PersistentVolume", "volumeAttributesClassName")),
];

/// Their gates are off in every bundled release, or their feature is gone.
const ALWAYS_DROPPED: &[Member] = &[
    ("Endpoint", "deprecatedTopology"),
    ("LeaseSpec", "preferredHolder"),
    ("LeaseSpec", "strategy"),
    ("NodeSpec", "configSource"),
    ("NodeStatus", "config"),
];

/// A field that the old object uses stays.
pub(in crate::server) fn drop_fields(object: &mut Value, old: Option<&Value>, root: &Node, gates: Gates) {
    let off = |table: &'static [(Gate, Member)]| {
        table.iter().filter(move |row| !gates.enabled(row.0)).map(|row| row.1)
    };
    for (kind, name) in off(GATED_IN_SPEC) {
        if object.kind() == kind && old.is_none_or(|old| old["spec"][name].is_null()) {
            object.remove("spec", name);
        }
    }
    let mut dropped: HashSet<(&str, &str)> =
        off(GATED_POD_FIELDS).chain(off(GATED_FIELDS)).chain(ALWAYS_DROPPED.iter().copied()).collect();
    dropped.extend((!gates.enabled(Gate::ImageVolume)).then_some(("Volume", "image")));
    if let Some(old) = old {
        each_struct(&mut old.clone(), root, &mut |type_name, value| {
            dropped.retain(|(owner, name)| *owner != type_name || value.key(name).is_null());
        });
    }
    let drops_restart_policy = gates.enabled(Gate::ContainerRestartPolicyDropped)
        && dropped.contains(&("Container", "restartPolicyRules"));
    each_struct(object, root, &mut |type_name, value| {
        if type_name == "PodSpec" && dropped.contains(&("Volume", "image")) {
            drop_image_volumes(value);
        }
        if type_name == "PodSpec" && drops_restart_policy {
            value.items_mut("containers").for_each(|container| container.remove("", "restartPolicy"));
            let others = value.items_mut("initContainers").filter(|it| it["restartPolicy"] != "Always");
            others.for_each(|container| container.remove("", "restartPolicy"));
        }
        let lifecycle = value.key("lifecycle");
        if dropped.contains(&("Lifecycle", "stopSignal"))
            && lifecycle.entries().map(|it| it.0).eq(["stopSignal"])
        {
            value.remove("", "lifecycle");
        }
        // This one gets its default instead.
        let has_proc_mount = type_name == "SecurityContext" && !value.key("procMount").is_null();
        if let Value::Object(fields) = value {
            fields.retain(|name, _| !dropped.contains(&(type_name, name.as_str())));
        }
        if has_proc_mount {
            value.fill("procMount", "Default");
        }
    });
}

/// As `dropImageVolumes`, which takes their mounts too.
fn drop_image_volumes(spec: &mut Value) {
    let images = spec.key("volumes").items().iter().filter(|volume| !volume.key("image").is_null());
    let names: HashSet<_> = images.map(|volume| volume.key("name").text().to_owned()).collect();
    if names.is_empty() {
        return;
    }
    spec.retain("volumes", |volume| volume.key("image").is_null());
    for list in ["containers", "initContainers"] {
        for container in spec.items_mut(list) {
            container.retain("volumeMounts", |mount| !names.contains(mount.key("name").text()));
        }
    }
}

/// Visits the outer struct first.
pub(super) fn each_struct(value: &mut Value, node: &Node, visit: &mut impl FnMut(&str, &mut Value)) {
    // A CRD's schemas are large, and have nothing that the server changes.
    if let Some(type_name) = node.type_name().filter(|name| value.is_object() && *name != "JSONSchemaProps") {
        visit(type_name, value);
        for (name, inner) in value.as_object_mut().into_iter().flatten() {
            node.field(name).into_iter().for_each(|field| each_struct(inner, field, visit));
        }
    } else if node.shape == Shape::List {
        value.items_mut("").for_each(|item| each_struct(item, node.item_or_any(), visit));
    }
}
