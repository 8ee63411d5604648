apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {type: ssd}
allowVolumeExpansion: true
mountOptions: [discard]
allowedTopologies:
  - matchLabelExpressions:
      - {key: example.com/zone, values: [north, south]}
      - {key: rack, values: [a]}
  - matchLabelExpressions:
      - {key: example.com/zone, values: [east]}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: local}
provisioner: kubernetes.io/no-provisioner
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: disk.example.com
parameters: {iops: "4000"}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: north}
storageClassName: fast
capacity: 1Ti
maximumVolumeSize: 100Gi
nodeTopology:
  matchLabels: {example.com/zone: north}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec:
  podInfoOnMount: true
  fsGroupPolicy: File
  tokenRequests:
    - {audience: vault, expirationSeconds: 3600}
    - {audience: ""}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: worker}
spec:
  drivers:
    - {name: disk.example.com, nodeID: i-7, topologyKeys: [example.com/zone], allocatable: {count: 16}}
    - {name: file.example.com, nodeID: worker}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: named}
spec:
  attacher: disk.example.com
  nodeName: worker
  source: {persistentVolumeName: disk-7}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: inline}
spec:
  attacher: disk.example.com
  nodeName: worker
  source:
    inlineVolumeSpec:
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: disk-7}
