"""Runs a script or a function folder that is written for Crossplane's Python SDK."""

from __future__ import annotations

import asyncio
import importlib
import inspect
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import ModuleType
from typing import Any

from .._causes import describe
from .pythonic import MAX_DEPTH, importing_from

# The package that a folder is imported as, so that its relative imports work.
_PACKAGE = "_kmanifest_function"


def run(task: dict[str, Any]) -> dict[str, Any]:
    json_format = importlib.import_module("google.protobuf.json_format")
    protocol = importlib.import_module("crossplane.function.proto.v1.run_function_pb2")
    code, request, response = task["code"], protocol.RunFunctionRequest(), protocol.RunFunctionResponse()
    for given, message in ((task["request"], request), (task["response"], response)):
        json_format.ParseDict(given, message, ignore_unknown_fields=True, max_recursion_depth=MAX_DEPTH)
    try:
        with _clock(task["now"]), _loaded(code) as module:
            if "runner" in code:
                response = _settled(getattr(module, code["runner"])().RunFunction(request, None))
            else:
                entries = [getattr(module, name) for name in code["entries"] if hasattr(module, name)]
                if len(entries) != 1:
                    return {"entries": len(entries)}
                _settled(entries[0](request, response))
        return {"response": json_format.MessageToDict(response)}
    except (Exception, SystemExit) as error:
        return {"raised": _report(error)}


def _clock(now: float | None) -> AbstractContextManager[object]:
    if now is None:
        return nullcontext()
    stopped: AbstractContextManager[object] = importlib.import_module("time_machine").travel(now, tick=False)
    return stopped


def _settled(result: Any) -> Any:
    return asyncio.run(result) if inspect.iscoroutine(result) else result


def _report(error: BaseException) -> dict[str, Any]:
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    message = describe(error)
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        frames.append((error.filename, error.lineno))
        message = f"{type(error).__name__}: {error.msg}"
    return {
        "message": message,
        "frames": [(file.replace(os.sep, "/"), line) for file, line in frames if line],
    }


@contextmanager
def _loaded(code: dict[str, Any]) -> Iterator[ModuleType]:
    if "script" in code:
        module = ModuleType("script")
        exec(compile(code["script"], code["file"], "exec", dont_inherit=True), vars(module))
        yield module
        return
    folder = code["folder"]
    own = {_PACKAGE, *(name.removesuffix(".py") for name in os.listdir(folder))}
    with importing_from([folder]):
        before = set(sys.modules)
        sys.modules[_PACKAGE] = package = ModuleType(_PACKAGE)
        package.__path__ = [folder]
        try:
            yield importlib.import_module(f"{_PACKAGE}.{code['module']}")
        finally:
            # The next folder may have modules of the same names.
            for name in set(sys.modules) - before:
                if name.partition(".")[0] in own:
                    del sys.modules[name]
