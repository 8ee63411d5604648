apiVersion: v1
kind: Pod
metadata: {name: trainer}
spec:
  resourceClaims:
    - {name: gpu, resourceClaimName: shared-gpu}
    - {name: nic, resourceClaimTemplateName: fast-nic}
  containers:
    - name: main
      image: trainer
      resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
      resources:
        requests: {cpu: 500m, memory: 1Gi, example.com/fpga: 1, hugepages-2Mi: 4Mi}
        limits: {cpu: 1, memory: 1Gi, example.com/fpga: 1, hugepages-2Mi: 4Mi, ephemeral-storage: 1G}
        claims: [{name: gpu}, {name: nic, request: first}]
---
apiVersion: v1
kind: Pod
metadata: {name: whole}
spec:
  resources:
    requests: {cpu: 1}
    limits: {cpu: 2, memory: 1Gi, hugepages-2Mi: 4Mi}
  initContainers:
    - {name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 200m}}}
    - {name: migrate, image: web, resources: {requests: {cpu: 800m}}}
  containers:
    - {name: web, image: web, resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {hugepages-2Mi: 2Mi}}}
    - {name: worker, image: worker, resources: {limits: {cpu: 300m, memory: 512Mi, hugepages-2Mi: 2Mi}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: whole}
template:
  spec:
    resources:
      requests: {cpu: 1}
      limits: {cpu: 2, memory: 1Gi, hugepages-2Mi: 4Mi}
    initContainers:
      - {name: proxy, image: proxy, restartPolicy: Always, resources: {requests: {cpu: 200m}}}
      - {name: migrate, image: web, resources: {requests: {cpu: 800m}}}
    containers:
      - {name: web, image: web, resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {hugepages-2Mi: 2Mi}}}
      - {name: worker, image: worker, resources: {limits: {cpu: 300m, memory: 512Mi, hugepages-2Mi: 2Mi}}}
    overhead: {cpu: 100m}
    runtimeClassName: sandbox
    priorityClassName: high
    preemptionPolicy: Never
