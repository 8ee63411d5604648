from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SHOP = REPOSITORY / "examples/shop"
BROKEN = REPOSITORY / "examples/broken"
PASSWORD = "hunter2-hunter2"
TEXT = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
"""


def config_map(name="a", **fields):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, **fields}


def secret(password=PASSWORD):
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "s"},
        "stringData": {"password": password},
    }
