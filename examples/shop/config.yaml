apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
  namespace: shop
data:
  currency: EUR
  country: "NO"
  banner.txt: |
    Free delivery this week.
    Returns within 30 days.
---
apiVersion: v1
kind: Secret
metadata:
  name: database
  namespace: shop
stringData:
  username: storefront-rw
  password: example-only-password
