"""Calls the core, and puts what it says in the terms of a Python caller."""

from __future__ import annotations

from . import _native
from ._errors import Error
from ._results import Diagnostic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def call(operation: str, request: dict[str, Any], schemas: _native.PreparedSchemas | None = None) -> Any:
    try:
        answer = _native.call(operation, request, schemas)
    except Error as error:
        failure = _reworded(error, request)
    else:
        if "inputs" in request and isinstance(answer, dict) and answer.get("ok") is False:
            rows = [answer, *answer.get("resources", ())]
            _advise([found for row in rows for found in row.get("diagnostics", ())], request)
        return answer
    raise failure


def plain(value: object, argument: str) -> Any:
    """Gives an argument as plain data, for the few that are looked into on this side."""
    return _native.plain({argument: value})[argument]


def prepare_schemas(request: dict[str, Any]) -> _native.PreparedSchemas:
    try:
        return _native.prepare_schemas(request)
    except Error as error:
        failure = _reworded(error, request)
    raise failure


def _reworded(error: Error, request: dict[str, Any]) -> Error:
    findings = [dict(found._data) for found in (error.diagnostic, *error.diagnostics)]
    _advise(findings, request)
    for found in findings:
        found["message"] = _with_keyword_names(found["message"], request)
    cause, *others = map(Diagnostic, findings)
    return type(error)(cause, others)


def _with_keyword_names(message: str, request: dict[str, Any]) -> str:
    """Turns a leading place in the request, such as `options.fieldManager`, into `field_manager`."""
    import re

    def snake_case(text: str) -> str:
        return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", text)

    start = re.match(r"`(\w+)", message)
    if not start or start[1] not in request:
        return message
    place = re.match(
        r"`(?:render\.)?(?:options\.|reading\.|sources\.)?((?:limits\.)?\w+)(?:(\[\d+\])\.(?:object|text)\b)?",
        message,
    )
    if not place:
        return message
    rest = message[place.end() :]
    if rest.startswith("` is unknown"):
        rest = snake_case(rest)
    return f"`{snake_case(place[1])}{place[2] or ''}{rest}"


def _advise(findings: list[dict[str, Any]], request: dict[str, Any]) -> None:
    """Adds help to the finding on a `str` that was meant as an address."""
    render = request.get("render", {})
    parts = (*request.values(), *render.values(), *render.get("sources", {}).values())
    inputs = (item for value in parts if isinstance(value, list) for item in value)
    texts = (item.get("text") for item in inputs if isinstance(item, dict))
    advice = {len(text) + 1: help for text in texts if isinstance(text, str) and (help := _advice(text))}
    for found in findings if advice else ():
        if (found["file"], found["line"], found["column"]) == (None, 1, 1):
            found["help"] = advice.get(found["endColumn"], found["help"])


def _advice(text: str) -> str | None:
    if "\n" in text or ": " in text or text.startswith(("{", "[")):
        return None
    if text.startswith(("http://", "https://")):
        return "a `str` is content: to fetch a URL, pass a `kmanifest.Url`"
    if " " not in text or text.endswith((".yaml", ".yml", ".json")):
        return "a `str` is content: to read a file or a folder, pass a `pathlib.Path`"
    return None
