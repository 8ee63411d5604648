"""Groups of handles."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar, overload

from .._errors import bad_argument
from .._jobs import keywords
from .resource import AsyncResource
from .undos import AsyncAttempt, AsyncUndos, clean_up

if TYPE_CHECKING:
    from typing_extensions import Self

Member = TypeVar("Member", bound=AsyncResource)


class AsyncResourceGroup(Sequence[Member]):
    """Handles that are deployed in order, and cleaned up in reverse."""

    __module__ = "kmanifest"

    @keywords.advising(keywords.GROUP)
    def __init__(self, members: Iterable[Member]) -> None:
        self._members = list(members)
        if not all(isinstance(member, AsyncResource) for member in self._members):
            raise bad_argument("the members of a group must be of the class `AsyncResource`")

    @classmethod
    @keywords.advising(keywords.GROUP | {"num_resources": "use `count`"})
    def copies(cls, template: Member, count: int) -> AsyncResourceGroup[Member]:
        """Gives copies of a handle, from `name-1` to `name-N`."""
        if not isinstance(count, int) or count < 0:
            raise bad_argument("`count` must be a whole number, from zero up")
        names = (template.name and f"{template.name}-{number + 1}" for number in range(count))
        return cls(_copy(template, name, template.namespace) for name in names)

    @classmethod
    @keywords.advising(keywords.GROUP)
    def per_namespace(
        cls, template: Member, namespaces: Iterable[str | AsyncResource]
    ) -> AsyncResourceGroup[Member]:
        """Gives a copy of a handle in each namespace. These are names, or handles of namespaces."""
        given = [namespaces] if isinstance(namespaces, str) else list(namespaces)
        names = [it.name if isinstance(it, AsyncResource) and it.kind in _NAMESPACES else it for it in given]
        if not all(name and isinstance(name, str) for name in names):
            raise bad_argument("`namespaces` must be names, or handles of namespaces that have a name")
        return cls(_copy(template, template.name, str(name)) for name in names)

    async def deploy(self, *, wait: bool | None = None) -> Self:
        """Deploys each member. If one fails or is interrupted, what this call has created is cleaned up."""
        async with AsyncAttempt() as attempt:
            for member in self._members:
                attempt.include(member)
                await (member.deploy() if wait is None else member.deploy(wait=wait))
        return self

    async def clean_up(self, *, wait: bool = True) -> None:
        """Cleans up each member, last first, and goes on after a failure."""
        await clean_up(self._members, "call", None, (), **({} if wait else {"wait": False}))

    async def __aenter__(self) -> Self:
        return await self.deploy()

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        await clean_up(self._members, "exit", error)

    @overload
    def __getitem__(self, index: int) -> Member: ...
    @overload
    def __getitem__(self, index: slice) -> list[Member]: ...
    def __getitem__(self, index: int | slice) -> Member | list[Member]:
        return self._members[index]

    def __len__(self) -> int:
        return len(self._members)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._members}>"


_NAMESPACES = ("Namespace", "Project")


def _copy(template: Member, name: str | None, namespace: str | None) -> Member:
    member = copy.copy(template)
    member.name, member.namespace = name, namespace
    member._undos, member._first_version, member._generated_name = AsyncUndos(), None, None
    return member
