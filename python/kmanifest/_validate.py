"""Validation."""

from __future__ import annotations

from ._call import call
from ._inputs import as_inputs, as_list, as_reading
from ._results import ValidationReport
from ._schemas import prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._inputs import Inputs, Strings
    from ._schemas import Schemas
    from .types import PodSecurityLevel, Reading, ReportFormat


def validate(
    inputs: Inputs,
    *,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    old: Inputs = (),
    existing: Inputs = (),
    pod_security: PodSecurityLevel | None = None,
    require_schemas: bool = False,
    allow_empty: bool = False,
    silence: Strings = (),
    output: ReportFormat | None = None,
    sensitive: Strings = (),
    visible: Strings = (),
    show_secrets: bool = False,
    **reading: Unpack[Reading],
) -> ValidationReport:
    """Checks manifests as the API server would. Takes the same inputs as `load`.

    Problems in the manifests, broken YAML included, are in the report and raise nothing. CRDs among the
    inputs count as schemas. A kind with no schema is skipped, or is invalid with `require_schemas`.
    Inputs that hold no objects are an error among the report's notes, unless `allow_empty` is set.
    Findings hide Secrets, credentials and `sensitive` paths, unless `show_secrets` is set.
    The `visible` paths are never hidden.

    Namespaces, LimitRanges and policies among the inputs and the `existing` objects admit the others.
    `pod_security` is the level to enforce where no label of a Namespace sets one.

    A manifest of one of the `old` objects, live or earlier manifests, is checked as its update. Warnings
    and notes with a code in `silence` are left out. With `output`, `report.output` has the report as text.
    """
    options = {
        "requireSchemas": require_schemas,
        "allowEmpty": allow_empty,
        "sensitive": as_list(sensitive),
        "visible": as_list(visible),
        "showSecrets": show_secrets,
        "silence": as_list(silence),
        "podSecurity": pod_security,
    }
    request = {
        "inputs": as_inputs(inputs),
        "old": as_inputs(old, "old"),
        "existing": as_inputs(existing, "existing"),
        "output": output,
        "options": options,
        "reading": as_reading(reading),
    }
    return ValidationReport(call("validate", request, prepared(schemas, kubernetes_version)))
