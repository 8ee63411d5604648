# Objects that the API server stores differently from how they are written.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.drift.example.com, namespace: ignored, creationTimestamp: null}
spec:
  group: drift.example.com
  scope: Namespaced
  preserveUnknownFields: false
  names: {kind: Oven, plural: ovens, shortNames: []}
  versions:
  - name: v1
    served: true
    storage: true
    deprecated: false
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: []
        properties:
          status: {type: object, properties: {done: {type: boolean}}}
          spec:
            type: object
            description: ""
            properties:
              heat: {type: number, minimum: 0, maximum: 300.0, exclusiveMinimum: false, default: 180}
              lit: {type: boolean, default: false, nullable: false}
              note: {type: string, nullable: true, minLength: 0, enum: ["", hot, null]}
              sizes: {type: object, additionalProperties: {type: string, nullable: false, format: ""}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true, default: {}}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string, default: plain}}
              steps: {type: array, items: {type: string, default: rest}}
              inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              racks:
                type: array
                uniqueItems: false
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [level, side]
                items:
                  type: object
                  required: [level]
                  nullable: false
                  x-kubernetes-int-or-string: false
                  properties: {level: {type: integer}, side: {type: string, default: left}, load: {type: string}}
status: {acceptedNames: {kind: "", plural: ""}, conditions: [], storedVersions: []}
---
apiVersion: drift.example.com/v1
kind: Oven
metadata: {name: oven, labels: {}, annotations: {empty: ""}, finalizers: [], generateName: ""}
spec:
  heat: 200.0
  lit: null
  note: ""
  sizes: {small: null, big: ""}
  free: {zero: 0, none: null, list: [null, {}], map: {}}
  tags: []
  steps: [null, bake]
  inner: {apiVersion: v1, kind: Thing, metadata: {name: x, labels: {}, namespace: "", creationTimestamp: null}}
  racks: [{level: 1, load: 2000m}, {level: 1, side: right}]
status: {done: true}
---
apiVersion: v1
kind: Namespace
metadata: {name: finalized, labels: {kubernetes.io/metadata.name: copied}}
spec: {finalizers: [example.com/first]}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: sandbox
overhead: {podFixed: {cpu: 0.0001}}
scheduling: {nodeSelector: {sandbox: "yes"}, tolerations: [{key: sandbox, operator: Exists}]}
---
apiVersion: v1
kind: Pod
metadata: {name: sandboxed}
spec:
  runtimeClassName: sandbox
  tolerations: [{key: own, operator: Exists}]
  containers: [{name: app, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: everything, labels: {app: a, track: "", none: null}}
spec:
  hostNetwork: true
  hostPID: false
  serviceAccount: old
  serviceAccountName: new
  terminationGracePeriodSeconds: -5
  imagePullSecrets: [{name: one}, {name: one}, {}]
  hostAliases: [{ip: 10.0.0.1, hostnames: [a]}, {ip: 10.0.0.1, hostnames: [b]}]
  tolerations:
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
  - {key: spot, operator: "", value: "", effect: ""}
  affinity:
    nodeAffinity: {}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: zone
        namespaceSelector: {}
        matchLabelKeys: [app]
        labelSelector: {matchExpressions: [{key: tier, operator: Exists, values: []}]}
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        podAffinityTerm: {topologyKey: zone, mismatchLabelKeys: [app], labelSelector: {matchExpressions: []}}
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
    matchLabelKeys: [app]
    labelSelector: {matchExpressions: [{key: tier, operator: Exists}]}
  initContainers: [{name: first, image: "init:1"}, {name: second, image: init}]
  containers:
  - name: app
    image: app
    args: ["", null, "--x"]
    env:
    - {name: MODE, value: one}
    - {name: MODE, value: two}
    - {name: BLANK, value: ""}
    - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 0}}}
    ports: [{containerPort: 53, hostPort: 0}, {containerPort: 53, protocol: UDP}]
    resources: {limits: {cpu: 1.0001, memory: 0.1Gi, ephemeral-storage: 1e9}, requests: {cpu: 100u, memory: 0}}
    readinessProbe: {httpGet: {port: 53}, initialDelaySeconds: 0}
    livenessProbe: {grpc: {port: 53}}
    lifecycle: {preStop: {httpGet: {port: http}}}
    securityContext: {runAsUser: 0, capabilities: {add: []}}
    volumeMounts: [{name: scratch, mountPath: /tmp, readOnly: false, subPath: ""}]
  volumes:
  - {name: scratch, emptyDir: {medium: "", sizeLimit: 1024Mi}}
  - {name: bare}
  - {name: host, hostPath: {path: /var, type: ""}}
  - {name: secret, secret: {secretName: s, defaultMode: 0, optional: false, items: []}}
  - {name: rbd, rbd: {monitors: [m], image: i}}
  - {name: iscsi, iscsi: {targetPortal: "p:1", iqn: "iqn.2001-04.com.example:a", lun: 0}}
  - {name: azure, azureDisk: {diskName: d, diskURI: "https://d.example/d.vhd"}}
  - {name: scaleio, scaleIO: {gateway: g, system: s, volumeName: v, secretRef: {name: s}}}
  - {name: token, projected: {sources: [{serviceAccountToken: {path: t}}]}}
  - name: claim
    ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1.5Gi}}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: untolerant}
