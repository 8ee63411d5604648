# The keywords of a CRD's schema. CEL rules are in `custom-rules.yaml`.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gauges.custom.example.com}
spec:
  group: custom.example.com
  names: {kind: Gauge, plural: gauges}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 12, pattern: "^[a-z]"}
          status:
            type: object
            required: [phase]
            properties:
              phase: {type: string, enum: [Ready]}
              replicas: {type: integer}
          spec:
            type: object
            required: [mode, size, note]
            properties:
              mode: {type: string, enum: [Fast, Slow], default: Fast}
              size: {type: integer, minimum: 1, maximum: 10}
              note: {type: string, nullable: true}
              replicas: {type: integer}
              level: {type: string, nullable: true, enum: [low, high], default: low}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: true}
              step: {type: integer, multipleOf: 5}
              price: {type: number, multipleOf: 0.01, minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: true}
              scale: {type: number, enum: [1, 2.5]}
              title: {type: string, minLength: 2, maxLength: 4}
              port: {x-kubernetes-int-or-string: true, minimum: 1, pattern: "^[a-z]+$"}
              memory:
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
                pattern: '^[0-9]+(Ki|Mi|Gi)?$'
              steps: {type: array, minItems: 1, maxItems: 3, items: {type: string, default: go, enum: [go, stop]}}
              limits:
                type: object
                minProperties: 1
                maxProperties: 2
                additionalProperties: {type: integer, maximum: 9}
              retry:
                type: object
                default: {}
                properties:
                  times: {type: integer, default: 3}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              corners:
                type: array
                x-kubernetes-list-type: set
                items:
                  type: object
                  x-kubernetes-map-type: atomic
                  properties: {left: {type: number}, top: {type: number}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [number, protocol]
                items:
                  type: object
                  required: [number]
                  properties:
                    number: {type: integer}
                    protocol: {type: string, default: TCP}
                    name: {type: string}
              source:
                type: object
                oneOf: [{required: [git]}, {required: [image]}]
                properties: {git: {type: string}, image: {type: string}}
              match:
                type: object
                oneOf:
                - not: {anyOf: [{required: [exact]}, {required: [prefix]}]}
                - required: [exact]
                - required: [prefix]
                properties: {exact: {type: string}, prefix: {type: string}}
              address:
                type: object
                oneOf:
                - properties:
                    type: {enum: [IP]}
                    value: {anyOf: [{format: ipv4}, {format: ipv6}]}
                - properties:
                    type: {not: {enum: [IP]}}
                properties: {type: {type: string, default: IP}, value: {type: string}}
              code: {type: string, allOf: [{minLength: 2}, {pattern: "^x"}], not: {enum: [xx]}}
              free: {x-kubernetes-preserve-unknown-fields: true, format: date, maxItems: 1}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: forms.custom.example.com}
spec:
  group: custom.example.com
  names: {kind: Form, plural: forms}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count, labelSelectorPath: .status.selector}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          formats:
            type: object
            properties:
              bson: {type: string, format: bsonobjectid}
              byte: {type: string, format: byte}
              card: {type: string, format: creditcard}
              cidr: {type: string, format: cidr}
              date: {type: string, format: date}
              duration: {type: string, format: duration}
              email: {type: string, format: email}
              hex: {type: string, format: hexcolor}
              host: {type: string, format: hostname}
              ipv4: {type: string, format: ipv4}
              ipv6: {type: string, format: ipv6}
              isbn: {type: string, format: isbn}
              isbn10: {type: string, format: isbn10}
              isbn13: {type: string, format: isbn-13}
              mac: {type: string, format: mac}
              password: {type: string, format: password}
              rgb: {type: string, format: rgbcolor}
              short: {type: string, format: k8s-short-name}
              ssn: {type: string, format: ssn}
              time: {type: string, format: date-time}
              uri: {type: string, format: uri}
              uuid: {type: string, format: uuid}
              uuid3: {type: string, format: uuid3}
              uuid4: {type: string, format: uuid4}
              uuid5: {type: string, format: uuid5}
          patterns:
            type: object
            properties:
              anywhere: {type: string, pattern: b}
              ascii: {type: string, pattern: '^\d\w\s\S$'}
              boundary: {type: string, pattern: '\bcat\b'}
              braces: {type: string, pattern: '^{a{,2}}b{2}$'}
              brackets: {type: string, pattern: '^[][a&&b\d-x]+$'}
              codes: {type: string, pattern: '^\101\x42\x{e9}\<\_$'}
              folded: {type: string, pattern: '^a(?i)bé(?-i:c)$'}
              letters: {type: string, pattern: '^\pL\p{Greek}\P{Lu}$'}
              lines: {type: string, pattern: '\A(?P<first>a.)\z'}
              posix: {type: string, pattern: '^[[:alpha:]][[:^digit:]]$'}
              quoted: {type: string, pattern: '^\Q(a.*\E+$'}
---
apiVersion: custom.example.com/v1
kind: Gauge
metadata: {name: full}
spec:
  mode: Slow
  size: 3
  note: a
  replicas: 1
  level: high
  ratio: 0.5
  step: 10
  price: 0.25
  scale: 2.5
  title: abc
  port: http
  memory: 2Gi
  steps: [go, stop]
  limits: {a: 1}
  retry: {times: 1}
  tags: [a, b]
  ports: [{number: 53, name: a}, {number: 53, protocol: UDP}]
  source: {git: a}
  match: {exact: a}
  address: {value: 10.0.0.1}
  code: xy
  free: "2030-01-31"
  template:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: a, labels: {a: b}}
    data: {a: b}
---
apiVersion: custom.example.com/v1
kind: Form
metadata: {name: full}
spec: {count: 1}
status: {count: 0, selector: a=b}
formats:
  bson: 0123456789abcdef01234567
  byte: YWJj
  card: 4111 1111 1111 1111
  cidr: 10.0.0.0/8
  date: "2028-02-29"
  duration: 1h30m
  email: a@example.com
  hex: "#f80"
  host: www.example.com
  ipv4: 10.0.0.1
  ipv6: 2001:db8::1
  isbn: 0-306-40615-2
  isbn10: 080442957X
  isbn13: 978-0-306-40615-7
  mac: 00:11:22:aa:BB:cc
  password: a
  rgb: rgb(255, 128, 0)
  short: a
  ssn: 123-45-6789
  time: "2030-01-31T12:00:00Z"
  uri: https://example.com/a?b=c
  uuid: 01234567-89ab-cdef-0123-456789abcdef
  uuid3: 01234567-89ab-3def-0123-456789abcdef
  uuid4: 01234567-89ab-4def-8123-456789abcdef
  uuid5: 01234567-89ab-5def-B123-456789abcdef
patterns:
  anywhere: abc
  ascii: 1_ é
  boundary: a cat
  braces: "{a{,2}}bb"
  brackets: "][&-x1"
  codes: ABé<_
  folded: aBÉc
  letters: éαb
  lines: ab
  posix: a-
  quoted: (a.**
