namespace: staging
resources:
- ../../base
