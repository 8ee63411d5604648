apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: webapp-python
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1, kind: WebApp}
  mode: Pipeline
  pipeline:
    - step: settings
      functionRef: {name: function-python}
      input:
        apiVersion: python.fn.crossplane.io/v1beta1
        kind: Script
        script: |
          def compose(req, rsp):
              spec = req.observed.composite.resource["spec"]
              for region in spec["regions"]:
                  rsp.desired.resources[f"settings-{region}"].resource.update({
                      "apiVersion": "v1",
                      "kind": "ConfigMap",
                      "metadata": {"name": f"settings-{region}"},
                      "data": {"image": spec["image"], "region": region.upper()},
                  })
