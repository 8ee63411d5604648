namespace: canary
resources:
- ../repository/base
patches:
- path: probe.yaml
