"""The `kmanifest` command."""

import signal
import sys

from ._native import run_command


def main() -> int:
    """Runs the command with the arguments of the process, and gives its exit status."""
    # Python's handler only sets a flag, which nothing reads while the command runs.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(["kmanifest", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
