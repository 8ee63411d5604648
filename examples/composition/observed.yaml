apiVersion: v1
kind: Service
metadata:
  name: storefront-web
  namespace: shop
  annotations:
    crossplane.io/composition-resource-name: service
spec:
  clusterIP: 10.96.0.17
  ports: [{port: 80}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront-eu
  namespace: shop
  annotations:
    crossplane.io/composition-resource-name: settings-eu
data:
  region: EU
