apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: a.crd.example.com}
spec:
  group: crd.example.com
  scope: Cluster
  names: {plural: a, kind: Small}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            x: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shops.crd.example.com}
spec:
  group: crd.example.com
  scope: Namespaced
  names: {plural: shops, singular: shop, kind: Shop, listKind: ShopList, shortNames: [sh], categories: [all]}
  preserveUnknownFields: false
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {namespace: shop, name: convert, path: /convert, port: 443}}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        scale: {specReplicasPath: .spec.tills, statusReplicasPath: .status.tills, labelSelectorPath: .status.selector}
      additionalPrinterColumns:
        - {name: Tills, type: integer, format: int32, jsonPath: .spec.tills, priority: 1}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
            spec:
              type: object
              properties:
                town: {type: string}
                tills: {type: integer}
                signs: {type: object, additionalProperties: {type: string}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - name: v1beta1
      served: false
      storage: false
      deprecated: true
      deprecationWarning: use v1
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shapes.crd.example.com}
spec:
  group: crd.example.com
  scope: Namespaced
  names: {plural: shapes, kind: Shape}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          oneOf:
            - {required: [size], properties: {size: {minimum: 1}}}
            - {required: [tags], properties: {tags: {items: {minLength: 1}}}}
          properties:
            size: {type: integer, minimum: 0, maximum: 10, default: 3}
            mode: {type: string, enum: [fast, slow], pattern: "^[a-z]+$", default: fast, nullable: true}
            port:
              x-kubernetes-int-or-string: true
              anyOf: [{type: integer}, {type: string}]
            tags: {type: array, x-kubernetes-list-type: set, items: {type: string}, default: [new]}
            ports:
              type: array
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [port, protocol]
              items:
                type: object
                required: [port]
                properties: {port: {type: integer}, protocol: {type: string, default: TCP}}
            limits:
              type: object
              x-kubernetes-map-type: atomic
              properties: {cpu: {type: number}, since: {type: string, format: date-time}}
              default: {cpu: 0.5}
              not: {required: [cpu, since]}
            template:
              type: object
              x-kubernetes-embedded-resource: true
              x-kubernetes-preserve-unknown-fields: true
              properties:
                kind: {type: string, default: Pod}
                metadata: {type: object, properties: {labels: {type: object, additionalProperties: {type: string}}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: rules.crd.example.com}
spec:
  group: crd.example.com
  scope: Namespaced
  names: {plural: rules, kind: Rule}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - rule: self.least <= self.most
              message: least is above most
              messageExpression: "'too much for ' + self.metadata.name"
              reason: FieldValueForbidden
              fieldPath: .least
          properties:
            least: {type: integer}
            most: {type: integer}
            max-age: {type: integer}
            owner:
              type: string
              maxLength: 20
              x-kubernetes-validations: [{rule: "oldSelf == oldSelf", optionalOldSelf: true}]
            labels: {type: object, maxProperties: 5, additionalProperties: {type: object, properties: {text: {type: string}}}}
            steps:
              type: array
              maxItems: 5
              items:
                type: object
                properties: {name: {type: string, maxLength: 20}}
                x-kubernetes-validations: [{rule: "self.name != ''"}]
