# Fix these mistakes, or paste your own manifests.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  replicas: 2
  selector:
    matchLabels: { app: storefront }
  template:
    metadata:
      labels: { app: storefront }
    spec:
      containers:
        - name: app
          image: registry.example/shop/storefront:1.4.0
          readynessProbe:
            httpGet: { path: /healthz, port: 8080 }
          resources:
            limits: { memory: 512MB }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
data:
  currency: EUR
  country: NO
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
spec:
  selector: { app: storefront }
  ports:
    - { port: 80, targetPort: 8080 }
