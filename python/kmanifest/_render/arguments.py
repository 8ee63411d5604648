"""How the arguments of a render become a job."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from .._errors import bad_argument
from .._inputs import as_inputs, as_reading
from .._jobs.arguments import FilePath, as_options
from .._jobs.link import Link, Linked
from .._schemas import Schemas, prepared
from ..protocol import CompositionFunction
from ..types import Reading, RenderOptions
from . import interpreter, pythonic

if TYPE_CHECKING:
    from .._inputs import Inputs

    Composition: TypeAlias = Inputs | type | None

_INPUTS = ("functions", "observed", "required", "credentials", "required_schemas", "xrds")
_OF_THE_JOB = ("addresses", "allow_development", "timeout")
_OF_SCRIPTS = ("allow_kcl", "allow_kcl_fetch", "kcl_sources", "function_folders")
_OF_PYTHONIC = ("python_path", "render_unknowns", "crossplane_v1")


class RenderArguments(RenderOptions, Reading, total=False):
    """The keywords of `render` and `async_render`."""

    functions: Inputs
    observed: Inputs
    required: Inputs
    credentials: Inputs
    required_schemas: Inputs
    xrds: Inputs
    context: Mapping[str, object]
    template_files: Mapping[str, str]
    expect: Inputs | None
    schemas: Schemas | Inputs | None
    kubernetes_version: str | None
    callbacks: Mapping[str, CompositionFunction]
    addresses: Mapping[str, str]
    allow_development: bool
    client: Linked | None
    target: Mapping[str, str | None] | None
    timeout: float | None
    allow_kcl: bool
    allow_kcl_fetch: bool
    kcl_sources: Mapping[str, FilePath]
    function_folders: Mapping[str, FilePath]
    allow_python: bool
    python: str | FilePath | type | None
    python_path: FilePath | list[FilePath] | tuple[FilePath, ...]
    render_unknowns: bool
    crossplane_v1: bool


class Plan:
    """What the job of one render is started with."""

    def __init__(self, xr: Inputs | None, composition: Composition, keywords: Mapping[str, Any]) -> None:
        rest = {name: value for name, value in keywords.items() if value is not None}
        client = rest.pop("client", None)
        self.link, self.settings = _cluster(client, **_take(rest, "schemas", "kubernetes_version"))
        self.callbacks = _callbacks(rest.pop("callbacks", {}))
        self.request: dict[str, Any] = as_options(_take(rest, *_OF_THE_JOB))
        if "target" in rest:
            self.request["target"] = _target(rest.pop("target"), xr, client)
        if pythonic.is_code(composition):
            if "python" in rest:
                raise bad_argument("the Composition is Python code, and so is `python`", "pass only one")
            rest["python"], composition = composition, None
        self.interpreter = interpreter.Interpreter()
        self._add_scripts(rest.get("allow_python") is True, **_take(rest, *_OF_SCRIPTS))
        self.pythonic: pythonic.Pythonic | None = None
        self._add_pythonic(_take(rest, "allow_python", "python"), _take(rest, *_OF_PYTHONIC))
        self.request |= {
            "useCluster": client is not None,
            "callbacks": list(self.callbacks),
            "render": {
                "composite": as_inputs(() if xr is None else xr, "xr"),
                "compositions": as_inputs(() if composition is None else composition, "composition"),
                "sources": _sources(rest),
                "expect": as_inputs(rest.pop("expect"), "expect") if "expect" in rest else None,
                "reading": as_reading(_take(rest, *Reading.__annotations__)),
                "options": as_options(rest),
            },
        }

    def _add_scripts(self, allow_python: bool, **given: object) -> None:
        allowed = _take(given, "allow_kcl", "allow_kcl_fetch") | {"allow_python": allow_python}
        for keyword, value in allowed.items():
            if not isinstance(value, bool):
                raise bad_argument(f"`{keyword}` must be `True` or `False`")
        if given or any(allowed.values()):
            self.callbacks[interpreter.NAME] = self.interpreter
            self.request |= as_options(allowed | {name: _paths(name, it) for name, it in given.items()})

    def _add_pythonic(self, given: dict[str, Any], settings: dict[str, Any]) -> None:
        is_allowed, code = given.get("allow_python", False), given.get("python")
        if not isinstance(is_allowed, bool):
            raise bad_argument("`allow_python` must be `True` or `False`")
        addresses = self.request.get("addresses")
        if pythonic.NAME in self.callbacks or (isinstance(addresses, Mapping) and pythonic.NAME in addresses):
            self.request["python"] = None if code is None else pythonic.text_of(code)
        elif is_allowed:
            function = self.pythonic = self.callbacks[pythonic.NAME] = pythonic.Pythonic(**settings)
            self.request["python"] = None if code is None else function.admit(code)
        elif code is not None:
            raise bad_argument(
                "this Composition is Python code, which runs with no sandbox",
                "if you trust it, pass `allow_python=True`",
            )


def _take(keywords: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: keywords.pop(name) for name in names if name in keywords}


def _cluster(
    client: Any, schemas: Schemas | Inputs | None = None, kubernetes_version: str | None = None
) -> tuple[Link, dict[str, Any]]:
    if client is None:
        return Link({}, prepared(schemas, kubernetes_version), None), {}
    if not isinstance(getattr(client, "_link", None), Link):
        raise bad_argument("`client` must be a `Client` or an `AsyncClient`")
    if schemas is not None or kubernetes_version is not None:
        raise bad_argument("a render with a `client` has the client's schemas", "pass them to the client")
    return client._link, client._settings


def _callbacks(given: object) -> dict[str, Any]:
    if isinstance(given, Mapping) and all(
        isinstance(name, str) and callable(it) for name, it in given.items()
    ):
        return dict(given)
    raise bad_argument("`callbacks` must be a dict with a callable under each name")


def _paths(keyword: str, given: object) -> dict[str, str]:
    if isinstance(given, Mapping) and all(
        isinstance(name, str) and isinstance(path, (str, os.PathLike)) for name, path in given.items()
    ):
        return {name: os.fsdecode(path) for name, path in given.items()}
    raise bad_argument(f"`{keyword}` must be a dict with a path under each name")


def _target(target: object, xr: object, client: object) -> object:
    if client is None or xr is not None:
        raise bad_argument("`target` names an XR of a cluster", "pass a `client` with it, and no XR")
    return as_options(target) if isinstance(target, Mapping) else target


def _sources(keywords: dict[str, Any]) -> dict[str, Any]:
    if isinstance(functions := keywords.get("functions"), Mapping) and any(map(callable, functions.values())):
        raise bad_argument("`functions` takes Function manifests", "pass your own functions as `callbacks`")
    inputs = {name: as_inputs(value, name) for name, value in _take(keywords, *_INPUTS).items()}
    return as_options(inputs | _take(keywords, "context", "template_files"))
