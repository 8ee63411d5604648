apiVersion: v1
kind: Pod
metadata: {name: mounts}
spec:
  containers:
    - name: web
      image: web
      volumeMounts:
        - {name: cache, mountPath: /cache, subPath: web, mountPropagation: HostToContainer}
        - {name: logs, mountPath: /logs, subPathExpr: $(NAME), readOnly: true, recursiveReadOnly: Enabled}
      volumeDevices: [{name: data, devicePath: /dev/data}, {name: scratch, devicePath: /dev/scratch}]
  volumes:
    - {name: cache, emptyDir: {sizeLimit: 1Gi}}
    - {name: logs, hostPath: {path: /var/log, type: Directory}}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - name: scratch
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: web}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: files}
spec:
  serviceAccountName: web
  containers: [{name: web, image: web}]
  volumes:
    - {name: settings, configMap: {name: settings, defaultMode: 0644, items: [{key: a, path: a/b, mode: 0400}]}}
    - {name: tokens, secret: {secretName: tokens, items: [{key: a, path: a}]}}
    - name: self
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, resourceFieldRef: {containerName: web, resource: limits.cpu, divisor: 1m}}
    - name: all
      projected:
        sources:
          - secret: {name: tokens, items: [{key: a, path: token}]}
          - configMap: {name: settings, items: [{key: a, path: settings}]}
          - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
          - serviceAccountToken: {path: identity, expirationSeconds: 3600}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: disks}
template:
  spec:
    containers: [{name: web, image: web}]
    volumes:
      - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
      - {name: gce, gcePersistentDisk: {pdName: disk, partition: 1}}
      - {name: azure, azureDisk: {diskName: disk, diskURI: "https://example.com/disk.vhd", cachingMode: None}}
      - {name: cinder, cinder: {volumeID: one, secretRef: {name: login}}}
      - {name: csi, csi: {driver: csi.example.com, nodePublishSecretRef: {name: login}}}
      - {name: fc, fc: {targetWWNs: ["500a0982991b8dc5"], lun: 2}}
      - {name: flex, flexVolume: {driver: example/lvm, options: {size: 1G}}}
      - name: iscsi
        iscsi: {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:disk", initiatorName: eui.0123456789ABCDEF}
      - {name: photon, photonPersistentDisk: {pdID: one, fsType: ext4}}
      - {name: portworx, portworxVolume: {volumeID: one, fsType: ext4}}
      - {name: vsphere, vsphereVolume: {volumePath: disk.vmdk, fsType: ext4}}
---
apiVersion: v1
kind: Pod
metadata: {name: shares}
spec:
  containers: [{name: web, image: web}]
  volumes:
    - {name: nfs, nfs: {server: files.example.com, path: /export}}
    - {name: azure, azureFile: {secretName: login, shareName: share}}
    - {name: ceph, cephfs: {monitors: ["192.0.2.1:6789"]}}
    - {name: flocker, flocker: {datasetName: set}}
    - {name: git, gitRepo: {repository: "https://example.com/web.git", directory: web}}
    - {name: gluster, glusterfs: {endpoints: gluster, path: share}}
    - {name: quobyte, quobyte: {registry: "one:7861,two:7861", volume: share}}
    - {name: rbd, rbd: {monitors: ["192.0.2.1:6789"], image: disk}}
    - {name: scaleio, scaleIO: {gateway: "https://example.com", system: one, volumeName: disk, secretRef: {name: login}}}
    - {name: storageos, storageos: {volumeName: disk, volumeNamespace: shop, secretRef: {name: login}}}
