"""Rendering on an event loop."""

from __future__ import annotations

import asyncio
import contextvars
import inspect
from contextlib import closing
from typing import TYPE_CHECKING, Any

from .._async import driver
from .._async.sending import on_thread, start_task
from .._jobs.link import Running
from .._results import Rendered
from .arguments import Plan
from .calls import Call, Calls

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._inputs import Inputs
    from .arguments import Composition, RenderArguments


async def async_render(
    xr: Inputs | None = None, composition: Composition = None, **keywords: Unpack[RenderArguments]
) -> Rendered:
    """As `render`, without blocking the loop: async functions run on it, and all else on other threads."""
    plan = await on_thread(Plan, xr, composition, keywords)
    with closing(_Tasks(plan)) as calls:
        return calls.settle(await driver.run(plan.link, plan.settings, "render", plan.request, calls.meet))


class _Tasks(Calls):
    """A render makes one call at a time."""

    _task: asyncio.Task[None] | None = None

    def meet(self, running: Running, need: dict[str, Any]) -> None:
        self._task = start_task(_serve(Call(self, running, need)))

    def close(self) -> None:
        self.plan.interpreter.close()
        if self._task and not self._task.get_loop().is_closed():
            self._task.cancel()


async def _serve(call: Call) -> None:
    try:
        if inspect.iscoroutinefunction(call.function):
            response = call.function(call.request)
        else:
            response = await on_thread(contextvars.copy_context().run, call.function, call.request)
        call.answer(await response if inspect.isawaitable(response) else response)
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:
        call.fail(error)
