"""Keeps the exception of a user's own code from showing a secret as the cause of ours."""

from __future__ import annotations

import os
from collections.abc import Iterator

from ._jobs.transport import TransportError

_MOST_LINKS = 20


class MaskedError(Exception):
    """Stands in for an exception whose text may hold a secret. It has that one's type name and traceback."""

    def __init__(self, original: BaseException) -> None:
        super().__init__(f"{type(original).__name__}: *******")
        self.original = original
        self.__traceback__ = original.__traceback__

    def __reduce__(self) -> tuple[type[Exception], tuple[object, ...]]:
        return Exception, self.args


def chain(error: BaseException) -> Iterator[BaseException]:
    """Each exception that a traceback would print, up to a limit."""
    waiting = [error]
    seen: set[int] = set()
    while waiting and len(seen) < _MOST_LINKS:
        if id(link := waiting.pop(0)) in seen:
            continue
        seen.add(id(link))
        yield link
        earlier = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
        members = getattr(link, "exceptions", ())
        linked = (earlier, *(members if isinstance(members, tuple) else ()))
        waiting.extend(item for item in linked if isinstance(item, BaseException))


def describe(error: BaseException) -> str:
    """Its type, its text and its notes. They may hold secrets."""
    try:
        notes = getattr(error, "__notes__", ())
        text = "; ".join(filter(None, map(str, (error, *notes)))).encode(errors="replace").decode()
    except Exception:
        text = ""
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def describe_chain(error: BaseException) -> str:
    return ", after ".join(map(describe, chain(error)))


def of_callback(error: BaseException, message: str) -> BaseException:
    """`message` has the description of `error`, with the secrets that the core knows masked."""
    is_harmless = describe_chain(error) in message and len(list(chain(error))) < _MOST_LINKS
    return error if is_harmless else MaskedError(error)


def of_transport(error: BaseException) -> BaseException:
    """Only the transport knows its credentials, so any text of its own may hold them."""
    links = list(chain(error))
    return error if len(links) < _MOST_LINKS and all(map(_has_stock_text, links)) else MaskedError(error)


def _has_stock_text(error: BaseException) -> bool:
    name = type(error).__name__
    if isinstance(error, TransportError):
        return describe(error) == f"{name}: {error.kind}"
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return describe(error) == f"{name}: [Errno {error.errno}] {os.strerror(error.errno)}"
    return describe(error) == name
