"""Keeps the secrets in a function's request out of what it logs, through whichever logger."""

from __future__ import annotations

import logging
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from .._redact import scrub

# A shorter part of a credentials file, such as `true`, says nothing of it.
_SHORTEST_PART = 6

_secrets: ContextVar[list[dict[str, Any]] | None] = ContextVar("secrets", default=None)


@contextmanager
def hiding_secrets_of(request: dict[str, Any]) -> Iterator[None]:
    """It holds for this thread, and for the tasks that it starts."""
    if not isinstance(make := logging.getLogRecordFactory(), _ScrubbedRecords):
        logging.setLogRecordFactory(_ScrubbedRecords(make))
    token = _secrets.set(list(_secrets_in(request)))
    try:
        yield
    finally:
        _secrets.reset(token)


def scrubbed(text: str) -> str:
    secrets = _secrets.get()
    return scrub(text.encode(errors="replace").decode(), secrets) if secrets else text


class _ScrubbedRecords:
    """Unlike a filter, a factory of records sees those of every logger. It leaves alone all but a call's."""

    def __init__(self, make: Any) -> None:
        self._make = make

    def __call__(self, *arguments: Any, **keywords: Any) -> logging.LogRecord:
        record: logging.LogRecord = self._make(*arguments, **keywords)
        if _secrets.get():
            try:
                message = record.getMessage()
            except Exception:
                # Logging would report the fault along with the arguments.
                message = str(record.msg)
            record.msg, record.args = scrubbed(message), ()
            if record.exc_info:
                record.exc_text = scrubbed(logging.Formatter().formatException(record.exc_info))
                record.exc_info = None
        return record


def _secrets_in(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for credential in request.get("credentials", {}).values():
        yield _as_secret(credential.get("credentialData", {}).get("data", {}))
    for resource in _resources_in(request):
        if details := resource.get("connectionDetails"):
            yield _as_secret(details)
        if "kind" in resource.get("resource", {}):
            yield resource["resource"]


def _resources_in(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for state in (request.get("observed", {}), request.get("desired", {})):
        yield state.get("composite", {})
        yield from state.get("resources", {}).values()
    for field in ("requiredResources", "extraResources"):
        for found in request.get(field, {}).values():
            yield from found.get("items", ())


def _as_secret(data: dict[str, str]) -> dict[str, Any]:
    parts = (part for value in data.values() for part in _parts(b64decode(value).decode(errors="replace")))
    named = {f"part {index}": part for index, part in enumerate(parts)}
    return {"apiVersion": "v1", "kind": "Secret", "data": data, "stringData": named}


def _parts(file: str) -> Iterator[str]:
    """The values in a file of JSON, YAML or `key = value` lines, which a function may take apart."""
    values = (value.strip(" \t\r\"'{}[]") for value in re.findall(r"[:=]([^\n,]*)", file))
    return (value for value in values if len(value) >= _SHORTEST_PART)
