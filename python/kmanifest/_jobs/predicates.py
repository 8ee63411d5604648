"""Waits whose end a function of the caller decides."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from .._errors import bad_argument
from .instance import Instance, instance

Predicate: TypeAlias = Callable[[Instance], object]


def judging(
    predicate: Predicate, options: Mapping[str, object]
) -> Callable[[list[dict[str, Any]]], list[Instance] | None]:
    """Gives a function that hands the objects back if the predicate holds for each."""
    if not callable(predicate):
        raise bad_argument("`predicate` must be a function that takes an object")
    for name, value in options.items():
        if name != "timeout" and value is not None:
            raise bad_argument(f"a wait with a `predicate` takes no `{name}`")

    def holds(object: Instance) -> bool:
        # A coroutine is true, whatever it would come to.
        if inspect.isawaitable(verdict := predicate(object)):
            if inspect.iscoroutine(verdict):
                verdict.close()
            raise bad_argument("`predicate` must not be asynchronous")
        return bool(verdict)

    def take(items: list[dict[str, Any]]) -> list[Instance] | None:
        objects = [instance(item) for item in items]
        return objects if all(map(holds, objects)) else None

    return take
