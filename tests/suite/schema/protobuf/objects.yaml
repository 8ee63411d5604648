# What the objects of tests/validation lack: rare forms of values, and zeros behind pointers.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: dials.example.com}
spec:
  group: example.com
  names: {kind: Dial, plural: dials}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            ratio: {type: number, minimum: 0, maximum: 1.0e+30, multipleOf: 0.25, default: 0.5}
            offset: {type: integer, minimum: -10, exclusiveMinimum: true, enum: [-1, 0, 1]}
            names: {type: array, minItems: 0, items: {type: string, nullable: true}, example: [a, null]}
            limits: {type: object, additionalProperties: {type: boolean}, default: {cpu: false}}
            open: {type: object, additionalProperties: true}
            closed: {type: object, additionalProperties: false}
            port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: times, labels: {empty: ""}, annotations: {note: "größer ✓"}}
spec:
  holderIdentity: ""
  leaseTransitions: 0
  acquireTime: "1969-12-31T23:59:59.000250Z"
  renewTime: "2400-02-29T12:00:00.000000Z"
---
apiVersion: v1
kind: Event
metadata: {name: times}
involvedObject: {kind: Pod, name: zeros, namespace: objects}
firstTimestamp: "1970-01-01T00:00:00Z"
lastTimestamp: "0900-03-01T01:02:03Z"
---
apiVersion: v1
kind: Secret
metadata: {name: empty}
data: {nothing: "", binary: AP/+}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: zeros}
spec:
  replicas: 0
  paused: false
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}}
  selector: {matchLabels: {app: zeros}}
  template:
    metadata: {labels: {app: zeros}}
    spec:
      automountServiceAccountToken: false
      hostNetwork: false
      priority: -5
      securityContext: {runAsUser: 0, supplementalGroups: [0, 2147483647]}
      tolerations: [{operator: Exists, effect: NoExecute, tolerationSeconds: -9007199254740993}]
      containers: [{name: main, image: main, args: ["", a], resources: {limits: {cpu: "0", memory: 1.5Gi}}}]
      volumes: [{name: scratch, emptyDir: {}}]
