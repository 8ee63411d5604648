"""The child process of an `Interpreter`: it reads a task from each line, and writes its outcome as one."""

from __future__ import annotations

import json
import os
import signal
import sys
import tempfile
import threading
from queue import SimpleQueue

from . import kcl_program, python_script


def serve() -> None:
    # Ctrl-C is the parent's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tasks: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(os.dup(0), tasks), daemon=True).start()
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    with open(os.dup(1), "w") as outcomes:
        while True:
            print(json.dumps(_perform(tasks.get())), file=outcomes, flush=True)


def _receive(descriptor: int, tasks: SimpleQueue[bytes]) -> None:
    with open(descriptor, "rb") as lines:
        for line in lines:
            tasks.put(line)
    # The parent has gone, so a script that still runs is of use to nobody.
    os._exit(0)


def _perform(line: bytes) -> dict[str, object]:
    """All that is printed goes to the parent, which takes the secrets out."""
    task = json.loads(line)
    with tempfile.TemporaryFile() as printed:
        for descriptor in (1, 2):
            os.dup2(printed.fileno(), descriptor)
        try:
            outcome = kcl_program.run(task) if task["task"] == "kcl" else python_script.run(task)
        except Exception as error:
            outcome = {"lacking": f"its package does not work: {type(error).__name__}"}
        sys.stdout.flush()
        sys.stderr.flush()
        printed.seek(0)
        return {**outcome, "printed": printed.read().decode(errors="replace")}
