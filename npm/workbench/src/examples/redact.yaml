apiVersion: v1
kind: Secret
metadata:
  name: database
  namespace: shop
  annotations:
    # kubectl keeps a second copy of the values here.
    kubectl.kubernetes.io/last-applied-configuration: |
      {"kind":"Secret","stringData":{"password":"example-only-password"}}
type: Opaque
data:
  username: c3RvcmVmcm9udC1ydw==
  password: ZXhhbXBsZS1vbmx5LXBhc3N3b3Jk
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
  namespace: shop
data:
  currency: EUR
  # To mask this too, put data.webhook under "Also mask".
  webhook: https://hooks.example/orders
