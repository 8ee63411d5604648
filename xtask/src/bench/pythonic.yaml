# What examples/composition/composition.yaml composes, for function-pythonic.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: webapp
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1, kind: WebApp}
  mode: Pipeline
  pipeline:
  - step: everything
    functionRef: {name: function-pythonic}
    input:
      apiVersion: pythonic.fn.crossplane.io/v1alpha1
      kind: Composite
      composite: |
        class WebApp(BaseComposite):
          def compose(self):
            deployment = self.resources.deployment('apps/v1', 'Deployment')
            deployment.spec.replicas = self.spec.replicas or 1
            deployment.spec.selector.matchLabels.app = self.metadata.name
            deployment.spec.template.metadata.labels.app = self.metadata.name
            deployment.spec.template.spec.containers = [{'name': 'web', 'image': self.spec.image}]
            for region in self.spec.regions:
              self.resources[f'settings-{region}']('v1', 'ConfigMap').data.region = str(region).upper()
            service = self.resources.service('v1', 'Service')
            service.spec.ports = [{'port': 80}]
            service.spec.selector.app = self.metadata.name
            if service.observed.spec.clusterIP:
              self.status.address = service.observed.spec.clusterIP
