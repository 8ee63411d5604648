"""A failed clean-up never hides the exception that led to it."""

from __future__ import annotations

from types import TracebackType

from .._errors import Error
from .link import logger


class Failures:
    """Gathers the failures of clean-up steps, each run in `with failures:`, so that the next step runs too.

    That also holds for one interruption. A second one gives up.
    """

    def __init__(self, cause: BaseException | None = None) -> None:
        self._cause = cause
        self._errors: list[Exception] = []
        self._interruption: BaseException | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> bool:
        if isinstance(error, Exception):
            self._errors.append(error)
        elif error is not None:
            if self._interruption or type(error) is type(self._cause):
                return False
            self._interruption = error
        return True

    def settle(self) -> None:
        """Notes them on the exception that is under way. If there is none, raises the first."""
        main = self._interruption or self._cause or next(iter(self._errors), None)
        if main is None:
            return
        for error in self._errors:
            if error is not main:
                _attach(error, main)
        if main is not self._cause:
            raise main


def _attach(error: Exception, main: BaseException) -> None:
    # Only our own messages are known to hold no secret.
    text = f"{type(error).__name__}: {error}" if isinstance(error, Error) else type(error).__name__
    notes = [f"a clean-up failed too: {text}", *getattr(error, "__notes__", ())]
    logger.error("%s", notes[0])
    # `add_note` does the same, from Python 3.11.
    vars(main).setdefault("__notes__", []).extend(notes)
