apiVersion: platform.example.com/v1
kind: WebApp
metadata:
  name: storefront
  namespace: shop
spec:
  image: registry.example.com/storefront:2.4.1
  regions: [eu, us]
