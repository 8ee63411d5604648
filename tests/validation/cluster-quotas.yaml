apiVersion: v1
kind: ResourceQuota
metadata: {name: all}
spec:
  hard:
    requests.cpu: 1500m
    limits.memory: 2Gi
    requests.storage: 1Ti
    requests.hugepages-2Mi: 64Mi
    requests.example.com/gpu: 2
    services.nodeports: 0
    count/deployments.apps: 20
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: 10, cpu: 4}
  scopes: [NotTerminating, NotBestEffort]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: selected}
spec:
  hard: {pods: 10}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [urgent]}
      - {scopeName: BestEffort, operator: Exists}
---
apiVersion: v1
kind: LimitRange
metadata: {name: containers}
spec:
  limits:
    - type: Container
      min: {cpu: 100m, memory: 16Mi}
      defaultRequest: {cpu: 200m, example.com/gpu: 1}
      default: {cpu: 500m, example.com/gpu: 1}
      max: {cpu: 1, memory: 1Gi, hugepages-2Mi: 4Mi}
      maxLimitRequestRatio: {cpu: 4}
---
apiVersion: v1
kind: LimitRange
metadata: {name: others}
spec:
  limits:
    - type: Pod
      min: {cpu: 100m}
      max: {cpu: 2}
    - type: PersistentVolumeClaim
      min: {storage: 1Gi}
    - type: example.com/Image
      default: {storage: 1Gi}
