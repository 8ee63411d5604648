"""Meets a job's needs with a user's transport, which may be asynchronous or blocking."""

from __future__ import annotations

import asyncio
import inspect
import threading
from collections.abc import AsyncIterable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from .._jobs.link import Running
from .._jobs.transport import Send, head_reply, piece_reply, request_of

# A loop holds its tasks only weakly.
_tasks: set[asyncio.Task[None]] = set()


def start_task(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    task = asyncio.create_task(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


class Requests:
    """The open requests of one job, each with a task."""

    def __init__(self, running: Running, send: Send | None) -> None:
        self._running, self._send = running, send
        self._open: dict[int, tuple[asyncio.Task[None], asyncio.Semaphore]] = {}

    def meet(self, need: dict[str, Any]) -> None:
        id = need["id"]
        if need["kind"] == "send" and self._send:
            reads = asyncio.Semaphore(0)
            task = start_task(self._serve(self._send, need, reads))
            self._open[id] = task, reads
            task.add_done_callback(lambda _: self._open.pop(id))
        elif id in self._open:
            task, reads = self._open[id]
            if need["kind"] == "read":
                reads.release()
            else:
                task.cancel()

    def close(self) -> None:
        for task, _ in self._open.values():
            if not task.get_loop().is_closed():
                task.cancel()

    async def _serve(self, send: Send, need: dict[str, Any], reads: asyncio.Semaphore) -> None:
        id, body = need["id"], None
        try:
            request = request_of(need)
            answer = send(request) if inspect.iscoroutinefunction(send) else await on_thread(send, request)
            reply, body = head_reply(await answer if inspect.isawaitable(answer) else answer)
            if body is not None:
                body = body if isinstance(body, AsyncIterable) else _BlockingBody(body)
                self._running.reply(id, reply)
                pieces = aiter(body)
                while await reads.acquire() and (piece := await anext(pieces, None)) is not None:
                    self._running.reply(id, piece_reply(piece))
                reply = {}
        except (Exception, asyncio.CancelledError) as error:
            await _close(body)
            self._running.fail(id, error)
        else:
            # The last reply may end the job, which would cancel this task in the middle of closing.
            await _close(body)
            self._running.reply(id, reply)


async def _close(body: object) -> None:
    if close := getattr(body, "aclose", None):
        with suppress(Exception):
            await close()


class _BlockingBody:
    def __init__(self, body: Any) -> None:
        self._body, self._pieces, self._turn = body, iter(body), threading.Lock()

    def __aiter__(self) -> _BlockingBody:
        return self

    async def __anext__(self) -> object:
        return await on_thread(self._in_turn, next, self._pieces, None)

    async def aclose(self) -> None:
        # A read may still be blocked, so this does not wait.
        if close := getattr(self._body, "close", None):
            _start(self._in_turn, close)

    def _in_turn(self, function: Callable[..., object], *arguments: object) -> object:
        with self._turn:
            return function(*arguments)


async def on_thread(function: Callable[..., Any], *arguments: object) -> Any:
    """Unlike an executor's thread, one that hangs here holds up neither other work nor the exit."""
    return await asyncio.wrap_future(_start(function, *arguments))


def _start(function: Callable[..., Any], *arguments: object) -> Future[Any]:
    future: Future[Any] = Future()

    def work() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(function(*arguments))
            except StopIteration as error:
                # An asyncio future cannot carry this one.
                future.set_exception(RuntimeError(type(error).__name__))
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=work, name="kmanifest", daemon=True).start()
    return future
