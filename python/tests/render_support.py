"""Small Compositions, and a function to supply to them."""

from base64 import b64encode

from support import PASSWORD, REPOSITORY

import kmanifest

EXAMPLE = REPOSITORY / "examples/composition"
XR = {"apiVersion": "example.com/v1", "kind": "App", "metadata": {"name": "shop"}, "spec": {"size": 3}}
LOGIN = {
    "apiVersion": "v1",
    "kind": "Secret",
    "metadata": {"name": "login", "namespace": "default"},
    "data": {"password": b64encode(PASSWORD.encode()).decode()},
}
WITH_LOGIN = [{"name": "login", "source": "Secret", "secretRef": LOGIN["metadata"]}]


def composition(*functions, **fields):
    steps = [{"step": name, "functionRef": {"name": name}, **fields} for name in functions]
    return {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "Composition",
        "metadata": {"name": "app"},
        "spec": {"compositeTypeRef": {"apiVersion": "example.com/v1", "kind": "App"}, "pipeline": steps},
    }


def settings(request):
    """Composes a ConfigMap with the XR's size."""
    response = kmanifest.respond_to(request)
    data = {"size": str(request["observed"]["composite"]["resource"]["spec"]["size"])}
    config_map = {"apiVersion": "v1", "kind": "ConfigMap", "data": data}
    response["desired"]["resources"]["settings"] = {"resource": config_map, "ready": "READY_TRUE"}
    return response
