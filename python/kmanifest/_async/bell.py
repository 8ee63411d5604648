"""Wakes an event loop's jobs from any thread, with one socket pair for them all."""

from __future__ import annotations

import asyncio
import socket
from contextlib import suppress
from itertools import count

from .. import _native

_bells: dict[asyncio.AbstractEventLoop, Bell] = {}


class Bell:
    """It exists while its loop has jobs."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop, self._tickets = loop, count()
        self._events: dict[int, asyncio.Event] = {}
        self._task: asyncio.Task[None] | None = None
        self._socket, other_end = socket.socketpair()
        self._socket.setblocking(False)
        other_end.setblocking(False)
        self.native = _native.Bell(other_end)
        try:
            loop.add_reader(self._socket, self._drain)
        except NotImplementedError:
            # The default loop on Windows has no readers.
            self._task = loop.create_task(self._listen())

    @classmethod
    def of_running_loop(cls) -> Bell:
        loop = asyncio.get_running_loop()
        if loop not in _bells:
            _bells[loop] = cls(loop)
        return _bells[loop]

    def join(self, event: asyncio.Event) -> int:
        """Gives the ticket with which a job has `event` set."""
        ticket = next(self._tickets)
        self._events[ticket] = event
        return ticket

    def leave(self, ticket: int) -> None:
        del self._events[ticket]
        if self._events:
            return
        del _bells[self._loop]
        if self._task:
            self._task.cancel()
        elif not self._loop.is_closed():
            self._loop.remove_reader(self._socket)
        self._socket.close()

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            self._socket.recv(4096)
        self._wake()

    async def _listen(self) -> None:
        while await self._loop.sock_recv(self._socket, 4096):
            self._wake()

    def _wake(self) -> None:
        for ticket in self.native.take():
            if event := self._events.get(ticket):
                event.set()
