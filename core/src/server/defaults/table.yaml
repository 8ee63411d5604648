# The defaults of built-in structs that their schemas do not state, from upstream's `SetDefaults_*` functions.
# Several structs may share a line.

# An absent field always gets these.
fixed:
  AzureDiskVolumeSource: {cachingMode: ReadWrite, fsType: ext4, kind: Shared, readOnly: false}
  ConfigMapVolumeSource DownwardAPIVolumeSource ProjectedVolumeSource SecretVolumeSource: {defaultMode: 420}
  Container EphemeralContainer: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
  CronJobSpec: {concurrencyPolicy: Allow, failedJobsHistoryLimit: 1, successfulJobsHistoryLimit: 3, suspend: false}
  CSIDriverSpec:
    attachRequired: true
    fsGroupPolicy: ReadWriteOnceWithFSType
    podInfoOnMount: false
    requiresRepublish: false
    seLinuxMount: false
    storageCapacity: false
    volumeLifecycleModes: [Persistent]
  CustomResourceDefinitionSpec: {conversion: {strategy: None}}
  DaemonSetSpec DeploymentSpec StatefulSetSpec: {revisionHistoryLimit: 10}
  DeploymentSpec: {progressDeadlineSeconds: 600}
  DeploymentSpec ReplicaSetSpec ReplicationControllerSpec StatefulSetSpec: {replicas: 1}
  DeviceSubRequest ExactDeviceRequest: {allocationMode: ExactCount}
  EndpointPort: {name: "", protocol: TCP}
  ExemptPriorityLevelConfiguration: {lendablePercent: 0, nominalConcurrencyShares: 0}
  FlowSchemaSpec: {matchingPrecedence: 1000}
  GRPCAction: {service: ""}
  HorizontalPodAutoscalerSpec: {minReplicas: 1, targetCPUUtilizationPercentage: 80}
  HostPathVolumeSource: {type: ""}
  HTTPGetAction: {path: /, scheme: HTTP}
  IngressClassParametersReference: {scope: Cluster}
  ISCSIPersistentVolumeSource ISCSIVolumeSource: {iscsiInterface: default}
  LimitedPriorityLevelConfiguration: {lendablePercent: 0, nominalConcurrencyShares: 30}
  MatchResources: {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}
  MutatingAdmissionPolicySpec ValidatingAdmissionPolicySpec: {failurePolicy: Fail}
  MutatingWebhook: {reinvocationPolicy: Never}
  MutatingWebhook ValidatingWebhook:
    {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10}
  NamedRuleWithOperations RuleWithOperations: {scope: "*"}
  NetworkPolicyPort: {protocol: TCP}
  ObjectFieldSelector: {apiVersion: v1}
  PersistentVolumeClaim: {status: {phase: Pending}}
  PersistentVolumeClaimSpec: {volumeMode: Filesystem}
  PersistentVolumeClaimStatus: {phase: Pending}
  PodFailurePolicyOnPodConditionsPattern: {status: "True"}
  PodSpec:
    dnsPolicy: ClusterFirst
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
  PriorityClass: {preemptionPolicy: PreemptLowerPriority}
  Probe: {failureThreshold: 3, periodSeconds: 10, successThreshold: 1, timeoutSeconds: 1}
  QueuingConfiguration: {handSize: 8, queueLengthLimit: 50, queues: 64}
  RBDPersistentVolumeSource RBDVolumeSource: {keyring: /etc/ceph/keyring, pool: rbd, user: admin}
  ResourceFieldSelector: {divisor: "0"}
  RoleRef: {apiGroup: rbac.authorization.k8s.io}
  ScaleIOPersistentVolumeSource ScaleIOVolumeSource: {fsType: xfs, storageMode: ThinProvisioned}
  Secret: {type: Opaque}
  ServiceAccountTokenProjection: {expirationSeconds: 3600}
  ServiceReference: {port: 443}
  ServiceSpec: {sessionAffinity: None, type: ClusterIP}
  StatefulSetPersistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
  StatefulSetSpec: {persistentVolumeClaimRetentionPolicy: {}, podManagementPolicy: OrderedReady}
  StorageClass: {reclaimPolicy: Delete, volumeBindingMode: Immediate}

# Code or admission decides whether these are filled in. A null stands for a value that varies too.
computed:
  Container EphemeralContainer: {imagePullPolicy: null, resizePolicy: null}
  ContainerPort: {hostPort: null}
  CustomResourceDefinitionNames: {listKind: null, singular: null}
  DeviceSubRequest ExactDeviceRequest: {count: 1}
  ImageVolumeSource: {pullPolicy: null}
  JobSpec: {backoffLimit: null, completionMode: NonIndexed, podReplacementPolicy: null}
  PersistentVolumeClaimSpec: {storageClassName: null}
  PersistentVolumeSpec: {persistentVolumeReclaimPolicy: Retain, volumeMode: Filesystem}
  PodSpec:
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: null
    serviceAccount: null
    serviceAccountName: null
  Subject: {apiGroup: null}
  Volume: {emptyDir: {}}

# Go writes these even when they are absent.
written:
  AzureFilePersistentVolumeSource: {secretNamespace: null}
  ClusterRole Role: {rules: null}
  CSINodeDriver: {topologyKeys: null}
  CSINodeSpec: {drivers: null}
  CustomResourceDefinitionStatus: {conditions: null, storedVersions: null}
  DeviceClaim: {requests: null}
  EndpointSlice: {endpoints: null, ports: null}
  Event:
    {deprecatedFirstTimestamp: null, deprecatedLastTimestamp: null, eventTime: null, firstTimestamp: null, lastTimestamp: null}
  HorizontalPodAutoscalerStatus: {currentMetrics: null}
  LimitRangeSpec: {limits: null}
  NodeSelector: {nodeSelectorTerms: null}
  PodCondition: {lastProbeTime: null}
  PodFailurePolicy: {rules: null}
  ProjectedVolumeSource: {sources: null}
  ResourcePolicyRule: {namespaces: null}
  ResourceSliceSpec: {devices: null}
  TypedLocalObjectReference TypedObjectReference: {apiGroup: null}
