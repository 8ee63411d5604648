apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  template:
    spec:
      containers:
      - name: app
        readynessProbe:
          httpGet: {path: /healthz, port: http}