spec: {tolerations: [], containers: [{name: app, image: app}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {deployment.kubernetes.io/revision: "7"}, generation: 9}
spec:
  replicas: 0
  paused: false
  strategy: {}
  selector: {matchLabels: {app: web}, matchExpressions: []}
  template:
    metadata: {labels: {app: web}, annotations: {}, creationTimestamp: null}
    spec: {serviceAccount: web, containers: [{name: app, image: app, resources: {}, ports: [{containerPort: 80}]}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: ""
  selector: {matchLabels: {app: db}}
  template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}}
  volumeClaimTemplates:
  - metadata: {name: data}
    apiVersion: apps/v1
    spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1000M}}}
    status: {phase: ""}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  updateStrategy: {rollingUpdate: {maxSurge: 0}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: agent, image: agent}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old, labels: {}}
spec:
  selector: {}
  template: {metadata: {labels: {app: old}}, spec: {containers: [{name: old, image: old}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec:
  backoffLimit: 0
  selector: {matchLabels: {}}
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template: {metadata: {labels: {app: once}}, spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "@daily"
  jobTemplate: {metadata: {}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: job, image: job}]}}}}
---
apiVersion: v1
kind: Service
metadata: {name: balanced}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 10}}
  ports: [{name: tcp, port: 53, targetPort: ""}, {name: udp, port: 53, protocol: UDP}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, ipFamilies: [IPv4], sessionAffinity: ClientIP, selector: {}}
---
apiVersion: v1
kind: Service
metadata: {name: node-port}
spec: {type: NodePort, ipFamilyPolicy: PreferDualStack, selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: outside}
spec: {type: ExternalName, externalName: db.example.com., internalTrafficPolicy: Cluster, clusterIP: ""}
---
apiVersion: v1
kind: Endpoints
metadata: {name: unsorted}
subsets:
- addresses: [{ip: 10.0.0.9}, {ip: 10.0.0.1}, {ip: 10.0.0.5}]
  ports: [{name: z, port: 90}, {name: a, port: 80}]
- addresses: [{ip: 10.0.0.2}, {ip: 10.0.0.9}]
  ports: [{name: z, port: 90}, {name: a, port: 80}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: slice}
addressType: IPv4
ports: [{port: 80}]
endpoints: [{addresses: [10.0.0.9, 10.0.0.1], conditions: {ready: false}, deprecatedTopology: {rack: one}}]
---
apiVersion: v1
kind: Secret
metadata: {name: spellings}
immutable: false
data: {wrapped: "aGVsbG8g\nd29ybGQ=\n", loose: aGl=, empty: "", none: null, both: b2xk, numbers: [104, 105]}
stringData: {both: new, blank: "", nothing: null}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: blanks, ownerReferences: []}
data: {empty: "", none: null}
binaryData: {void: "", wrapped: "AAEC\r\nAw=="}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: robot}
automountServiceAccountToken: false
secrets: [{name: token, namespace: elsewhere, kind: Secret, apiVersion: v1}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, finalizers: [example.com/keep]}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 0.5Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: other, apiGroup: ""}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk, namespace: ignored}
spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1024Mi}, storageClassName: "", hostPath: {path: /d}}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
spec:
  unschedulable: false
  taints: [{key: gpu, effect: NoExecute, timeAdded: "2024-03-01T01:30:00.75+02:00"}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: finalized}
spec: {limits: [{type: Container, max: {cpu: 2.00001}, default: {}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: quota, namespace: finalized}
spec: {hard: {pods: 0, services: 1000, cpu: "0.0005"}, scopes: []}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: lease}
spec: {holderIdentity: "", leaseTransitions: 0, renewTime: "2024-03-01T01:30:00.123456-05:00"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: aggregated}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}]}
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: binding}
roleRef: {kind: ClusterRole, name: view}
subjects: [{kind: User, name: ann}, {kind: ServiceAccount, name: robot, apiGroup: ""}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: open}
spec: {podSelector: {}, ingress: [{}, {from: [{podSelector: {}}], ports: [{port: 80}]}], egress: []}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: two}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
  behavior: {scaleDown: {stabilizationWindowSeconds: 0}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: one}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: budget}
spec: {maxUnavailable: 0, selector: {}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: lowest}
value: 0
globalDefault: false
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {attachRequired: false}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: slow}
provisioner: disk.example.com
parameters: {}
allowVolumeExpansion: false
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: hook}
webhooks:
- name: hook.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {caBundle: "", service: {name: hook, namespace: default}}
  rules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: queued}
spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: unused}
spec: {priorityLevelConfiguration: {name: queued}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpu}
spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu}}]}}
