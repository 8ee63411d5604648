"""Validation."""

from __future__ import annotations

import os

from ._call import call
from ._inputs import as_inputs, as_list, as_reading
from ._results import ValidationReport
from ._schemas import prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from typing_extensions import Unpack

    from ._inputs import Inputs, Strings
    from ._schemas import Schemas
    from .types import PodSecurityLevel, Reading, ReportFormat, SeverityLevel, Waiver

    Catalogs = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def validate(
    inputs: Inputs,
    *,
    schemas: Schemas | Inputs | None = None,
    catalogs: Catalogs = (),
    kubernetes_version: str | None = None,
    old: Inputs = (),
    existing: Inputs = (),
    pod_security: PodSecurityLevel | None = None,
    require_schemas: bool = False,
    allow_empty: bool = False,
    silence: Strings = (),
    severities: Mapping[str, SeverityLevel] | None = None,
    warnings_as_errors: bool = False,
    waivers: Sequence[Waiver] = (),
    partial: bool = False,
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

    Schemas that are lacking are looked for in `catalogs`: folders, URL templates, or
    `"datreeio/CRDs-catalog"`. A catalogue that cannot be read raises an error.

    Namespaces, LimitRanges and policies among the inputs and the `existing` objects admit the others.
    `pod_security` is the level to enforce where no label of a Namespace sets one.

    A manifest of one of the `old` objects, live or earlier manifests, is checked as its update. Warnings
    and notes with a code in `silence` are left out. With `output`, `report.output` has the report as text.

    `severities` gives the findings with a code another severity, and `warnings_as_errors` fails on warnings.
    Each of the `waivers`, and a comment `# kmanifest: waive CODE: REASON`, leaves findings out. One that
    matches nothing gets a warning, unless `partial` says that the inputs are only some of the files.
    """
    options = {
        "requireSchemas": require_schemas,
        "allowEmpty": allow_empty,
        "sensitive": as_list(sensitive),
        "visible": as_list(visible),
        "showSecrets": show_secrets,
        "silence": as_list(silence),
        "podSecurity": pod_security,
        "severities": {} if severities is None else severities,
        "warningsAsErrors": warnings_as_errors,
        "waivers": waivers,
        "partial": partial,
    }
    request = {
        "inputs": as_inputs(inputs),
        "old": as_inputs(old, "old"),
        "existing": as_inputs(existing, "existing"),
        "catalogs": _as_catalogs(catalogs),
        "output": output,
        "options": options,
        "reading": as_reading(reading),
    }
    return ValidationReport(call("validate", request, prepared(schemas, kubernetes_version)))


def _as_catalogs(catalogs: object) -> object:
    """What is neither text nor a path is left for the core to refuse."""
    listed = [catalogs] if isinstance(catalogs, os.PathLike) else as_list(catalogs)
    if not isinstance(listed, list):
        return listed
    return [os.fsdecode(item) if isinstance(item, os.PathLike) else item for item in listed]
