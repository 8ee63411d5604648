# The first inputs of each target.
loader:
- "---\n# Source: a/crds/b.yaml\n---\nkind: Secret\nstringData: {a:b, c: {d}, e:, f: [g:, -, \"\\'\"], h: \"kind: Secret\"}\n"
- |
  apiVersion: v1
  kind: List
  items:
  - &a {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: !!binary YQ==, 010: 1e3}}
  - <<: *a
    ? stringData
    : {k: "\u00e9\t", l: 'it''s'}
  ...
  --- [1, ~]
- |
  %YAML 1.1
  ---
  # Source: a/b.yaml
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a}
  spec:
    selector: {matchLabels: {a: b}}
    template:
      metadata: {labels: {a: b}}
      spec:
        containers:
        - name: a
          image: |2+
             a

          ports: [{containerPort: 0x50}]
- '{"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"port": 1.5e2}], "clusterIP": "10.0.0.1"}} {"a": null}'
- |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: as.b.c}
  spec:
    group: b.c
    scope: Cluster
    names: {kind: A, plural: as}
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {s: {type: string,
       pattern: '^a+\d$', x-kubernetes-validations: [{rule: "self.split('a').all(x, size(x) < 3 && quantity(x).sign() > 0)"}]}}}}}
  ---
  {apiVersion: b.c/v1, kind: A, metadata: {name: a}, s: aa1}
fast_yaml:
- "a: 1\nb:\n- x\n- k: 2\n  z: [1, \"a\", {b: c}, []]\n"
- "a: |\n  x\n\n   y\nb: >-\n  p\n  q\n\n  r\n# c\nc: |+\n x\n\n"
- "a: \"x\\n \\\n  y\n\n  \\u00e9\\x41\"\n'b': 'it''s\n  z' # d\n"
- "---\n# c\na: b\n  c\n\n  d # e\nf:\n  é:g\nh:\n  - - a\n    - -1\n  -\n    c:\n  -\n"
paths:
- a.b[0].name
- a.b[name=x,c="1.5"].*
- Pod:a["d.e"]
- a>b>c[*]=1
- data.g.h
- $..b[?@.c > 1 && match(@.name, 'x.*')][0:2:1, -1]
- '{.a.d\.e-f}'
quantities:
- 1.5Gi|1536Mi
- 100m|0.1
- 1e3|2k
- +.5E|9223372036854775807
- 12e-3|1n
merge:
- |
  containers: [{name: a, env: [{name: b, value: c}], ports: [{containerPort: 1}]}, {name: d}]
  volumes: [{name: v, emptyDir: {}}]
  ---
  $setElementOrder/containers: [{name: d}, {name: a}]
  containers: [{name: a, env: [{name: b, $patch: delete}], ports: [{$patch: replace}]}]
  volumes: [{name: v, $retainKeys: [name], emptyDir: null}]
- |
  {a: [1, 2], b: {c/d: 1}}
  ---
  [{op: move, from: /a/0, path: /b/c~1d}, {op: copy, from: /b, path: /a/-}, {op: test, path: /a/0, value: 2}]
- |
  {kind: Pod, apiVersion: v1, metadata: {finalizers: [a, b]}}
  ---
  {kind: Pod, apiVersion: v1, metadata: {$deleteFromPrimitiveList/finalizers: [a], labels: {$patch: replace}}}
  ---
  {kind: Pod, apiVersion: v1, metadata: {labels: {a: b}}}
template:
- "{% for k, v in a.items() %}{{ s.strip('x').replace('a', k).split(',', 1) }}{{ s.count('') }}{{ s.upper() }}{% endfor %}"
- "{{ s.rfind('é') }}{{ s.startswith(('a', s)) }}{{ ','.join(s.title().splitlines(true)) }}{{ a.get('z', 1) | string }}"
- "{% for k, v in a | items if k %}{{ k | quote }}: {{ v | to_yaml | indent(2) }}{% else %}x{% endfor %}\n---\n"
- "{% macro m(x, y=2) %}{{ x * y ~ s[::-1] }}{% endmacro %}{{ m(n) | b64encode | b64decode | nindent(1) }}"
- "{%- set l = range(9) | batch(2) | list -%}{# c #}{% if l[0] in l %}{{ l | to_json }}{% elif z %}{% endif %}"
- "{{ '%5.2f' | format(n ** 2 // 3) }} {{ a.b | map(attribute='name') | sort | join(',') }}{% raw %}{{{% endraw %}"
- "{{ 1.5 | round(1) | int }} {{ s | replace('a', 'b') | title | trim | split('é') | slice(2) | list }}"
go_template:
- '# {{ range $i, $v := .context.a.b }}{{ if eq $i 0 }}{{ $v.name | upper | quote }}{{ else }}{{ break }}{{ end }}{{ end }}'
- '{{- define "a" }}{{ toYaml . | fromYaml | toJson }}{{ end }}# {{ include "a" .context | trunc 5 | b64enc }}'
- '# {{ printf "%-5.2f %x %q %v" 1.5 3 "a" (list 1 nil) }} {{ substr 1 3 "abc" | repeat 2 | wrap 3 | abbrev 4 | len }}'
- '# {{ regexReplaceAll "(a+)" "aa" "${1}" }} {{ semverCompare "^1.x || ~2.3" "1.2.3" }} {{ dateModify "-1.5h" now | date "2006" }}'
- '# {{ slice (until 5) 1 3 | chunk 2 }} {{ div (mul 7 2) 3 | mod 9 }} {{ round 1.55 1 }} {{ seq 1 2 7 }} {{ dig "a" 1 (dict) }}'
- |
  apiVersion: v1
  kind: A
  metadata:
    annotations:
      {{ setResourceNameAnnotation "a" }}
  data: {{ merge (dict "a" 1) .context | toYaml | nindent 2 }}
editor:
  - "spec.containers[name=a].image=b\napiVersion: v1\nkind: Pod\nmetdata: {name: a}\nspec:\n  containers:\n  - name: a # c\n    image: 'x'\n    hostname: 1\n"
  - "a.b[0]\na: &x\n  b: [1, {c: d}]\ne: !!str |+\n  text\n\nf: {<<: *x}\n"
  - "a.c={d: [1]}\n{\n  \"a\": {\"b\": 1}\n}\n---\n? k\n: - - z\n"
  - "data.a.b=1\nknd: List\napiVersion: batch/v1beta1\nitems:\n- {apiVersion: v1, kind: ConfigMap, data: {a: no}}\r\n"
cel:
  - "self.n + 1 > 2 && self.s.size() < 9"
  - "self.l.all(x, x.matches('^[a-z]') || isIP(x))"
  - "has(self.m.k) ? self.m.k > 1.0 : self.?s.orValue('') == ''"
  - "'%d %s'.format([self.n, self.s]).split(' ')[0] == '3'"
  - "quantity('1Gi').isGreaterThan(quantity('1')) && duration('1h') > duration('1s')"
