"""Times, and the objects of other libraries, as data. They are told by their shape, so none is imported."""

from __future__ import annotations

import re
from datetime import date, datetime, timezone
from functools import cache
from typing import Any

from . import _native
from ._errors import Error

# The server reads these as a `MicroTime`, which needs all six digits even if they are zero.
_MICRO_TIMES = ("acquireTime", "eventTime", "lastObservedTime", "pingTime", "renewTime")
# Such as `V1Pod`. A kind that two groups have starts with its group, as in `EventsV1Event`.
_CLASS_NAME = re.compile(r"([A-Z][a-z]+)?(V\d+(?:(?:alpha|beta)\d+)?)([A-Z]\w+)")


def as_data(value: Any, key: str = "") -> str | dict[str, Any] | None:
    """Converts one level, or gives `None`. The native module calls it for each type that is not JSON."""
    if isinstance(value, datetime):
        return _time(value, key)
    if isinstance(value, date):
        return value.isoformat()
    # A model's own `to_dict` has Python's names, such as `api_version`.
    if isinstance(names := getattr(type(value), "attribute_map", None), dict):
        fields = {name: it for ours, name in names.items() if (it := getattr(value, ours)) is not None}
        return {**_type_of(value.__class__), **fields}
    data = value.to_dict() if callable(getattr(type(value), "to_dict", None)) else None
    return dict(data) if isinstance(data, dict) else None


def _time(time: datetime, key: str) -> str | None:
    # With no zone it is in UTC, as in YAML.
    try:
        utc = time if time.utcoffset() is None else time.astimezone(timezone.utc)
    except OverflowError:
        return None
    return (
        utc.replace(tzinfo=None).isoformat(timespec="microseconds" if key in _MICRO_TIMES else "auto") + "Z"
    )


@cache
def _type_of(model: type) -> dict[str, str]:
    """The official client leaves `apiVersion` and `kind` out of new models, and of the items of a list."""
    official = next((it for it in model.__mro__ if it.__module__.startswith("kubernetes")), None)
    is_object = {"apiVersion", "kind", "metadata"} <= {*getattr(official, "attribute_map", {}).values()}
    if not (official and is_object and (parts := _CLASS_NAME.fullmatch(official.__name__))):
        return {}
    prefix, version, kind = parts.groups()
    group = _group_of(kind.removesuffix("List"), prefix)
    return {} if group is None else {"apiVersion": f"{group}/{version.lower()}".lstrip("/"), "kind": kind}


def _group_of(kind: str, prefix: str | None) -> str | None:
    if prefix:
        return "" if prefix == "Core" else f"{prefix.lower()}.k8s.io"
    try:
        manifest = _native.call("manifestOf", {"inputs": [], "options": {"kind": kind, "name": "a"}})
    except Error:
        return None
    return str(manifest["apiVersion"].rpartition("/")[0])
