"""Masking."""

from __future__ import annotations

from ._call import call
from ._errors import bad_argument
from ._inputs import as_key, as_list
from ._results import Redaction

TYPE_CHECKING = False
if not TYPE_CHECKING:

    def overload(function):
        return function

else:
    from collections.abc import Iterable, Sequence
    from typing import Any, overload

    from ._inputs import Object, Strings


@overload
def redact(
    object: Object, *, paths: Strings = (), visible: Strings = (), key: bytes | None = None
) -> dict[str, Any]: ...
@overload
def redact(
    object: Sequence[Object], *, paths: Strings = (), visible: Strings = (), key: bytes | None = None
) -> list[dict[str, Any]]: ...
def redact(
    object: Object | Sequence[Object], *, paths: Strings = (), visible: Strings = (), key: bytes | None = None
) -> Any:
    """Gives a copy of a dict, or of a list of dicts, with Secrets, credentials and `paths` masked.

    What the `visible` paths match stays. With a `key`, keyed hashes stand for the values, so that equal ones
    can be recognised.
    """
    return call("redact", _request(object, paths, visible, key))


def redact_report(
    object: Object | Sequence[Object], *, paths: Strings = (), visible: Strings = (), key: bytes | None = None
) -> Redaction:
    """Like `redact`, but gives a list of copies, what was masked in them and why."""
    return Redaction(call("redactReport", _request(object, paths, visible, key)))


def _request(value: object, paths: Strings, visible: Strings, key: bytes | None) -> dict[str, object]:
    rules = {"paths": as_list(paths), "visible": as_list(visible)}
    return {"object": _parsed(value, "object"), "key": as_key(key), **rules}


def scrub(text: str, objects: Object | Iterable[Object], *, paths: Strings = ()) -> str:
    """Removes the sensitive values of `objects` from text such as a server's error."""
    request = {"text": text, "objects": _parsed(as_list(objects), "objects"), "paths": as_list(paths)}
    scrubbed: str = call("scrub", request)
    return scrubbed


def _parsed(value: object, argument: str) -> object:
    # Text has no fields to mask, so its secrets would pass unnoticed.
    items = value if isinstance(value, (list, tuple)) else [value]
    if any(isinstance(item, str) for item in items):
        raise bad_argument(f"`{argument}` must be a dict or a list of dicts", "`load` the text first")
    return value
