# CEL rules. A Cluster has the kinds of rule that operators write, and a Sample tries each part of the language.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusters.rules.custom.example.com}
spec:
  group: rules.custom.example.com
  names: {kind: Cluster, plural: clusters}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - {rule: "self.metadata.name.size() <= 20 && self.kind == 'Cluster'", message: the name is too long}
        - {rule: "!has(self.status) || self.status.phase == 'Pending'"}
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          status:
            type: object
            default: {phase: Pending}
            properties: {phase: {type: string}}
          spec:
            type: object
            x-kubernetes-validations:
            - rule: "!('*' in self.policies || 'Create' in self.policies) || has(self.region)"
              fieldPath: .region
              reason: FieldValueRequired
            - rule: self.least <= self.most
              messageExpression: "'least must not exceed %d'.format([self.most])"
            - rule: has(self.owner) == has(oldSelf.owner)
            - rule: "self.?tls.?mode.orValue('Off') != 'Strict' || self.?tls.secret.hasValue()"
              fieldPath: .tls.secret
            - rule: "!has(self.x__dash__trace) || self.x__dash__trace != self.__namespace__"
              fieldPath: "['x-trace']"
            properties:
              policies: {type: array, maxItems: 4, default: ["*"], items: {type: string, maxLength: 10}}
              region: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: it cannot change}]}
              owner: {type: string, nullable: true}
              least: {type: integer, default: 1}
              most: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              namespace: {type: string, maxLength: 20}
              x-trace: {type: string, maxLength: 20}
              class:
                type: string
                x-kubernetes-validations:
                - {rule: "self != 'old' || oldSelf.orValue('') == 'old'", optionalOldSelf: true}
              tls:
                type: object
                properties: {mode: {type: string, enum: ["Off", Strict]}, secret: {type: string}}
              auth:
                type: object
                x-kubernetes-validations:
                - rule: "[has(self.token), has(self.key), has(self.role)].filter(x, x).size() == 1"
                - rule: "(has(self.token)?1:0) + (has(self.key)?1:0) <= 1"
                properties: {token: {type: string}, key: {type: string}, role: {type: string}}
              zones:
                type: array
                maxItems: 5
                x-kubernetes-list-type: set
                items: {type: string, maxLength: 10}
                x-kubernetes-validations: [{rule: self == oldSelf}]
              history:
                type: array
                maxItems: 5
                items: {type: string, maxLength: 10}
                x-kubernetes-validations: [{rule: "oldSelf.all(x, x in self)"}]
              listeners:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-validations:
                - rule: "self.all(a, self.exists_one(b, a.port == b.port && (has(a.host) ? has(b.host) && a.host == b.host : !has(b.host))))"
                - rule: "self.exists(a, a.host == 'main')"
                items:
                  type: object
                  required: [name, port]
                  properties:
                    name: {type: string, maxLength: 10}
                    port: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}
                    host: {type: string, maxLength: 30}
              labels:
                type: object
                maxProperties: 4
                additionalProperties:
                  type: string
                  maxLength: 10
                  x-kubernetes-validations: [{rule: self.startsWith(oldSelf)}]
                x-kubernetes-validations:
                - rule: self.all(k, !k.find("^[^/]+").endsWith("k8s.io") && self[k] != '')
              surge:
                x-kubernetes-int-or-string: true
                maxLength: 5
                x-kubernetes-validations:
                - rule: "type(self) == int ? self >= 0 : self.matches('^\\\\d+%$')"
              weight: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: self > 0}]}
              memory:
                x-kubernetes-int-or-string: true
                maxLength: 20
                x-kubernetes-validations:
                - rule: "quantity(string(self)).compareTo(quantity('1Gi')) <= 0"
              timeout: {type: string, maxLength: 20, x-kubernetes-validations: [{rule: "duration(self) >= duration('1ms')"}]}
              window:
                type: object
                x-kubernetes-validations: [{rule: self.start + self.length <= self.end}]
                properties:
                  start: {type: string, format: date}
                  length: {type: string, format: duration}
                  end: {type: string, format: date-time}
              key: {type: string, format: byte, maxLength: 20, x-kubernetes-validations: [{rule: size(self) == 3}]}
              share: {type: number, x-kubernetes-validations: [{rule: self * 2.0 <= 3.0}]}
              parts: {type: integer, x-kubernetes-validations: [{rule: 12 / self * self * self > 0}]}
              endpoint:
                type: string
                maxLength: 100
                x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() in ['http', 'https']"}]
              network:
                type: object
                x-kubernetes-validations: [{rule: cidr(self.range).containsIP(self.gateway)}]
                properties: {range: {type: string, maxLength: 50}, gateway: {type: string, maxLength: 50}}
              path:
                type: string
                maxLength: 50
                x-kubernetes-validations:
                - rule: self.matches(r"""^(?:[-a-z/.']|%[0-9a-f]{2})+$""") && !self.contains('//')
                - rule: self.split('/')[1] != '..'
              template:
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-validations: [{rule: "self.kind == 'Job' && self.metadata.name != 'a'"}, {rule: self == oldSelf}]
---
apiVersion: rules.custom.example.com/v1
kind: Cluster
metadata: {name: full}
spec:
  region: north
  owner: me
  most: 3
  namespace: a
  x-trace: b
  class: new
  tls: {mode: Strict, secret: a}
  auth: {token: a}
  zones: [a, b]
  history: [a]
  listeners: [{name: a, port: 80}, {name: b, port: 80, host: main}]
  labels: {example.com/a: b}
  surge: 25%
  weight: 1
  memory: 512Mi
  timeout: 1.5s
  window: {start: "2030-01-31", length: 1d, end: "2030-02-01T02:00:00+02:00"}
  key: YWJj
  share: 1
  parts: 3
  endpoint: https://example.com
  network: {range: 10.0.0.0/8, gateway: 10.0.0.1}
  path: /it's/%20
  template: {apiVersion: batch/v1, kind: Job, metadata: {name: b}, spec: {a: 1}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: samples.rules.custom.example.com}
