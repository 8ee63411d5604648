# The defaults of built-in structs that their schemas do not state, from upstream's `SetDefaults_*` functions.
# Several structs may share a line.

# An absent field always gets these.
fixed:
  AzureDiskVolumeSource: {cachingMode: ReadWrite, fsType: ext4, kind: Shared, readOnly: false}
  ConfigMapVolumeSource DownwardAPIVolumeSource ProjectedVolumeSource SecretVolumeSource: {defaultMode: 420}
  Container EphemeralContainer: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
  CronJobSpec: {concurrencyPolicy: Allow, failedJobsHistoryLimit: 1, successfulJobsHistoryLimit: 3, suspend: false}
  CSIDriverSpec: {attachRequired: true, volumeLifecycleModes: [Persistent]}
  CustomResourceDefinitionSpec: {conversion: {strategy: None}}
  DaemonSetSpec DeploymentSpec StatefulSetSpec: {revisionHistoryLimit: 10}
  DeploymentSpec: {progressDeadlineSeconds: 600}
  DeploymentSpec ReplicaSetSpec ReplicationControllerSpec StatefulSetSpec: {replicas: 1}
  DeviceSubRequest ExactDeviceRequest: {allocationMode: ExactCount}
  HorizontalPodAutoscalerSpec: {minReplicas: 1}
  HostPathVolumeSource: {type: ""}
  HTTPGetAction: {path: /, scheme: HTTP}
  ISCSIPersistentVolumeSource ISCSIVolumeSource: {iscsiInterface: default}
  MutatingWebhook: {reinvocationPolicy: Never}
  MutatingWebhook ValidatingWebhook:
    {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10}
  NetworkPolicyPort: {protocol: TCP}
  ObjectFieldSelector: {apiVersion: v1}
  PersistentVolumeClaim: {status: {phase: Pending}}
  PersistentVolumeClaimSpec PersistentVolumeSpec: {volumeMode: Filesystem}
  PersistentVolumeClaimStatus: {phase: Pending}
  PersistentVolumeSpec: {persistentVolumeReclaimPolicy: Retain}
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
  PodSpec:
    enableServiceLinks: true
    preemptionPolicy: PreemptLowerPriority
    priority: null
    serviceAccount: null
    serviceAccountName: null
  Subject: {apiGroup: null}
  Volume: {emptyDir: {}}
