"""How the arguments of clients and handles become the parts of a job's request."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from .._call import plain
from .._errors import bad_argument
from .._inputs import _camel_case, as_key, as_list

Selector: TypeAlias = str | Mapping[str, str] | None
FilePath: TypeAlias = str | os.PathLike[str]


def as_options(keywords: Mapping[str, object]) -> dict[str, Any]:
    options = _camel_case(keywords)
    for name, value in options.items():
        if name in ("asGroups", "ignore", "sensitive", "visible"):
            options[name] = as_list(value)
        elif name == "recordKey":
            options[name] = as_key(value)
        elif name == "retry" and isinstance(value, Mapping):
            options[name] = _camel_case(value)
        elif name in ("condition", "stopCondition") and isinstance(value, str):
            options[name] = {"type": value}
    return options


def as_delete_options(body: object) -> dict[str, Any]:
    """Gives our keywords for the API's `DeleteOptions`."""
    if not isinstance(data := plain(body, "body"), dict):
        raise bad_argument("`body` must be a dict or a `V1DeleteOptions`")
    options: dict[str, Any] = {}
    for name, value in data.items():
        if value is None or name in ("apiVersion", "kind"):
            continue
        if name == "propagationPolicy" and isinstance(value, str):
            options["propagation"] = value.lower()
        elif name == "gracePeriodSeconds":
            options["grace_period_seconds"] = value
        elif name == "dryRun" and value == ["All"]:
            options["dry_run"] = True
        elif name == "preconditions" and isinstance(value, dict) and {*value} <= {"uid", "resourceVersion"}:
            options |= {"uid": value.get("uid"), "resource_version": value.get("resourceVersion")}
        else:
            help = "it takes `propagationPolicy`, `gracePeriodSeconds`, `preconditions` and `dryRun: [All]`"
            raise bad_argument(f"`body.{name}` is unknown, or has a wrong value", help)
    return {name: value for name, value in options.items() if value is not None}


def as_target(kind: str, name: str | None, namespace: str | None, api_version: str | None) -> dict[str, Any]:
    return {"apiVersion": api_version, "kind": kind, "namespace": namespace, "name": name}


def as_selector(selector: Selector) -> str | None:
    if not isinstance(selector, Mapping):
        return selector
    terms = [(str(key), str(value)) for key, value in selector.items()]
    if any(mark in key + value for key, value in terms for mark in ",=!()"):
        raise bad_argument("a selector that is a map can only ask for equal values", "pass it as a string")
    return ",".join(f"{key}={value}" for key, value in terms)


def as_path(path: object) -> object:
    return os.fsdecode(path) if isinstance(path, os.PathLike) else path


def reuse_existing() -> str | None:
    return os.environ.get("KMANIFEST_REUSE_EXISTING") or os.environ.get("REUSE_IF_RESOURCE_EXISTS")


def skip_teardown() -> str | None:
    return os.environ.get("KMANIFEST_SKIP_TEARDOWN") or os.environ.get("SKIP_RESOURCE_TEARDOWN")
