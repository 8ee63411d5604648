apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.decoding.example.com
spec:
  group: decoding.example.com
  names: {kind: Widget, plural: widgets}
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
          metadata: {type: object}
          status:
            type: object
            properties:
              phase: {type: string}
          spec:
            type: object
            properties:
              description: {type: string}
              enabled: {type: boolean}
              count: {type: integer}
              small: {type: integer, format: int32}
              ratio: {type: number}
              since: {type: string, format: date-time}
              password: {type: string, format: password}
              odd: {type: string, format: made-up}
              port: {x-kubernetes-int-or-string: true}
              ports: {type: array, items: {x-kubernetes-int-or-string: true}}
              tags: {type: array, items: {type: string}}
              gaps: {type: array, items: {type: string, nullable: true}}
              filled: {type: array, items: {type: string, default: a}}
              sizes: {type: object, additionalProperties: {type: integer}}
              closed: {type: object}
              loose: {type: object, additionalProperties: true}
              looseToo: {type: object, additionalProperties: true, properties: {a: {type: string}}}
              anything: {x-kubernetes-preserve-unknown-fields: true}
              anythings: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
              untyped: {x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}
              open:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  inner: {type: object, properties: {a: {type: string}}}
              openList:
                type: array
                x-kubernetes-preserve-unknown-fields: true
                items: {type: object, properties: {a: {type: string}}}
              embedded:
                type: object
                x-kubernetes-embedded-resource: true
                properties:
                  data: {type: string}
  - name: v0
    served: false
    storage: false
    schema:
      openAPIV3Schema: {type: object}
