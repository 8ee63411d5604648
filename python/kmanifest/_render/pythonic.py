"""function-pythonic, in this process."""

from __future__ import annotations

import importlib
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from .._errors import ReadError, bad_argument, fault
from .._jobs.arguments import FilePath
from . import extras

NAME = "function-pythonic"
# Protobuf counts up to three levels for each level of an object, and stops at 100 by default.
MAX_DEPTH = 1000


class Pythonic:
    """A composition function that blocks. It runs whatever code its step names."""

    def __init__(
        self,
        python_path: FilePath | Sequence[FilePath] = (),
        render_unknowns: bool = False,
        crossplane_v1: bool = False,
    ) -> None:
        if not (isinstance(render_unknowns, bool) and isinstance(crossplane_v1, bool)):
            raise bad_argument("`render_unknowns` and `crossplane_v1` must be `True` or `False`")
        self._folders = _folders(python_path)
        self._settings = (render_unknowns, crossplane_v1)
        self.lack: Exception | None = None

    @cached_property
    def _function(self) -> Any:
        """It is loaded on first use, since the steps may all be function-python's."""
        if problem := extras.PYTHONIC.problem():
            python = extras.PYTHONIC.needed_python()
            advice = "run `pip install 'kmanifest[pythonic]'`" + (f" on {python}" if python else "")
            self.lack = bad_argument(problem, advice)
            raise self.lack
        return importlib.import_module("crossplane.pythonic.function")

    @cached_property
    def _runner(self) -> Any:
        return self._function.FunctionRunner(*self._settings)

    def admit(self, code: object) -> str:
        """Gives what a step has to name for `code`, which here may also be a class."""
        if not isinstance(code, type):
            return text_of(code)
        if not issubclass(code, self._function.pythonic.BaseComposite):
            raise bad_argument(f"`{code.__name__}` is not a subclass of `BaseComposite`")
        # The runner looks here first, so the class need not be importable.
        name = f"{code.__module__}.{code.__qualname__}"
        self._runner.clazzes[name] = code
        return name

    def __call__(self, request: Any) -> Any:
        import asyncio

        from .logs import hiding_secrets_of

        message = self._function.fnv1.RunFunctionRequest()
        json_format = importlib.import_module("google.protobuf.json_format")
        json_format.ParseDict(request, message, ignore_unknown_fields=True, max_recursion_depth=MAX_DEPTH)
        with importing_from(self._folders), hiding_secrets_of(request):
            return json_format.MessageToDict(asyncio.run(self._runner.RunFunction(message, None)))


def is_code(composition: object) -> bool:
    is_file = isinstance(composition, os.PathLike) and os.fsdecode(composition).endswith(".py")
    return is_file or isinstance(composition, type)


def text_of(code: object) -> str:
    """Gives source or a class path, which function-pythonic tells apart by a line break."""
    if isinstance(code, type):
        return f"{code.__module__}.{code.__qualname__}"
    if isinstance(code, os.PathLike):
        return _source_in(os.fsdecode(code)) + "\n"
    if not isinstance(code, str):
        raise bad_argument("`python` must be source, a class path, a `pathlib.Path` or a class")
    if "\n" in code or not code.endswith(".py"):
        return code if re.fullmatch(r"[\w.]*", code) else code + "\n"
    raise bad_argument("a `str` is source or a class path", "to read a file, pass a `pathlib.Path`")


def _source_in(path: str) -> str:
    import tokenize

    try:
        with tokenize.open(path) as file:
            return file.read()
    except (OSError, SyntaxError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it is not text in its encoding"
        raise fault(ReadError, "unreadable", f"cannot read `{path}`: {reason.lower()}") from None


def _folders(given: object) -> list[str]:
    paths: Sequence[Any] = given if isinstance(given, (list, tuple)) else [given]
    if not all(isinstance(path, (str, os.PathLike)) for path in paths):
        raise bad_argument("`python_path` must be a folder or a list of folders")
    return [os.path.realpath(os.path.expanduser(os.fsdecode(path))) for path in paths]


@contextmanager
def importing_from(folders: list[str]) -> Iterator[None]:
    sys.path[:0] = folders
    importlib.invalidate_caches()
    try:
        yield
    finally:
        for folder in folders:
            with suppress(ValueError):
                sys.path.remove(folder)
