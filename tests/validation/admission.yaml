apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: pods.guard.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: guard, name: guard, path: /check/pods, port: 8443}
      caBundle: Cg==
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: ["", apps], apiVersions: [v1], resources: [pods, pods/exec], scope: Namespaced}
      - {operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*", "*/scale"]}
    namespaceSelector:
      matchExpressions: [{key: tier, operator: NotIn, values: [system]}]
    objectSelector: {matchLabels: {guarded: "true"}}
    matchConditions:
      - {name: example.com/not-nodes, expression: '!("node" in object.metadata.labels)'}
      - {name: has-request, expression: "request != null"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: inject}
webhooks:
  - name: sidecar.inject.example.com
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://inject.example.com:8443/sidecar"}
    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  - name: labels.inject.example.com
    admissionReviewVersions: [v2, v1beta1]
    sideEffects: None
    clientConfig: {service: {namespace: inject, name: inject}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: replicas}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {matchLabels: {limited: "true"}}
    objectSelector: {matchExpressions: [{key: exempt, operator: DoesNotExist}]}
    resourceRules:
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}
    excludeResourceRules:
      - {operations: ["*"], apiGroups: [apps], apiVersions: ["*"], resources: ["*"], resourceNames: [dns, proxy]}
  matchConditions:
    - {name: has-limit, expression: "params != null"}
  variables:
    - {name: most, expression: "params.data.most"}
    - {name: fits, expression: "object.spec.replicas <= variables.most"}
  validations:
    - expression: variables.fits
      message: too many replicas
      messageExpression: "'at most ' + variables.most"
      reason: Forbidden
    - expression: "namespaceObject != null"
  auditAnnotations:
    - {key: replicas, valueExpression: "object.spec.replicas > 1 ? 'many' : 'one'"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: plain}
spec:
  matchConstraints:
    resourceRules: [{operations: [DELETE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]
  validations: [{expression: "oldObject.type != 'example.com/kept'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replicas}
spec:
  policyName: replicas
  validationActions: [Deny, Audit]
  paramRef: {name: limits, namespace: shop, parameterNotFoundAction: Deny}
  matchResources:
    namespaceSelector: {matchLabels: {tier: test}}
    resourceRules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 10
  insecureSkipTLSVerify: true
  service: {namespace: metrics, name: metrics, port: 443}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.local.example.com}
spec: {group: local.example.com, version: v1, groupPriorityMinimum: 20000, versionPriority: 1000}
