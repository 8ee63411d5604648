apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: webapp
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1, kind: WebApp}
  mode: Pipeline
  pipeline:
  - step: workload
    functionRef: {name: function-go-templating}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- $app := .observed.composite.resource }}
          apiVersion: apps/v1
          kind: Deployment
          metadata:
            annotations:
              {{ setResourceNameAnnotation "deployment" }}
          spec:
            replicas: {{ $app.spec.replicas | default 1 }}
            selector:
              matchLabels: {app: {{ $app.metadata.name }}}
            template:
              metadata:
                labels: {app: {{ $app.metadata.name }}}
              spec:
                containers:
                - name: web
                  image: {{ $app.spec.image | quote }}
          {{- range $app.spec.regions }}
          ---
          apiVersion: v1
          kind: ConfigMap
          metadata:
            annotations:
              {{ setResourceNameAnnotation (print "settings-" .) }}
          data:
            region: {{ upper . }}
          {{- end }}
  - step: network
    functionRef: {name: function-patch-and-transform}
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      resources:
      - name: service
        base:
          apiVersion: v1
          kind: Service
          spec:
            ports: [{port: 80}]
        patches:
        - {type: FromCompositeFieldPath, fromFieldPath: metadata.name, toFieldPath: spec.selector.app}
        - {type: ToCompositeFieldPath, fromFieldPath: spec.clusterIP, toFieldPath: status.address}
  - step: readiness
    functionRef: {name: function-auto-ready}
