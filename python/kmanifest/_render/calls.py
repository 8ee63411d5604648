"""The calls of a user's functions in one render, and what the render comes to."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .._call import _reworded
from .._causes import describe_chain, of_callback
from .._errors import from_failure
from .._foreign import as_data
from .._jobs.link import Running
from .._results import Rendered, StepTrace
from .arguments import Plan


class Call:
    """One need of the kind `call`. Any thread may answer it."""

    def __init__(self, calls: Calls, running: Running, need: dict[str, Any]) -> None:
        self._calls, self._running, self._id = calls, running, need["id"]
        self.function = calls.plan.callbacks[need["path"]]
        self.request = json.loads(need["text"])

    def answer(self, response: object) -> None:
        self._running.reply(self._id, {"text": json.dumps(response, allow_nan=False, default=_as_json)})

    def fail(self, error: BaseException) -> None:
        self._calls.cause = error
        self._running.reply(self._id, {"error": {"kind": "permanent", "message": describe_chain(error)}})


class Calls:
    """What the blocking form and the asyncio one share."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.cause: BaseException | None = None

    def settle(self, outcome: dict[str, Any]) -> Rendered:
        if outcome["failure"] is None:
            return Rendered(outcome["rendered"])
        if self.plan.pythonic and self.plan.pythonic.lack:
            raise self.plan.pythonic.lack
        error = _reworded(from_failure(outcome["failure"]), self.plan.request)
        vars(error)["trace"] = [StepTrace(step) for step in outcome["trace"]]
        if self.cause and error.code == "function-failed":
            raise error from of_callback(self.cause, error.message)
        raise error


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if (data := as_data(value)) is not None:
        return data
    raise TypeError(f"the response holds a `{type(value).__name__}`, which is not JSON data")
