"""Keeps what handles and edits have to take back. The core decides what that is, and when it is due."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from .._call import call
from .._errors import from_failure
from .._jobs.arguments import skip_teardown
from .._jobs.failures import Failures
from .client import AsyncClient

if TYPE_CHECKING:
    from typing_extensions import Self

Step = dict[str, Any]


class AsyncUndos:
    """Its items hold secrets, and mean nothing outside the core."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        # During a roll-back, the items from before the set-up that failed.
        self.earlier: list[Any] = []

    async def write(
        self,
        client: AsyncClient,
        operation: str,
        see: Callable[[Step], None] | None = None,
        **request: object,
    ) -> Step:
        """An interruption takes effect only once `see` has had the answer, and its undos are kept."""
        given, step = self.items, Step()

        def keep(answer: Step) -> None:
            step.update(answer)
            if see:
                see(step)
            self._replace(given, step)

        await client._run_shielded(operation, keep, undos=given, **request)
        return step

    async def undo(
        self, client: AsyncClient, *, wait: bool = False, timeout: float | None = None, **options: object
    ) -> bool:
        """Tells whether it deleted anything."""
        if not self.items:
            return False
        request = {"earlier": self.earlier, "wait": wait, "skipTeardown": skip_teardown(), **options}
        step = await self.write(client, "undo", None, **request)
        if wait and (given := self.items):
            self._replace(given, await client._run("waitUntilGone", undos=given, timeout=timeout, **request))
        return bool(step["status"] == "deleted")

    def _replace(self, given: list[Any], step: Step) -> None:
        # Another task or thread may have added some meanwhile.
        self.items = [item for item in self.items if item not in given] + step["undos"]
        if step["failure"]:
            raise from_failure(step["failure"])


class Member(Protocol):
    """A handle, or one change of an edit."""

    teardown: bool
    _undos: AsyncUndos

    async def clean_up(self) -> object: ...


class AsyncAttempt:
    """A set-up. If it fails or is interrupted, its members take back what they have done in it."""

    def __init__(self) -> None:
        self._members: list[Member] = []
        self._earlier: list[list[Any]] = []

    def include(self, member: Member) -> None:
        """Whatever the member does from now on is a part of it."""
        self._members.append(member)
        self._earlier.append(member._undos.items)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is not None:
            await clean_up(self._members, "failure", error, self._earlier)


async def clean_up(
    members: Sequence[Member],
    occasion: str,
    cause: BaseException | None = None,
    earlier: Sequence[list[Any]] = (),
    **options: bool,
) -> None:
    """Calls the `clean_up` of each member that is due, since a subclass may have its own."""
    earlier, failures = earlier or [[] for _ in members], Failures(cause)
    states = [
        {"undos": member._undos.items, "earlier": items, "teardown": bool(member.teardown)}
        for member, items in zip(members, earlier, strict=True)
    ]
    for position in call("planCleanUp", {"members": states, "occasion": occasion}):
        member = members[position]
        with failures:
            try:
                member._undos.earlier = earlier[position]
                await member.clean_up(**options)
            finally:
                member._undos.earlier = []
    failures.settle()
