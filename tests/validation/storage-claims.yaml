apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: plain}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 2Gi}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: picky}
spec:
  accessModes: [ReadOnlyMany, ReadWriteMany]
  storageClassName: fast
  volumeAttributesClassName: gold
  volumeMode: Block
  volumeName: disk-7
  selector:
    matchLabels: {tier: gold}
    matchExpressions:
      - {key: zone, operator: In, values: [north]}
  resources:
    requests: {storage: 500M}
    limits: {storage: 1G}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: clone
  annotations: {volume.beta.kubernetes.io/storage-class: slow}
spec:
  accessModes: [ReadWriteOncePod]
  dataSource: {kind: PersistentVolumeClaim, name: plain}
  resources:
    requests: {storage: 2Gi}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: restored}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ""
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
  dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: monday}
  resources:
    requests: {storage: 2Gi}
status: {phase: Pending}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: seeded}
spec:
  accessModes: [ReadWriteOnce]
  dataSourceRef: {apiGroup: example.com, kind: Seed, name: demo}
  resources:
    requests: {storage: 2Gi}
status: {phase: Pending}
