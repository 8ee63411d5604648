"""The `kmanifest` command."""

import os
import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command with the arguments of the process, and gives its exit status."""
    # Python's handler only sets a flag, which nothing reads while the command runs.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = ["kmanifest", *sys.argv[1:]]
    runs_code = "--allow-python" in arguments or "--allow-kcl" in arguments
    return _run_with_python(arguments) if runs_code else run_command(arguments)


def _run_with_python(arguments: list[str]) -> int:
    # Up to Python 3.12, the thread that imports this first counts as the main one.
    import threading  # noqa: F401

    from ._render.command import INTERPRETER

    status = run_command(arguments)
    INTERPRETER.close()
    if status:
        # After a timeout the code runs on, and would crash an interpreter that is shutting down.
        os._exit(status)
    return status


if __name__ == "__main__":
    sys.exit(main())
