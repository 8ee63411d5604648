//! What differs between Kubernetes releases. A rule asks for a gate by name, and only this table has the numbers.

use crate::cel::Library;
use crate::schema::Schemas;

/// Off by default in every bundled release.
const OFF: u32 = u32::MAX;

macro_rules! gates {
    ($($(#[$attribute:meta])* $name:ident = $minor:expr,)*) => {
        /// A feature gate, or a change that came without one.
        #[derive(Clone, Copy)]
        pub(crate) enum Gate {
            $($(#[$attribute])* $name,)*
        }

        impl Gate {
            /// The 34 of 1.34, if that is the first release in which it is on by default.
            const fn first_minor(self) -> u32 {
                match self {
                    $(Self::$name => $minor,)*
                }
            }
        }
    };
}

gates! {
    // Upstream's gates, as in its `pkg/features/kube_features.go`.
    AtomicWriteVolumeUserFields = OFF,
    ClusterTrustBundleProjection = 37,
    ContainerRestartRules = 35,
    ContainerStopSignals = OFF,
    CSIServiceAccountTokenSecrets = 35,
    CustomResourceFieldSelectors = 31,
    DRAConsumableCapacity = 36,
    DRADerivedAttributes = OFF,
    DRADeviceCompatibilityGroups = OFF,
    DRAExtendedResource = 36,
    DynamicResourceAllocation = 34,
    EmptyDirVolumeMode = OFF,
    EnvFiles = 35,
    EvictionRequestAPI = OFF,
    GenericWorkload = OFF,
    GRPCContainerProbeTLS = OFF,
    H2CContainerProbe = OFF,
    HostnameOverride = 35,
    HPAConfigurableTolerance = 35,
    HPAGeneration = 37,
    HPAScaleToZero = 37,
    ImageVolume = 35,
    InPlacePodVerticalScaling = 33,
    JobManagedBy = 32,
    JobSuccessPolicy = 31,
    MatchLabelKeysInPodAffinity = 31,
    MatchLabelKeysInPodTopologySpreadSelectorMerge = 34,
    MaxUnavailableStatefulSet = 37,
    MutableCSINodeAllocatableCount = 35,
    MutablePodResourcesForSuspendedJobs = 36,
    MutableSchedulingDirectivesForSuspendedJobs = 36,
    PodCertificateRequest = 37,
    PodLevelResources = 34,
    PodLifecycleSleepActionAllowZero = 33,
    PreferSameTrafficDistribution = 34,
    ProcMountType = 33,
    RecoverVolumeExpansionFailure = 32,
    RecursiveReadOnlyMounts = 31,
    RelaxedDNSSearchValidation = 33,
    RelaxedEnvironmentVariableValidation = 32,
    RelaxedServiceNameValidation = 36,
    RestartAllContainersOnContainerExits = 36,
    SELinuxChangePolicy = 33,
    SELinuxMount = 37,
    ServiceTrafficDistribution = 31,
    StrictIPCIDRValidation = 36,
    SupplementalGroupsPolicy = 33,
    UserNamespacesSupport = 33,
    VolumeAttributesClass = 34,
    VolumeBindMountOptions = OFF,

    // Changes that had no gate. The names are ours.
    /// A Pod's AppArmor fields are no longer copied to annotations.
    AppArmorFieldsNotCopied = 34,
    AutoscalerApiVersionChecked = 34,
    CanonicalEndpointSliceIpv6 = 33,
    /// A container's `restartPolicy` is dropped where it used to be refused.
    ContainerRestartPolicyDropped = 34,
    ControllerRevisionDataIsObject = 31,
    ConversionCaBundleChecked = 31,
    /// `volumeAttributesClassName` is dropped from a PersistentVolume while its gate is off.
    DisabledAttributesClassDropped = 31,
    EndpointsDeprecated = 33,
    /// Only a sidecar among the init containers can be restarted for a resize.
    InitContainerResizeRestartRefused = 36,
    /// In a CronJob's template, the `status` of an `onPodConditions` entry gets its default.
    JobTemplateConditionDefault = 34,
    /// `additionalProperties: false` may stand inside `allOf`, `anyOf`, `oneOf` and `not`.
    NestedAdditionalPropertiesFalse = 31,
    NodeAffinityValuesChecked = 33,
    PodGeneration = 33,
    QuotaScopeVolumeAttributesClass = 33,
    StatefulSetHistoryLimitMutable = 33,
    StatefulSetServiceNameChecked = 33,
    StatefulSetTemplatesChecked = 34,
    /// An image volume needs a `reference` in a template too.
    TemplateImageReferenceRequired = 37,
    /// An update of a DaemonSet, a ReplicaSet or a Service holds its names only to the loosest form.
    UpdateSkipsNameFormat = 34,
    /// Go's `url.Parse` wants an IPv6 address between brackets.
    UrlBracketsChecked = 34,
    UserNamespacesRefuseVolumeDevices = 34,
    /// The metadata of a template is no longer written with `creationTimestamp: null`.
    ZeroCreationTimeOmitted = 34,

    // Warnings that not every release has.
    /// Of a Service's addresses, older releases warn too.
    AddressFormWarned = 33,
    CrdFormatWarned = 34,
    /// Before, only the format of a string was looked at.
    CrdFormatOfAnyTypeWarned = 36,
    /// `k8s-short-name` and `k8s-long-name` are no longer warned of.
    CrdNameFormatsKnown = 35,
    CrdSetOfCompoundsWarned = 37,
    ExternalIpsDeprecated = 36,
    HeadlessServiceFieldsWarned = 34,
    MountableSecretsDeprecated = 32,
    MountOptionsAnnotationWarned = 31,
    NegativeHistoryLimitWarned = 33,
    /// `node-role.kubernetes.io/master` and two more.
    MoreNodeLabelsDeprecated = 31,
    NodeAffinityValuesWarned = 33,
    OverlappingFilesWarned = 32,
    EmptyProjectionWarned = 32,
    PortNamesWarned = 33,
    PreferCloseDeprecated = 35,
    TokensInVolumeContextWarned = 35,
    /// Before, a template was spared if the pod had any profile.
    TemplateAppArmorCompared = 34,
}

/// The gates of one release, as a server has them by default.
#[derive(Clone, Copy)]
pub(crate) struct Gates {
    minor: u32,
}

impl Gates {
    pub(crate) fn of(schemas: &Schemas) -> Self {
        Self { minor: schemas.minor_version() }
    }

    /// CEL has its own table of what each release brought.
    pub(crate) fn cel_library(self) -> Library {
        Library::of_release(self.minor)
    }

    pub(crate) fn enabled(self, gate: Gate) -> bool {
        self.minor >= gate.first_minor()
    }
}
