name: storefront
image:
  repository: registry.example/shop/storefront
  tag: 1.4.0
resources:
  requests: {cpu: 250m, memory: 256Mi}
password: example-password
