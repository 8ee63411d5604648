apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: shop}
spec:
  matchingPrecedence: 500
  priorityLevelConfiguration: {name: queued}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: web, namespace: shop}}
        - {kind: User, user: {name: Ops User}}
        - {kind: Group, group: {name: "*"}}
      resourceRules:
        - {verbs: [get, list], apiGroups: [""], resources: [pods], namespaces: [shop]}
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true}
      nonResourceRules:
        - {verbs: [get], nonResourceURLs: [/healthz, /metrics/*]}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: queued}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 1
    lendablePercent: 50
    borrowingLimitPercent: 200
    limitResponse:
      type: Queue
      queuing: {queues: 16, handSize: 4, queueLengthLimit: 20}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: rejecting}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 5
    limitResponse: {type: Reject}
