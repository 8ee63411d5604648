//! What the server puts into absent fields of built-in kinds, beyond the defaults that their schemas state.
//!
//! Updates need this to tell a default that is spelt out from a change, and the in-memory cluster to fill it in.

use serde_json::Value;

pub(crate) enum Default {
    Is(Value),
    /// It depends on other fields or on the cluster, so no change can be proved.
    Varies,
}

pub(crate) fn of(type_name: &str, field: &str) -> Option<Default> {
    let json = match (type_name, field) {
        ("AzureDiskVolumeSource", "cachingMode") => r#""ReadWrite""#,
        ("AzureDiskVolumeSource", "fsType") => r#""ext4""#,
        ("AzureDiskVolumeSource", "kind") => r#""Shared""#,
        ("AzureDiskVolumeSource", "readOnly") => "false",
        ("ConfigMapVolumeSource" | "DownwardAPIVolumeSource" | "ProjectedVolumeSource", "defaultMode")
        | ("SecretVolumeSource", "defaultMode") => "420",
        ("Container" | "EphemeralContainer", "imagePullPolicy" | "resizePolicy")
        | ("ContainerPort", "hostPort")
        | ("ImageVolumeSource", "pullPolicy")
        | ("JobSpec", "backoffLimit" | "podReplacementPolicy")
        | ("PersistentVolumeClaimSpec", "storageClassName")
        | ("PodSpec", "priority" | "serviceAccount" | "serviceAccountName")
        | ("Subject", "apiGroup") => return Some(Default::Varies),
        ("Container" | "EphemeralContainer", "terminationMessagePath") => r#""/dev/termination-log""#,
        ("Container" | "EphemeralContainer", "terminationMessagePolicy") => r#""File""#,
        ("CSIDriverSpec", "attachRequired") | ("PodSpec", "enableServiceLinks") => "true",
        ("CSIDriverSpec", "volumeLifecycleModes") => r#"["Persistent"]"#,
        ("CustomResourceDefinitionNames", "listKind" | "singular") => return Some(Default::Varies),
        ("DeviceSubRequest" | "ExactDeviceRequest", "allocationMode") => r#""ExactCount""#,
        ("DeviceSubRequest" | "ExactDeviceRequest", "count") => "1",
        ("HostPathVolumeSource", "type") => r#""""#,
        ("HTTPGetAction", "path") => r#""/""#,
        ("HTTPGetAction", "scheme") => r#""HTTP""#,
        ("ISCSIPersistentVolumeSource" | "ISCSIVolumeSource", "iscsiInterface") => r#""default""#,
        ("JobSpec", "completionMode") => r#""NonIndexed""#,
        ("ObjectFieldSelector", "apiVersion") => r#""v1""#,
        ("PersistentVolumeClaimSpec" | "PersistentVolumeSpec", "volumeMode") => r#""Filesystem""#,
        ("PersistentVolumeClaim", "status") => r#"{"phase": "Pending"}"#,
        ("PersistentVolumeClaimStatus", "phase") => r#""Pending""#,
        ("PodFailurePolicyOnPodConditionsPattern", "status") => r#""True""#,
        ("PodSpec", "dnsPolicy") => r#""ClusterFirst""#,
        ("PodSpec" | "PriorityClass", "preemptionPolicy") => r#""PreemptLowerPriority""#,
        ("PodSpec", "restartPolicy") => r#""Always""#,
        ("PodSpec", "schedulerName") => r#""default-scheduler""#,
        ("PodSpec", "securityContext") => "{}",
        ("PodSpec", "terminationGracePeriodSeconds") => "30",
        ("Probe", "failureThreshold") => "3",
        ("Probe", "periodSeconds") => "10",
        ("Probe", "successThreshold" | "timeoutSeconds") => "1",
        ("RBDPersistentVolumeSource" | "RBDVolumeSource", "keyring") => r#""/etc/ceph/keyring""#,
        ("RBDPersistentVolumeSource" | "RBDVolumeSource", "pool") => r#""rbd""#,
        ("RBDPersistentVolumeSource" | "RBDVolumeSource", "user") => r#""admin""#,
        ("ResourceFieldSelector", "divisor") => r#""0""#,
        ("RoleRef", "apiGroup") => r#""rbac.authorization.k8s.io""#,
        ("ScaleIOPersistentVolumeSource" | "ScaleIOVolumeSource", "fsType") => r#""xfs""#,
        ("ScaleIOPersistentVolumeSource" | "ScaleIOVolumeSource", "storageMode") => r#""ThinProvisioned""#,
        ("Secret", "type") => r#""Opaque""#,
        ("ServiceAccountTokenProjection", "expirationSeconds") => "3600",
        ("StatefulSetSpec", "podManagementPolicy") => r#""OrderedReady""#,
        ("StorageClass", "reclaimPolicy") => r#""Delete""#,
        ("StorageClass", "volumeBindingMode") => r#""Immediate""#,
        ("Volume", "emptyDir") => "{}",
        _ => return None,
    };
    serde_json::from_str(json).ok().map(Default::Is)
}
