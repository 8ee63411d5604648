apiVersion: v1
kind: Namespace
metadata:
  name: baseline
  labels: {pod-security.kubernetes.io/enforce: baseline}
---
apiVersion: v1
kind: Namespace
metadata:
  name: restricted
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: Namespace
metadata:
  name: baseline-18
  labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.18}
---
apiVersion: v1
kind: Namespace
metadata:
  name: baseline-28
  labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: v1.28}
---
apiVersion: v1
kind: Namespace
metadata:
  name: restricted-18
  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.18}
---
apiVersion: v1
kind: Namespace
metadata:
  name: restricted-22
  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.22}
---
apiVersion: v1
kind: Namespace
metadata:
  name: restricted-24
  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.24}
---
apiVersion: v1
kind: Namespace
metadata:
  name: restricted-30
  labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.30}
---
{apiVersion: v1, kind: Namespace, metadata: {name: bounds}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: ratio}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: totals}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: registry, labels: {team: shop}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: owners, labels: {team: shop}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: lenient}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: no-parameter}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: defaults}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: bounds}
spec:
  limits:
    - {type: Container, min: {cpu: 50m}, max: {memory: 1Gi}, default: {cpu: 500m}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 10Gi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: ratio}
spec:
  limits:
    - {type: Container, maxLimitRequestRatio: {cpu: 2500m}, defaultRequest: {memory: 64Mi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: totals}
spec:
  limits:
    - {type: Pod, min: {memory: 100Mi}, max: {cpu: 1}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 10, preemptionPolicy: Never}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
scheduling: {nodeSelector: {sandbox: "true"}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
provisioner: example.com/disks
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: registry, namespace: registry}, data: {prefix: example.com/}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: registry}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  variables:
    - {name: all, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}
    - {name: foreign, expression: "variables.all.filter(c, !c.image.startsWith(params.data.prefix))"}
    - {name: unread, expression: object.spec.nothing}
  validations:
    - expression: size(variables.foreign) == 0
      messageExpression: "'the image of ' + variables.foreign[0].name + ' is from elsewhere'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: registry}
spec:
  policyName: registry
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: registry}}}
  paramRef: {name: registry, parameterNotFoundAction: Deny}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-parameter}
spec:
  policyName: registry
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: no-parameter}}}
  paramRef: {name: registry, parameterNotFoundAction: Deny}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: owners}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: ["*"]}]
  matchConditions: [{name: not-on-the-host, expression: "!object.?spec.?hostNetwork.orValue(false)"}]
  validations:
    - {expression: object.metadata.labels.team == namespaceObject.metadata.labels.team, message: it is another team's}
    - {expression: "oldObject == null || oldObject.metadata.labels.app == object.metadata.labels.app", message: the app stays}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: owners}
spec:
  policyName: owners
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {matchLabels: {team: shop, kubernetes.io/metadata.name: owners}}
    objectSelector: {matchExpressions: [{key: app, operator: Exists}]}
    excludeResourceRules: [{apiGroups: [""], apiVersions: [v1], operations: ["*"], resources: [persistentvolumeclaims]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: lenient}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}]
  failurePolicy: Ignore
  validations: [{expression: object.spec.securityContext.runAsUser > 0}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: lenient}
spec:
  policyName: lenient
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: lenient}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: defaults}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, deployments, persistentvolumeclaims]}]
  validations:
    - expression: object.kind != 'Deployment' || object.spec.replicas > 1
    - expression: object.kind != 'Pod' || (size(object.spec.tolerations) == 2 && object.spec.priority == 0)
    - expression: object.kind != 'Pod' || object.spec.containers.all(c, c.imagePullPolicy == 'IfNotPresent')
    - expression: object.kind != 'PersistentVolumeClaim' || object.spec.storageClassName == 'standard'
    - expression: request.operation == 'CREATE' && request.namespace == 'defaults' && has(object.metadata.uid)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: defaults}
spec:
  policyName: defaults
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: defaults}}}
