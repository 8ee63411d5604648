"""Diffs and fingerprints."""

from __future__ import annotations

from ._call import call
from ._inputs import as_inputs, as_key, as_list, as_reading
from ._results import DiffReport, FingerprintReport
from ._schemas import prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Unpack

    from ._inputs import Inputs, Object, Strings
    from ._schemas import Schemas
    from .types import FingerprintFormat, Reading


def diff(
    desired: Inputs,
    live: Inputs,
    *,
    ignore: Strings = (),
    additions: bool = False,
    field_manager: str | None = None,
    allow_empty: bool = False,
    sensitive: Strings = (),
    visible: Strings = (),
    show_secrets: bool = False,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    **reading: Unpack[Reading],
) -> DiffReport:
    """Finds where live objects, in any order, depart from their manifests.

    Only fields that a manifest sets are compared, less the paths in `ignore`. `additions` also reports
    what field managers other than `field_manager` added.
    A `desired` with no objects is an error among the report's notes, unless `allow_empty` is set.
    Secrets, credentials and `sensitive` paths are masked, unless `show_secrets` is set.
    The `visible` paths are never masked.
    """
    options = {
        "ignore": as_list(ignore),
        "additions": additions,
        "fieldManager": field_manager,
        "allowEmpty": allow_empty,
        "sensitive": as_list(sensitive),
        "visible": as_list(visible),
        "showSecrets": show_secrets,
    }
    request = {
        "desired": as_inputs(desired, "desired"),
        "live": as_inputs(live, "live"),
        "options": options,
        "reading": as_reading(reading),
    }
    return DiffReport(call("diff", request, prepared(schemas, kubernetes_version)))


def diff_manifests(
    desired: Inputs,
    old: Inputs,
    *,
    ignore: Strings = (),
    allow_empty: bool = False,
    sensitive: Strings = (),
    visible: Strings = (),
    show_secrets: bool = False,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    **reading: Unpack[Reading],
) -> DiffReport:
    """Like `diff`, but compares new manifests with old ones, removed fields and objects included.

    An object that several files have, such as one for each environment, is paired by their paths.
    """
    options = {
        "ignore": as_list(ignore),
        "allowEmpty": allow_empty,
        "sensitive": as_list(sensitive),
        "visible": as_list(visible),
        "showSecrets": show_secrets,
    }
    request = {
        "desired": as_inputs(desired, "desired"),
        "old": as_inputs(old, "old"),
        "options": options,
        "reading": as_reading(reading),
    }
    return DiffReport(call("diffManifests", request, prepared(schemas, kubernetes_version)))


def flatten(object: Any) -> dict[str, str]:
    """Gives the text of every value of an object, by its path. Nothing is masked."""
    return {found["path"]: found["text"] for found in call("flatten", {"object": object})}


def fingerprint(
    desired: Object,
    live: Object | None = None,
    *,
    format: FingerprintFormat = "v1",
    ignore: Strings = (),
    key: bytes | None = None,
    unkeyed: bool = False,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> str:
    """Hashes the values of `live`, by default `desired` itself, at the paths that `desired` sets.

    Paths in `ignore` are left out. A `key` keeps a stored fingerprint from being used to guess a secret.
    A Secret needs one, unless `unkeyed` is set.
    """
    options = {"format": format, "ignore": as_list(ignore), "key": as_key(key), "unkeyed": unkeyed}
    request = {"desired": desired, "live": live, "options": options}
    digest: str = call("fingerprint", request, prepared(schemas, kubernetes_version))
    return digest


def fingerprints(
    desired: Inputs,
    live: Inputs | None = None,
    *,
    format: FingerprintFormat = "v1",
    ignore: Strings = (),
    key: bytes | None = None,
    unkeyed: bool = False,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    **reading: Unpack[Reading],
) -> FingerprintReport:
    """Gives the `fingerprint` of each of many manifests, each paired with its object in `live`.

    With neither `key` nor `unkeyed`, the row of a Secret has an error and no fingerprint.
    """
    options = {"format": format, "ignore": as_list(ignore), "key": as_key(key), "unkeyed": unkeyed}
    request = {
        "desired": as_inputs(desired, "desired"),
        "live": None if live is None else as_inputs(live, "live"),
        "options": options,
        "reading": as_reading(reading),
    }
    return FingerprintReport(call("fingerprints", request, prepared(schemas, kubernetes_version)))
