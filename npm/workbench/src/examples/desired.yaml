apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: app
          image: shop/storefront:1.4.0
          resources:
            # Another spelling is no drift, and neither is a default.
            requests: { cpu: 0.25 }
    metadata:
      labels: { app: storefront }
  selector:
    matchLabels: { app: storefront }
---
apiVersion: v1
kind: Secret
metadata:
  name: database
stringData:
  password: example-only-password
---
apiVersion: v1
kind: Service
metadata:
  name: storefront
spec:
  selector: { app: storefront }
  ports:
    - port: 80
