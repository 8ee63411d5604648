- id: kmanifest-validate
  name: kmanifest validate
  description: Checks Kubernetes manifests as the API server would. Builds kmanifest, which needs Rust.
  language: python
  entry: kmanifest validate --skip-other-files --allow-empty --silence missing-object
  types_or: [yaml, json]
  exclude: (^|/)templates/
  # A CRD must be in the same run as the objects that it defines.
  require_serial: true

- id: kmanifest-validate-system
  name: kmanifest validate
  description: Checks Kubernetes manifests as the API server would, with the kmanifest that is on PATH.
  language: system
  entry: kmanifest validate --skip-other-files --allow-empty --silence missing-object
  types_or: [yaml, json]
  exclude: (^|/)templates/
  require_serial: true
