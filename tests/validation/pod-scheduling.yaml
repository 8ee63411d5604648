apiVersion: v1
kind: Pod
metadata: {name: gated}
spec:
  containers: [{name: web, image: web}]
  schedulingGates: [{name: example.com/quota}, {name: approval}]
  nodeSelector: {disk: ssd}
  tolerations:
    - {key: dedicated, value: web, effect: NoSchedule}
    - {key: example.com/draining, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: zone, operator: In, values: [a, b]}
              - {key: cores, operator: Gt, values: ["4"]}
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: spread, labels: {app: web}}
spec:
  containers: [{name: web, image: web}]
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          labelSelector: {matchLabels: {app: web}}
          namespaces: [shop]
          matchLabelKeys: [revision]
          mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm:
            topologyKey: kubernetes.io/hostname
            namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      minDomains: 2
      nodeAffinityPolicy: Honor
      nodeTaintsPolicy: Ignore
      labelSelector: {matchLabels: {app: web}}
      matchLabelKeys: [revision]
    - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: spread}
template:
  metadata: {labels: {app: web}}
  spec:
    containers: [{name: web, image: web}]
    affinity:
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {matchLabels: {app: web}}
            namespaces: [shop]
            matchLabelKeys: [revision]
            mismatchLabelKeys: [tenant]
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        minDomains: 2
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Ignore
        labelSelector: {matchLabels: {app: web}}
        matchLabelKeys: [revision]
      - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
