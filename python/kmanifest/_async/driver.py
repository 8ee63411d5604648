"""Runs jobs on an event loop."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, closing
from typing import Any

from .._jobs.link import Link, MeetCall, Running
from .bell import Bell
from .sending import Requests, on_thread

# A job with one of these reads or writes files, or may compute for long, so its polls go to a thread.
_SLOW_PARTS = ("inputs", "desired", "path", "render")


async def run(
    link: Link,
    settings: dict[str, Any],
    operation: str,
    request: dict[str, Any],
    meet_call: MeetCall | None = None,
) -> Any:
    # A cluster in memory answers at once, and a loop of such calls would starve the other tasks.
    await asyncio.sleep(0)
    with closing(_Driver(link, settings, operation, request)) as driver:
        return (await driver.advance(meet_call))["answer"]


async def run_shielded(
    link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any], keep: Callable[[Any], None]
) -> None:
    """The first cancellation takes effect only once `keep` has the answer."""
    with closing(_Driver(link, settings, operation, request)) as driver:
        try:
            keep((await driver.advance())["answer"])
        except asyncio.CancelledError as cancelled:
            try:
                keep((await driver.advance())["answer"])
            except Exception as error:
                raise cancelled from error
            raise
    # A cancellation that came with the answer takes effect while the caller can still roll back.
    await asyncio.sleep(0)


async def stream(
    link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any], wrap: Callable[[Any], Any]
) -> AsyncGenerator[Any, None]:
    with closing(_Driver(link, settings, operation, request)) as driver:
        while (step := await driver.advance())["state"] == "item":
            yield wrap(step["answer"])
            await asyncio.sleep(0)


async def first(
    link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any], take: Callable[[Any], Any]
) -> Any:
    """Gives the first thing other than `None` that `take` makes of an item, and ends the job."""
    async with aclosing(stream(link, settings, operation, request, take)) as items:
        async for item in items:
            if item is not None:
                return item


def if_blocking(action: Callable[[], object]) -> None:
    """Leaves out what a constructor cannot do in asyncio."""


class _Driver:
    def __init__(self, link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any]) -> None:
        self._woken, self._bell = asyncio.Event(), Bell.of_running_loop()
        self._ticket = self._bell.join(self._woken)
        try:
            job = link.start(settings, operation, request, (self._bell.native, self._ticket))
        except BaseException:
            self._bell.leave(self._ticket)
            raise
        self._running = Running(link, job, request)
        self._requests = Requests(self._running, link.send)
        self._is_slow = any(part in request for part in _SLOW_PARTS)

    async def advance(self, meet_call: MeetCall | None = None) -> dict[str, Any]:
        """Goes on to the next item, or to the end."""
        while True:
            self._woken.clear()
            step: dict[str, Any] = (
                await on_thread(self._running.poll) if self._is_slow else self._running.poll()
            )
            for need in step["needs"]:
                if meet_call and need["kind"] == "call":
                    meet_call(self._running, need)
                else:
                    self._requests.meet(need)
            if step["state"] != "waiting":
                return step
            await self._sleep(step["sleepSeconds"])

    def close(self) -> None:
        self._running.close()
        self._requests.close()
        self._bell.leave(self._ticket)

    async def _sleep(self, seconds: float | None) -> None:
        timer = None if seconds is None else asyncio.get_running_loop().call_later(seconds, self._woken.set)
        try:
            await self._woken.wait()
        finally:
            if timer:
                timer.cancel()