spec:
  group: rules.custom.example.com
  names: {kind: Sample, plural: samples}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            type: object
            properties:
              word: {type: string, maxLength: 40}
              three: {type: integer}
              numbers: {type: array, maxItems: 5, items: {type: integer}}
              names: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: string, maxLength: 9}}
              pairs: {type: object, maxProperties: 5, additionalProperties: {type: string, maxLength: 9}}
              rows:
                type: array
                maxItems: 5
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [id]
                items: {type: object, required: [id], properties: {id: {type: integer}, size: {type: integer}}}
              time: {type: string, maxLength: 40, format: date-time}
              span: {type: string, maxLength: 20, format: duration}
              none: {type: object, properties: {a: {type: string, maxLength: 9}}}
            x-kubernetes-validations:
            # Literals and operators
            - rule: |-
                !!true && -0x10 == -16 && -9223372036854775808 < 0 && 1e3 == 1000.0 && .5 == 0.5 && 0xFu == 15u // a comment
            - rule: |-
                """it"s""" == 'it\"s' && r'\d' == '\\d' && '\x41\101\u0041' == 'AAA' && b'\xff\377'.size() == 2
            - rule: |-
                1 + self.three * 2 == 7 && -7 / 2 == -3 && -7 % 2 == -1 && 1.0 / 0.0 > 1e300 && 1 < 1.5 && dyn(1u) == 1
            - rule: |-
                b'a' < b'b' && 'a' < self.word && false < true && [1, 2,] + [3] == self.numbers && {'a': 1, 'a': 2}.a == 2
            - rule: |-
                (self.none.a == '' || true) && !(self.none.a == '' && false)
            # Macros
            - rule: |-
                ![0, 1].all(x, 1 / x > 5) && [0, 1].exists(x, 1 / x == 1) && self.numbers.exists_one(x, x > 2)
            - rule: |-
                self.numbers.map(x, x > 1, x * 2) == [4, 6] && self.numbers.filter(x, x != 2) == [1, 3] && self.pairs.map(k, k) == ['k']
            - rule: |-
                has(self.pairs.k) && !has(self.pairs.z) && 'k' in self.pairs && size(self.pairs) == 1 && self.pairs == {'k': 'v'}
            # Conversions
            - rule: |-
                type(self.word) == string && type(self.numbers) == list && type(self.span) == google.protobuf.Duration
            - rule: |-
                int('+3') == self.three && int(-2.9) == -2 && uint('3') == 3u && double('1e3') == 1000.0 && bool('T')
            - rule: |-
                string(1.0) == '1' && string(1000000.0) == '1e+06' && string(0.00001) == '1e-05' && string(bytes('é')) == 'é'
            # Optional values
            - rule: |-
                self.?none.a.orValue('n') == 'n' && !has(self.?none.a) && self.pairs[?'k'].value() == 'v' && !self.numbers[?5].hasValue()
            - rule: |-
                self.?three.optMap(x, x + 1).value() == 4 && self.?none.optFlatMap(x, x.?a).or(optional.of('z')).value() == 'z'
            - rule: |-
                [?self.?word, ?self.?none.a] == ['abc'] && {?'a': self.?none.a} == {} && !optional.ofNonZeroValue('').hasValue()
            # Text
            - rule: |-
                size('é') == 1 && 'éb'.charAt(1) == 'b' && 'éb'.indexOf('b') == 1 && 'abab'.indexOf('ab', 1) == 2 && 'abab'.lastIndexOf('ab', 1) == 0
            - rule: |-
                self.word.substring(1, 2) == 'b' && self.word.split('') == ['a', 'b', 'c'] && 'a,b,c'.split(',', 2) == ['a', 'b,c']
            - rule: |-
                'aaa'.replace('a', 'b', -1) == 'bbb' && 'aaa'.replace('a', 'b', 1) == 'baa' && ' a\t'.trim() == 'a' && 'ÉA'.lowerAscii() == 'Éa'
            - rule: |-
                self.names.join('-') in ['a-b'] && 'éa'.upperAscii() == 'éA' && strings.quote('a"\n') == '"a\\"\\n"'
            - rule: |-
                'a1b22'.findAll('[0-9]+') == ['1', '22'] && 'a1b22'.findAll('[0-9]+', 1) == ['1'] && 'xabc'.matches(self.word)
            - rule: |-
                '%s %d %.2f %x %% %s'.format(['a', 1, 2.5, 255, ['a']]) == 'a 1 2.50 ff % ["a"]'
            # Lists
            - rule: |-
                self.numbers.isSorted() && self.numbers.sum() == 6 && self.numbers.min() == 1 && self.names.max() == 'b' && self.numbers.lastIndexOf(2) == 1
            - rule: |-
                sets.contains(self.numbers, [1, 1]) && sets.equivalent(self.numbers, [3, 2, 1, 1]) && !sets.intersects(self.numbers, [4])
            - rule: |-
                self.names == ['b', 'a'] && size(self.names + ['a', 'c']) == 3 && size(['a', 'c'] + self.names) == 4
            - rule: |-
                self.rows == [self.rows[1], self.rows[0]] && size(self.rows + self.rows) == 2
            # Times
            - rule: |-
                string(self.time) == '2030-03-01T01:02:03.5+02:00' && string(duration('1m30s')) == '90s'
            - rule: |-
                self.time.getFullYear() == 2030 && self.time.getMonth() == 1 && self.time.getDate() == 28 && self.time.getDayOfYear() == 58
            - rule: |-
                self.time.getDayOfWeek() == 4 && self.time.getHours() == 23 && self.time.getHours('+05:30') == 4 && self.time.getMilliseconds() == 500
            - rule: |-
                self.span.getHours() == 36 && self.time + self.span - self.time == duration('36h') && int(timestamp('1970-01-01T00:01:00Z')) == 60
            # URLs and addresses
            - rule: |-
                url('https://[::1]:443/a b').getHostname() == '::1' && url('https://a:443/a b').getEscapedPath() == '/a%20b'
            - rule: |-
                url('https://a:443').getPort() == '443' && url('/a').getHost() == '' && url('/?x=1&x=2&y#f').getQuery() == {'x': ['1', '2'], 'y': ['']}
            - rule: |-
                isIP('::1') && !isIP('::ffff:1.2.3.4') && ip('::1').isLoopback() && ip('::1').family() == 6 && !ip.isCanonical('2001:DB8::1')
            - rule: |-
                ip('0.0.0.0').isUnspecified() && ip('ff02::1').isLinkLocalMulticast() && ip('169.254.0.1').isLinkLocalUnicast() && ip('10.0.0.1').isGlobalUnicast()
            - rule: |-
                !isCIDR('10.0.0.0/33') && cidr('10.0.0.0/8').containsCIDR('10.0.0.0/16') && string(cidr('10.0.0.1/8').masked()) == '10.0.0.0/8'
            - rule: |-
                string(cidr('10.0.0.1/8').ip()) == '10.0.0.1' && cidr('::/64').prefixLength() == 64 && ['::1'].all(ip, ip.size() == 3)
            # Quantities
            - rule: |-
                quantity('1.5k').asInteger() == 1500 && !quantity('1.5Gi').isInteger() && !quantity('1000m').isInteger() && !isQuantity('1GB')
            - rule: |-
                quantity('1k').sub(20).add(quantity('1Ki')).asInteger() == 2004 && sign(quantity('-1')) == -1 && quantity('1Gi').isGreaterThan(quantity('1G'))
            - rule: |-
                quantity('100m').asApproximateFloat() == 0.1 && quantity('700m').asApproximateFloat() != 0.7
---
apiVersion: rules.custom.example.com/v1
kind: Sample
metadata: {name: full}
spec:
  word: abc
  three: 3
  numbers: [1, 2, 3]
  names: [a, b]
  pairs: {k: v}
  rows: [{id: 1, size: 1}, {id: 2}]
  time: "2030-03-01T01:02:03.5+02:00"
  span: 1d12h
