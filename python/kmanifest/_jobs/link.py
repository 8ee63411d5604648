"""A connection, and the part of running a job that involves no sleeping."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

from .. import _native
from .._call import _reworded
from .._causes import of_transport
from .._errors import ArgumentError, Error, bad_argument, from_failure
from .transport import Send, TransportError

logger = logging.getLogger("kmanifest")
_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warning": logging.WARNING}
# Unlike the wall clock, this plus the monotonic one never goes back.
_EPOCH = time.time() - time.monotonic()


class Link:
    """One cluster, for any number of clients, threads and event loops."""

    def __init__(
        self, request: dict[str, Any], schemas: _native.PreparedSchemas | None, send: Send | None
    ) -> None:
        self.schemas, self.send = schemas, send
        self.jobs: set[_native.Job] = set()
        try:
            blocking = _native.Connection(request, schemas)
        except Error as error:
            raise _reworded(error, request) from None
        # A blocking call on a loop's thread must not wait for a discovery that one of its tasks has begun.
        # A connection costs nothing until it is used. In memory, no discovery is ever left half-way.
        on_loops = blocking if "memory" in request else _native.Connection(request, schemas)
        self._connections: tuple[_native.Connection, _native.Connection] | None = blocking, on_loops

    def start(
        self,
        settings: dict[str, Any],
        operation: str,
        request: dict[str, Any],
        ring: tuple[_native.Bell, int] | None = None,
    ) -> _native.Job:
        if (connections := self._connections) is None:
            raise bad_argument("the client is closed", "make a new one")
        try:
            return connections[ring is not None].start(settings, operation, request, ring)
        except Error as error:
            raise _reworded(error, settings | request) from None

    def close(self) -> None:
        self._connections = None
        for job in self.jobs.copy():
            job.close()
            job.wake()


class Linked(Protocol):
    """A client of either sort."""

    _link: Link
    _settings: dict[str, Any]


class Running:
    """A job and the replies that have come for it. Any thread may reply."""

    def __init__(self, link: Link, job: _native.Job, request: dict[str, Any]) -> None:
        self.job, self._link, self._request = job, link, request
        self._replies: deque[dict[str, Any]] = deque()
        self._cause: BaseException | None = None
        link.jobs.add(job)

    def reply(self, id: int, reply: dict[str, Any]) -> None:
        self._replies.append({"id": id, **reply})
        self.job.wake()

    def fail(self, id: int, error: BaseException) -> None:
        """Tells the job only the type of a transport's exception, as its text may hold a token."""
        if isinstance(error, Exception):
            self._cause = error
        kind, message = "broken", type(error).__name__
        if isinstance(error, TransportError):
            kind = error.kind
        elif isinstance(error, ArgumentError):
            kind, message = "permanent", error.message
        self.reply(id, {"error": {"kind": kind, "message": message}})

    def poll(self) -> dict[str, Any]:
        self.job.reset()
        replies = [self._replies.popleft() for _ in range(len(self._replies))]
        step: dict[str, Any] = self.job.poll({"now": _EPOCH + time.monotonic(), "replies": replies})
        for record in step["logs"]:
            logger.log(_LEVELS[record["level"]], "%s", record["message"])
        if step["state"] == "failed":
            error = _reworded(from_failure(step["failure"]), self._request)
            if error.code in ("unreachable", "invalid-credentials", "timeout") and self._cause:
                raise error from of_transport(self._cause)
            raise error
        return step

    def close(self) -> None:
        self._link.jobs.discard(self.job)
        self.job.close()


# Starts the call of a user's function that a need asks for.
MeetCall: TypeAlias = Callable[[Running, dict[str, Any]], None]
