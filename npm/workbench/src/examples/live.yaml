apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  replicas: 5
  template:
    spec:
      containers:
        - name: app
          image: shop/storefront:1.4.1-hotfix
          resources:
            requests: { cpu: 250m }
          imagePullPolicy: IfNotPresent
    metadata:
      labels: { app: storefront }
  selector:
    matchLabels: { app: storefront }
status:
  readyReplicas: 5
---
apiVersion: v1
kind: Secret
metadata:
  name: database
  managedFields:
    - manager: kubectl-edit
      operation: Update
      fieldsType: FieldsV1
      fieldsV1: { "f:data": { "f:password": {} } }
type: Opaque
data:
  password: ZXhhbXBsZS1yb3RhdGVkLXBhc3N3b3Jk
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
spec:
  type: ClusterIP
  clusterIP: 10.96.37.198
  selector: { app: storefront }
  ports:
    - { port: 80, protocol: TCP, targetPort: 80 }
