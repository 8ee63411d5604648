apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors:
    - cel: {expression: "true"}
  config:
    - opaque: {driver: gpu.example.com, parameters: {sharing: none}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: training}
spec:
  devices:
    requests:
      - name: gpu
        exactly:
          deviceClassName: gpu.example.com
          selectors:
            - cel: {expression: 'device.driver == "gpu.example.com"'}
      - name: link
        firstAvailable:
          - {name: fast, deviceClassName: fibre.example.com, allocationMode: All}
          - {name: slow, deviceClassName: copper.example.com, allocationMode: ExactCount, count: 2}
    constraints:
      - {requests: [gpu, link/fast], matchAttribute: example.com/numa_node}
    config:
      - requests: [link]
        opaque: {driver: link.example.com, parameters: {mtu: 9000}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu}
spec:
  metadata:
    labels: {tier: batch}
    annotations: {example.com/note: any text}
  spec:
    devices:
      requests:
        - name: gpu
          exactly: {deviceClassName: gpu.example.com}
