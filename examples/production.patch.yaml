apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
spec:
  replicas: 6
  template:
    spec:
      containers:
      - name: app
        env:
        - name: CHECKOUT_ENABLED
          $patch: delete
