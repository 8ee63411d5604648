"""function-pythonic for `kmanifest render --allow-python`. The native module calls this."""

from __future__ import annotations

import io
import json
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .._errors import ArgumentError
from .calls import describe
from .logs import scrubbed
from .pythonic import NAME, Pythonic


def start(python_path: list[str], render_unknowns: bool, crossplane_v1: bool) -> Callable[[str], str]:
    """From now on, standard output is the command's alone."""
    sys.stdout = sys.stderr = _Scrubbing(os.dup(2))
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    function = Pythonic(python_path, render_unknowns, crossplane_v1)

    def call(request: str) -> str:
        with _output_diverted():
            return json.dumps(function(json.loads(request)))

    return call


def explain(error: BaseException) -> tuple[str, str | None]:
    """Gives a message, and help if the installation is at fault."""
    if isinstance(error, ArgumentError):
        return error.message, error.help
    return f"{NAME} raised {describe(error)}", None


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
