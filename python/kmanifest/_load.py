"""Loading, writing and paths."""

from __future__ import annotations

from ._call import call
from ._errors import ManifestWarning
from ._inputs import as_inputs, as_list, as_reading
from ._results import Diagnostic, LoadReport, Selected
from ._schemas import prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from typing_extensions import Unpack

    from ._inputs import Inputs, Object
    from ._schemas import Schemas
    from .types import Reading


def load(
    inputs: Inputs | None = None,
    *,
    api_version: str | None = None,
    kind: str | None = None,
    name: str | None = None,
    generate_name: str | None = None,
    namespace: str | None = None,
    override_namespace: bool = False,
    labels: Mapping[str, str] | None = None,
    annotations: Mapping[str, str] | None = None,
    as_stored: bool = False,
    existing: Inputs = (),
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    **reading: Unpack[Reading],
) -> list[dict[str, Any]]:
    """Loads manifests as kubectl would, and gives plain dicts in input order.

    A `str` or `bytes` is content, a `Path` is a file or a folder, and a dict is an object; a list may mix
    them. `api_version` to `annotations` fill what an object lacks, and with no inputs they make one object.
    `override_namespace` replaces the namespace that an object states. With `as_stored`, each object is as
    a create would store it in a cluster that has the `existing` objects.

    Raises `InputError` if a document is broken. What is only doubtful is a `ManifestWarning`.
    """
    options = {
        "apiVersion": api_version,
        "kind": kind,
        "name": name,
        "generateName": generate_name,
        "namespace": namespace,
        "overrideNamespace": override_namespace,
        "labels": labels or {},
        "annotations": annotations or {},
    }
    request = _request(inputs, options, reading, as_stored, existing)
    answer = call("load", request, prepared(schemas, kubernetes_version))
    for found in answer["diagnostics"]:
        if found["severity"] == "warning":
            from warnings import warn

            warn(ManifestWarning(Diagnostic(found)), stacklevel=2)
    objects: list[dict[str, Any]] = answer["objects"]
    return objects


def load_report(
    inputs: Inputs | None = None,
    *,
    api_version: str | None = None,
    kind: str | None = None,
    name: str | None = None,
    generate_name: str | None = None,
    namespace: str | None = None,
    override_namespace: bool = False,
    labels: Mapping[str, str] | None = None,
    annotations: Mapping[str, str] | None = None,
    as_stored: bool = False,
    existing: Inputs = (),
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    **reading: Unpack[Reading],
) -> LoadReport:
    """Like `load`, but gives what could be loaded, the place of each object, and findings on the rest."""
    options = {
        "apiVersion": api_version,
        "kind": kind,
        "name": name,
        "generateName": generate_name,
        "namespace": namespace,
        "overrideNamespace": override_namespace,
        "labels": labels or {},
        "annotations": annotations or {},
    }
    request = _request(inputs, options, reading, as_stored, existing)
    return LoadReport(call("loadReport", request, prepared(schemas, kubernetes_version)))


def _request(
    inputs: Inputs | None, options: Mapping[str, object], reading: Reading, as_stored: bool, existing: Inputs
) -> dict[str, Any]:
    return {
        # An empty list holds no objects, whereas no inputs ask for an object made of the parameters.
        "inputs": [] if inputs is None else as_inputs(inputs) or [{"text": ""}],
        "options": options,
        "reading": as_reading(reading),
        "asStored": as_stored,
        "existing": as_inputs(existing, "existing"),
    }


def read_yaml(inputs: Inputs, **reading: Unpack[Reading]) -> list[Any]:
    """Reads YAML or JSON as plain data, one value for each document, with kubectl's rules for scalars."""
    documents: list[Any] = call("readYaml", {"inputs": as_inputs(inputs), "reading": as_reading(reading)})
    return documents


def write_yaml(documents: Object | Iterable[Any]) -> str:
    """Writes one dict, or each item of a list, as a YAML document that common readers read back unchanged."""
    text: str = call("writeYaml", {"documents": as_list(documents)})
    return text


def select(object: Any, path: str) -> list[Selected]:
    """Finds the values at a path such as `spec.containers[*].image`, each with its own path."""
    return [Selected(found) for found in call("select", {"object": object, "path": path})]
