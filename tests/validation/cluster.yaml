apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    pod-security.kubernetes.io/enforce: baseline
    pod-security.kubernetes.io/enforce-version: v1.30
    pod-security.kubernetes.io/warn: restricted
    pod-security.kubernetes.io/audit-version: latest
spec:
  finalizers: [kubernetes, example.com/clean-up]
---
apiVersion: v1
kind: Node
metadata: {name: worker.example.com}
spec:
  providerID: example://worker
  podCIDR: 10.7.0.0/24
  podCIDRs: [10.7.0.0/24, "2001:db8:7::/64"]
  taints:
    - {key: example.com/gpu, value: large, effect: NoSchedule}
    - {key: example.com/gpu, effect: NoExecute}
---
apiVersion: v1
kind: Node
metadata: {name: spare}
spec: {unschedulable: true}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 1000
description: For the checkout.
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead:
  podFixed: {cpu: 250m, memory: 64Mi}
scheduling:
  nodeSelector: {example.com/sandbox: "true"}
  tolerations:
    - {key: sandbox, operator: Equal, value: strict, effect: NoSchedule}
    - {key: sandbox, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec: {holderIdentity: web-0, leaseDurationSeconds: 15, leaseTransitions: 0}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: shop}
spec:
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHT01FSUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWMyaHZjREFxTUFVR0F5dGxjQU1oQVBkOWJiamNobjhEcU5BOApVTlVpdDgvU1hNVXQwTzZLT0RVcVppSXZBUWd0b0FBd0JRWURLMlZ3QTBFQVhFYmhPc0RpK2JpaEhESjBKY1VLCkhJUXU4aFAzcmk5UnpUcXJWdXRxRXlDT1c4dEJjRjcwRDd3YnlzNFppaFdheE91aHkyMGsxVjNRVWI5Z1lQcHYKRGc9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
  signerName: example.com/issuer
  expirationSeconds: 3600
  usages: [digital signature, client auth]
