"""Does the tasks of `core/src/render/scripts`, which decides what is run and what comes of it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import extras

NAME = "kmanifest:interpreter"
_START = "import sys; sys.path[:] = sys.argv[1:]; from kmanifest._render.worker import serve; serve()"


class Interpreter:
    """Runs the scripts of one render in one child process.

    The SDK and function-pythonic register the same protobuf messages, and so cannot share a process.
    A child can also be stopped when the time is up, and may crash.
    """

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._downloads: tempfile.TemporaryDirectory[str] | None = None
        self._is_closed = False
        self._starting = threading.Lock()

    def __call__(self, task: dict[str, Any]) -> dict[str, Any] | None:
        if task["task"] == "list":
            return _listing(Path(os.path.abspath(task["path"])))
        extra = extras.KCL if task["task"] == "kcl" else extras.PYTHON_FUNCTION
        if problem := extra.problem():
            return {"lacking": problem, "needs": extra.needed_python()}
        if "fetch" in task:
            self._downloads = self._downloads or tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
            task["downloads"] = self._downloads.name
        outcome: dict[str, Any] = self._exchange(task)
        if printed := outcome.pop("printed"):
            from .logs import hiding_secrets_of, scrubbed

            with hiding_secrets_of(task["request"]):
                sys.stderr.write(scrubbed(printed))
        return outcome

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
        if self._child:
            self._child.kill()
            self._child.wait()
            for pipe in filter(None, (self._child.stdin, self._child.stdout)):
                with suppress(OSError):
                    pipe.close()
        if self._downloads:
            self._downloads.cleanup()

    def _exchange(self, task: dict[str, Any]) -> Any:
        with self._starting:
            if self._is_closed:
                raise ChildProcessError("the render is over")
            words = [sys.executable, "-c", _START, *map(str, sys.path)]
            # With no buffer there is no lock that would keep `close` waiting for a reader.
            child = self._child = self._child or subprocess.Popen(
                words, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        assert child.stdin
        assert child.stdout
        unsent = memoryview(json.dumps(task).encode() + b"\n")
        while unsent:
            unsent = unsent[child.stdin.write(unsent) :]
        reply = bytearray()
        while not reply.endswith(b"\n"):
            if not (piece := child.stdout.read(1 << 16)):
                raise ChildProcessError(f"its process ended with the status {child.wait()}")
            reply += piece
        return json.loads(reply)


def _listing(path: Path) -> dict[str, Any] | None:
    try:
        names = [] if path.is_file() else sorted(os.listdir(path))
        module = (path / "kcl.mod").read_text("utf-8", "replace") if "kcl.mod" in names else ""
    except (OSError, ValueError):
        return None
    return {"path": path.as_posix(), "isFolder": path.is_dir(), "names": names, "kclMod": module}
