"""Code that `kmanifest render` runs with `--allow-python` or `--allow-kcl`. The native module calls this."""

from __future__ import annotations

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from .._causes import describe
from .._errors import ArgumentError
from .interpreter import Interpreter
from .logs import scrubbed
from .pythonic import Pythonic

INTERPRETER = Interpreter()


def start(python_path: list[str], render_unknowns: bool, crossplane_v1: bool) -> Callable[[str], str]:
    _reserve_output()
    function = Pythonic(python_path, render_unknowns, crossplane_v1)

    def call(request: str) -> str:
        with _output_diverted():
            return json.dumps(function(json.loads(request)))

    return call


def perform(task: str) -> str:
    return json.dumps(INTERPRETER(json.loads(task)))


def explain(error: BaseException) -> tuple[str, str | None]:
    """Gives a message, and help if the installation is at fault."""
    if isinstance(error, ArgumentError):
        return error.message, error.help
    return f"running its code raised {describe(error)}", None


@cache
def _reserve_output() -> None:
    """From now on, standard output is the command's alone."""
    sys.stdout = sys.stderr = _Scrubbing(os.dup(2))
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")


class _Scrubbing(io.TextIOWrapper):
    def __init__(self, descriptor: int) -> None:
        super().__init__(io.FileIO(descriptor, "w"), "utf-8", "backslashreplace", write_through=True)

    def write(self, text: str) -> int:
        super().write(scrubbed(text))
        return len(text)


@contextmanager
def _output_diverted() -> Iterator[None]:
    """Child processes and native code write to the descriptor itself."""
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        try:
            if sys.__stdout__ and not sys.__stdout__.closed:
                sys.__stdout__.flush()
        finally:
            os.dup2(kept, 1)
            os.close(kept)
