apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: webapp-kcl
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1, kind: WebApp}
  mode: Pipeline
  pipeline:
    - step: settings
      functionRef: {name: function-kcl}
      input:
        apiVersion: krm.kcl.dev/v1alpha1
        kind: KCLInput
        spec:
          source: |
            _xr = option("params").oxr
            items = [{
                apiVersion = "v1"
                kind = "ConfigMap"
                metadata.name = "settings-${place}"
                data = {image = _xr.spec.image, region = place.upper()}
            } for place in _xr.spec.regions]
