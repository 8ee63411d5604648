apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  persistentVolumeReclaimPolicy: Delete
  storageClassName: fast
  volumeAttributesClassName: gold
  volumeMode: Block
  claimRef: {name: data, namespace: shop}
  csi:
    driver: disk.example.com
    volumeHandle: disk-7
    volumeAttributes: {type: ssd}
    controllerPublishSecretRef: {name: login, namespace: storage}
    nodeStageSecretRef: {name: login, namespace: storage}
    nodePublishSecretRef: {name: login, namespace: storage}
    nodeExpandSecretRef: {name: login, namespace: storage}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  local: {path: /mnt/disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - {key: kubernetes.io/hostname, operator: In, values: [worker]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: host}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  hostPath: {path: /srv/data, type: DirectoryOrCreate}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: nfs}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  nfs: {server: files.example.com, path: /exports}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: gce}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  gcePersistentDisk: {pdName: disk, partition: 1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: aws}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  awsElasticBlockStore: {volumeID: vol-7, partition: 1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: gluster}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  glusterfs: {endpoints: gluster, endpointsNamespace: storage, path: data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flocker}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  flocker: {datasetName: data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: rbd}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  rbd: {monitors: ["192.0.2.1:6789"], image: data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: quobyte}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  quobyte: {registry: "files.example.com:7861", volume: data, tenant: shop}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: ceph}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  cephfs: {monitors: ["192.0.2.1:6789"]}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  iscsi:
    targetPortal: 192.0.2.1:3260
    iqn: iqn.2020-01.com.example:disk
    initiatorName: iqn.2020-01.com.example:worker
    lun: 1
    chapAuthSession: true
    secretRef: {name: chap}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cinder}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  cinder: {volumeID: disk, secretRef: {name: login, namespace: storage}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: fc}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  fc: {targetWWNs: ["500a0982991b8dc5"], lun: 2}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flex}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  flexVolume: {driver: example.com/disk, options: {size: large}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azure-file}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  azureFile: {secretName: login, secretNamespace: storage, shareName: data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azure-disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  azureDisk: {diskName: data, diskURI: "https://files.example.com/data.vhd", cachingMode: None}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: vsphere}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  vsphereVolume: {volumePath: "[store] data.vmdk"}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: photon}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  photonPersistentDisk: {pdID: disk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: portworx}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  portworxVolume: {volumeID: disk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: scaleio}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  scaleIO: {gateway: "https://files.example.com", system: shop, volumeName: data, secretRef: {name: login}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: storageos}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  storageos: {volumeName: data, volumeNamespace: shop, secretRef: {name: login, namespace: storage}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: zonal}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  csi: {driver: disk.example.com, volumeHandle: disk-8}
  nodeAffinity:
    required:
      nodeSelectorTerms:
        - matchExpressions:
            - {key: failure-domain.beta.kubernetes.io/zone, operator: In, values: [north]}
