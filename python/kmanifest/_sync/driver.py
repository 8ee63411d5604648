"""Runs jobs by blocking the calling thread."""

from __future__ import annotations

import inspect
import signal
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from queue import SimpleQueue
from types import FrameType
from typing import Any

from .._errors import bad_argument
from .._jobs.link import Link, MeetCall, Running
from .._jobs.transport import Send, head_reply, piece_reply, request_of

# Their handlers commonly raise: Ctrl-C, an orderly exit, and a test's timeout.
_HELD = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if hasattr(signal, name)]


def run(
    link: Link,
    settings: dict[str, Any],
    operation: str,
    request: dict[str, Any],
    meet_call: MeetCall | None = None,
) -> Any:
    with closing(_Driver(link, settings, operation, request)) as driver:
        return driver.advance(meet_call)["answer"]


def run_shielded(
    link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any], keep: Callable[[Any], None]
) -> None:
    """The first interruption takes effect only once `keep` has the answer."""
    with _signals_held():
        keep(run(link, settings, operation, request))


def stream(
    link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any], wrap: Callable[[Any], Any]
) -> Generator[Any, None, None]:
    with closing(_Driver(link, settings, operation, request)) as driver:
        while (step := driver.advance())["state"] == "item":
            yield wrap(step["answer"])


def first(
    link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any], take: Callable[[Any], Any]
) -> Any:
    """Gives the first thing other than `None` that `take` makes of an item, and ends the job."""
    with closing(stream(link, settings, operation, request, take)) as items:
        return next((item for item in items if item is not None), None)


def if_blocking(action: Callable[[], object]) -> None:
    """Does what a constructor cannot do in asyncio."""
    action()


@contextmanager
def _signals_held() -> Iterator[None]:
    """Catching `KeyboardInterrupt` would not do, as it can strike between an answer and its being kept."""
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {number: it for number in _HELD if is_main and callable(it := signal.getsignal(number))}
    held: list[int] = []

    def hold(number: int, frame: FrameType | None) -> None:
        if held:
            held.clear()
            handlers[number](number, frame)
        else:
            held.append(number)

    try:
        for number in handlers:
            signal.signal(number, hold)
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for caught in held:
            handlers[caught](caught, None)


class _Driver:
    def __init__(self, link: Link, settings: dict[str, Any], operation: str, request: dict[str, Any]) -> None:
        self._running = Running(link, link.start(settings, operation, request), request)
        self._send = link.send
        # For each open request: true to read a piece, false to stop.
        self._orders: dict[int, SimpleQueue[bool]] = {}

    def advance(self, meet_call: MeetCall | None = None) -> dict[str, Any]:
        """Goes on to the next item, or to the end."""
        while True:
            step = self._running.poll()
            for need in step["needs"]:
                if meet_call and need["kind"] == "call":
                    meet_call(self._running, need)
                else:
                    self._meet(need)
            if step["state"] != "waiting":
                return step
            self._running.job.sleep(step["sleepSeconds"])

    def close(self) -> None:
        self._running.close()
        for orders in self._orders.copy().values():
            orders.put(False)

    def _meet(self, need: dict[str, Any]) -> None:
        if need["kind"] == "send":
            self._orders[need["id"]] = SimpleQueue()
            # On a thread of its own, a transport that hangs holds up neither a timeout nor Ctrl-C.
            serve = threading.Thread(
                target=self._serve, args=(self._send, need), name="kmanifest", daemon=True
            )
            try:
                serve.start()
            except RuntimeError as no_thread:
                self._running.fail(need["id"], no_thread)
        elif orders := self._orders.get(need["id"]):
            orders.put(need["kind"] == "read")

    def _serve(self, send: Send, need: dict[str, Any]) -> None:
        id, body = need["id"], None
        try:
            answer = send(request_of(need))
            if inspect.iscoroutine(answer):
                answer.close()
                raise bad_argument("an asynchronous transport needs an `AsyncClient`")
            reply, body = head_reply(answer)
            self._running.reply(id, reply)
            if body is not None:
                self._read(id, iter(body))
        except BaseException as error:
            self._running.fail(id, error)
        finally:
            del self._orders[id]
            if close := getattr(body, "close", None):
                with suppress(Exception):
                    close()

    def _read(self, id: int, pieces: Iterator[object]) -> None:
        while self._orders[id].get():
            if (piece := next(pieces, None)) is None:
                self._running.reply(id, {})
                return
            self._running.reply(id, piece_reply(piece))
