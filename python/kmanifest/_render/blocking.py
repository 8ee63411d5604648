"""Rendering that blocks the calling thread."""

from __future__ import annotations

import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from .._jobs.link import Running
from .._results import Rendered
from .._sync import driver
from .arguments import Plan
from .calls import Call, Calls

if TYPE_CHECKING:
    import asyncio

    from typing_extensions import Unpack

    from .._inputs import Inputs
    from .arguments import Composition, RenderArguments


def render(
    xr: Inputs | None = None, composition: Composition = None, **keywords: Unpack[RenderArguments]
) -> Rendered:
    """Runs a Crossplane Composition for an XR, as `crossplane render` does. Takes the same inputs as `load`.

    Further Compositions in `composition` render the XRs among the composed resources. It also reads
    `functions` (Function manifests), `observed`, `required`, `credentials`, `required_schemas`, `xrds`,
    `context` and `template_files`. `kmanifest.types.RenderOptions` has the keywords that shape the result.
    If the documents are not those in `expect`, the result is false and has their `differences`.

    `callbacks` has your own functions by name, sync or async, and `addresses` those that serve gRPC. A
    `client` fills the gaps in the inputs from its cluster, where `target` may name the XR.

    `allow_python=True` runs the steps of function-pythonic in this process, with no sandbox. The
    Composition may then be a `.py` file or a class, and `python` takes source or a class path in its place.
    `python_path`, `render_unknowns` and `crossplane_v1` are that function's settings.

    It also runs those of function-python, and `allow_kcl=True` those of function-kcl. `kcl_sources` has local
    copies of remote KCL code, which `allow_kcl_fetch=True` would download. `function_folders` has a project's
    own functions by name.

    It waits for functions and for the cluster for at most `timeout` seconds in all: 60.
    """
    plan = Plan(xr, composition, keywords)
    with closing(_Worker(plan)) as calls:
        return calls.settle(driver.run(plan.link, plan.settings, "render", plan.request, calls.meet))


class _Worker(Calls):
    """Runs the calls on one other thread, where a function that hangs holds up neither a timeout nor Ctrl-C.

    That thread has its own event loop, so the caller's may be running.
    """

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._calls: SimpleQueue[Call | None] = SimpleQueue()
        self._is_started = self._is_closed = False
        self._cancel: Callable[[], object] | None = None

    def meet(self, running: Running, need: dict[str, Any]) -> None:
        self._calls.put(Call(self, running, need))
        if not self._is_started:
            self._is_started = True
            run = contextvars.copy_context().run
            threading.Thread(target=run, args=(self._work,), name="kmanifest", daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        self._calls.put(None)
        self.plan.interpreter.close()
        if cancel := self._cancel:
            # The loop may have been closed in the meantime.
            with suppress(RuntimeError):
                cancel()

    def _work(self) -> None:
        loop = None
        while call := self._calls.get():
            try:
                response = call.function(call.request)
                if inspect.isawaitable(response):
                    loop = loop or _new_loop()
                    response = self._wait(loop, response)
                call.answer(response)
            except BaseException as error:
                call.fail(error)
        if loop:
            _close(loop)

    def _wait(self, loop: asyncio.AbstractEventLoop, response: Awaitable[object]) -> object:
        import asyncio

        task = asyncio.ensure_future(response, loop=loop)
        self._cancel = lambda: loop.call_soon_threadsafe(task.cancel)
        if self._is_closed:
            task.cancel()
        return loop.run_until_complete(task)


def _new_loop() -> asyncio.AbstractEventLoop:
    # It takes longer to import than most renders take.
    import asyncio

    return asyncio.new_event_loop()


def _close(loop: asyncio.AbstractEventLoop) -> None:
    import asyncio

    if tasks := asyncio.all_tasks(loop):
        for task in tasks:
            task.cancel()
        loop.run_until_complete(asyncio.wait(tasks))
    loop.run_until_complete(loop.shutdown_asyncgens())
    loop.close()
