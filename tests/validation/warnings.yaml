apiVersion: v1
kind: Pod
metadata: {name: quiet, labels: {app: shop}}
spec:
  initContainers: [{name: setup, image: "setup:1"}]
  containers:
  - name: app
    image: shop:1
    env: [{name: MODE, value: fast}]
    ports: [{name: http, containerPort: 80}]
    resources: {limits: {memory: 1Gi}}
  volumes:
  - name: files
    projected:
      sources:
      - configMap: {name: settings, items: [{key: a, path: conf/a}]}
      - secret: {name: keys, items: [{key: b, path: conf/b}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: quiet}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:1"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: quiet}
spec:
  serviceName: shop
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "shop:1"}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: quiet}
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: app, image: "shop:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: quiet}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: app, image: "shop:1"}]}
---
apiVersion: v1
kind: Service
metadata: {name: quiet}
spec: {selector: {app: shop}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, selector: {app: shop}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: outside}
subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: quiet}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: quiet}
spec: {defaultBackend: {service: {name: shop, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: quiet}
spec: {podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}
---
apiVersion: v1
kind: Node
metadata: {name: quiet}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: quiet}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], nfs: {server: files, path: /a}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: quiet}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: quiet}
provisioner: example.com/disk
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: quiet}
storageClassName: quiet
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: quiet.example.com}
spec: {}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: quiet}
handler: runc
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: quiet}
---
# The keys were made for these cases, and protect nothing.
apiVersion: v1
kind: Secret
metadata: {name: curve}
type: kubernetes.io/tls
data:
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJlVENDQVIrZ0F3SUJBZ0lVWWF5TmhYS1o2RGhqQ2N1a3BTOUFqbVZ2ZVl3d0NnWUlLb1pJemowRUF3SXcKRWpFUU1BNEdBMVVFQXd3SFpYaGhiWEJzWlRBZUZ3MHlOakV5TXpBd09ESTNNekphRncweU5qRXlNekV3T0RJMwpNekphTUJJeEVEQU9CZ05WQkFNTUIyVjRZVzF3YkdVd1dUQVRCZ2NxaGtqT1BRSUJCZ2dxaGtqT1BRTUJCd05DCkFBUkhFVkFFK0pVcys1WUNkMndWRlVzU08xVUViSDRiWmp0Mk9iVCtkRE5wcjVhYU9YM1ZBUlBvSmJEM2xobVcKbmo3V3VGYTJUUnhSbmpta1FJeVJzbDllbzFNd1VUQWRCZ05WSFE0RUZnUVVmK1crZHFUQThtM1dLRU03Q2d5NApxRSsrQWNZd0h3WURWUjBqQkJnd0ZvQVVmK1crZHFUQThtM1dLRU03Q2d5NHFFKytBY1l3RHdZRFZSMFRBUUgvCkJBVXdBd0VCL3pBS0JnZ3Foa2pPUFFRREFnTklBREJGQWlCUjB1bU16TWpuRVhiRGFDNHgzdm1ZVldqRjF3Y1IKSnVhS3REM01GcjlEUEFJaEFNNXh4QzFJRGNJUFhOYjBlMXlKeXNlUVUrL2F6bHBxUmdXU0MvdXlEWFpHCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JR0hBZ0VBTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEJHMHdhd0lCQVFRZ3dldnVYa1FxWlNHNk4xTUYKNHMva1dQN1hGMnRSM0ZrRUhaZHhGOTZ0cVptaFJBTkNBQVJIRVZBRStKVXMrNVlDZDJ3VkZVc1NPMVVFYkg0YgpaanQyT2JUK2RETnByNWFhT1gzVkFSUG9KYkQzbGhtV25qN1d1RmEyVFJ4Um5qbWtRSXlSc2w5ZQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
---
apiVersion: v1
kind: Secret
metadata: {name: rsa}
type: kubernetes.io/tls
data:
  tls.crt: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUNBRENDQVdtZ0F3SUJBZ0lVR09SeC9CSkxUYWhmTnoyRTY2SHh5YUY0ektrd0RRWUpLb1pJaHZjTkFRRUwKQlFBd0VqRVFNQTRHQTFVRUF3d0haWGhoYlhCc1pUQWVGdzB5TmpFeU16QXdPREkzTXpKYUZ3MHlOakV5TXpFdwpPREkzTXpKYU1CSXhFREFPQmdOVkJBTU1CMlY0WVcxd2JHVXdnWjh3RFFZSktvWklodmNOQVFFQkJRQURnWTBBCk1JR0pBb0dCQUxjK1psNEFtQUZ2a01QdEd4TUl0Tm14WVViYjhiRkFlYzQ4S3pQaVovWDh1SUcrREEwSDBiV1cKRGJjYWdYaXo0dGxjNDBvR01JUXRCSGd0R0tDeXpVMEsyTFNYS3lJVzJKWExjdmF1b1R6c3dHa1ZBQnJDaXJOSgprNEpjMTRSQkF5QUVuZHVCNDNHMzU1M2E3QW03RWE2V1BlNmF5UVJXV3AwSDZ3VUFxZlRqQWdNQkFBR2pVekJSCk1CMEdBMVVkRGdRV0JCUWQyNENxRWZLTGF6WURvVW5hNlZJMTl4V3VWVEFmQmdOVkhTTUVHREFXZ0JRZDI0Q3EKRWZLTGF6WURvVW5hNlZJMTl4V3VWVEFQQmdOVkhSTUJBZjhFQlRBREFRSC9NQTBHQ1NxR1NJYjNEUUVCQ3dVQQpBNEdCQUdvejJDVnZBNExxSFZDT3YxeERmOEI2QkE5S2JFVkFYTk5mUW5QS2JQWmdHbTlrOUg4ZkJ6SmR0ZkRCCkpMLzVUUFN5clc4MWdUVmtINi8vSG1ScysvMFkvMmUvZVVLRjY5bjJ1ejJBdGxEb0VPeHVFeGZSeVNRV05qL20KeHhtcHBiMTdoclRJV1FyUGp6Z1hkTHZWRVVzRkVpb0JIMDREdjdDcmExOVdRWSs3Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
  tls.key: LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0tCk1JSUNkZ0lCQURBTkJna3Foa2lHOXcwQkFRRUZBQVNDQW1Bd2dnSmNBZ0VBQW9HQkFMYytabDRBbUFGdmtNUHQKR3hNSXRObXhZVWJiOGJGQWVjNDhLelBpWi9YOHVJRytEQTBIMGJXV0RiY2FnWGl6NHRsYzQwb0dNSVF0QkhndApHS0N5elUwSzJMU1hLeUlXMkpYTGN2YXVvVHpzd0drVkFCckNpck5KazRKYzE0UkJBeUFFbmR1QjQzRzM1NTNhCjdBbTdFYTZXUGU2YXlRUldXcDBINndVQXFmVGpBZ01CQUFFQ2dZQkdSL2liTlQ4WHplS0lRdmlQWkZkNDV6K1kKSGVPbFNFVnZoRVJOc2hpTmtGQno4cUJNbnlNZnNsMndUTW83c1VMZ2UyL3hoRTQzWTh6REN3alhHYjBEbVA1ZQpFKzI3dHN0TE5TVDN4L1h3MzU4NEdETTBsUW1YMHQ2STFHZjNJL1Nlak1BUmxqMjQ2QVJtclJDOHMwSFZmaTRpCm5iUU5sYzlsMFZXT1BZb25BUUpCQU9rVHpTNHM5eGhsKzZra014MldxR0hESVJScjBXYXhiQUxKYUoxOWRqL1kKaVBoMS9uR05kRDNZdnBlVDF1ZWc2Qmoyc0Y1Z2RzdjlZOVJFdU5VV09Nc0NRUURKUSsrSXo3clY5cnlzK3JZUwpuTktTVWtPd25lNy9vcmlRdEtKdmZ4Y3I1MFBEcDh5S2p0NmV3QVFUWEZYN3RIbVRQWFV4bGVibXloNzFjczc5CmllbEpBa0VBMldoaUREOWZJVUFIbGNjeGN0a1VLVlRGSjNKR3VqNm0zSmFZWWNja3BQdExFRStuenEyK2p1MzkKSWhDQjlqOU9IL01Eb3BUaVd2YjV4b2R2elR2VUx3SkFWWEJXaGtDUTh2VzhZTDVKZnBzK05NbGhYTitlcnJ5NApGdzNuaXVkcndjSjZITnZsMDhnVXIxV2FKVkhrV21iaDJXU1VsSWtyTFR3T2FtbmpmdlFGcVFKQUtJWUxkMUptCnl3NnMzRmlmZTE3bGI4SGh2U3RSQzNXb0UyckNTSGpVZ2F5YXd1eXduanJ0RlR4b056K2htN3lFakliaHdIbTYKOFZRRndsMTEyckRHd0E9PQotLS0tLUVORCBQUklWQVRFIEtFWS0tLS0tCg==
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: glazes.warnings.example.com}
spec:
  group: warnings.example.com
  scope: Namespaced
  names: {kind: Glaze, plural: glazes}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: string}}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kilns.warnings.example.com}
spec:
  group: warnings.example.com
  scope: Namespaced
  names: {kind: Kiln, plural: kilns}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - {name: v1beta1, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: warnings.example.com/v1
kind: Kiln
metadata: {name: quiet}
---
apiVersion: warnings.example.com/v1beta1
kind: Kiln
metadata: {name: deprecated}
