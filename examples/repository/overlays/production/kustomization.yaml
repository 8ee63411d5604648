namespace: production
resources:
- ../../base
patches:
- path: scale.yaml
