"""function-pythonic for `kmanifest render --allow-python`."""

from __future__ import annotations

import io
import json
import logging
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .calls import describe
from .logs import scrubbed
from .pythonic import Pythonic


class CommandFunction:
    """The native module makes and calls this. Standard output is the command's alone from then on."""

    def __init__(self, python_path: list[str], render_unknowns: bool, crossplane_v1: bool) -> None:
        sys.stdout = sys.stderr = _Scrubbing(os.dup(2))
        logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
        self._function = Pythonic(python_path, render_unknowns, crossplane_v1)

    def start(self, request: str, reply: Callable[[bool, str], None]) -> None:
        """On a thread of its own, code that hangs holds up neither the timeout nor the exit."""
        threading.Thread(target=self._serve, args=(request, reply), name="kmanifest", daemon=True).start()

    def _serve(self, request: str, reply: Callable[[bool, str], None]) -> None:
        try:
            with _output_diverted():
                response = json.dumps(self._function(json.loads(request)))
        except BaseException as error:
            reply(False, describe(error))
        else:
            reply(True, response)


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
