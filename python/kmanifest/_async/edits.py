"""Temporary edits."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._errors import bad_argument
from .._jobs.keywords import advising
from .client import AsyncClient
from .resource import AsyncResource
from .undos import AsyncAttempt, AsyncUndos, clean_up

if TYPE_CHECKING:
    from typing_extensions import Self

    from .._inputs import Object
    from ..types import EditAction, PatchType


class AsyncEdit:
    """Changes several objects, and restores them on the way out of `async with`."""

    __module__ = "kmanifest"

    @advising({"user_backups": "use `backups`"})
    def __init__(
        self,
        patches: Mapping[Any, Object],
        *,
        action: EditAction = "update",
        patch_type: PatchType | None = None,
        backups: Mapping[Any, Object] | None = None,
    ) -> None:
        """`patches` maps handles to strategic patches, or with `action="replace"` to whole objects.

        A patch of one container keeps the others. With `patch_type="merge"`, it replaces the whole list.
        A handle in `backups` is restored by sending that, in place of whatever undoes its change.
        """
        if not isinstance(patches, Mapping) or not all(isinstance(it, AsyncResource) for it in patches):
            raise bad_argument("`patches` must map handles of the class `AsyncResource` to patches")
        if any(handle not in patches for handle in backups or ()):
            raise bad_argument("`backups` has a handle that `patches` lacks")
        self.patches: dict[AsyncResource, Object] = dict(patches)
        self._how: dict[str, Any] = {"action": action, "patchType": patch_type}
        self._backups = dict(backups or {})
        self._changes: list[_Change] = []

    @advising({"backup_resources": "leave it out: what `restore` needs is always kept"})
    async def update(self) -> None:
        """Makes the changes. If one fails or is interrupted, those of this call are undone."""
        self._changes = [change for change in self._changes if change._undos.items]
        async with AsyncAttempt() as attempt:
            for handle, patch in self.patches.items():
                attempt.include(change := _Change(handle._client))
                await self._make(change, handle, patch)

    async def restore(self) -> None:
        """Undoes the changes, last first, and goes on after a failure. Another call tries the failed ones."""
        await clean_up(self._changes, "call")

    async def __aenter__(self) -> Self:
        await self.update()
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        await clean_up(self._changes, "exit", error)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {[*self.patches]}>"

    async def _make(self, change: _Change, handle: AsyncResource, patch: Object) -> None:
        edit = {"target": handle._target, "patch": patch, "backup": self._backups.get(handle)}
        request = {"edit": edit, "dryRun": handle.dry_run, **self._how}
        await change._undos.write(change.client, "edit", lambda _: self._changes.append(change), **request)


class _Change:
    """The edit of one object, which may have a client of its own."""

    def __init__(self, client: AsyncClient) -> None:
        self.client, self.teardown, self._undos = client, True, AsyncUndos()

    async def clean_up(self) -> None:
        await self._undos.undo(self.client)
