resources:
- storefront.yaml
configMapGenerator:
- name: storefront
  literals:
  - CURRENCY=EUR
