"""Temporary edits."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._errors import bad_argument, from_failure
from .._jobs.failures import Failures
from .client import AsyncClient
from .resource import AsyncResource

if TYPE_CHECKING:
    from typing_extensions import Self

    from ..types import EditAction, PatchType


class AsyncEdit:
    """Changes several objects, and restores them on the way out of `async with`."""

    __module__ = "kmanifest"

    def __init__(
        self,
        patches: Mapping[Any, Mapping[str, Any]],
        *,
        action: EditAction = "update",
        patch_type: PatchType | None = None,
        backups: Mapping[Any, Mapping[str, Any]] | None = None,
    ) -> None:
        """`patches` maps handles to JSON merge patches, or with `action="replace"` to whole objects.

        With `patch_type="strategic"`, a patch of one container keeps the others.
        A handle in `backups` is restored by sending that, in place of whatever undoes its change.
        """
        if not isinstance(patches, Mapping) or not all(isinstance(it, AsyncResource) for it in patches):
            raise bad_argument("`patches` must map handles of the class `AsyncResource` to patches")
        if any(handle not in patches for handle in backups or ()):
            raise bad_argument("`backups` has a handle that `patches` lacks")
        if any(handle.dry_run for handle in patches):
            raise bad_argument("a handle with `dry_run` cannot be edited", "use its `update`")
        self.patches: dict[AsyncResource, Mapping[str, Any]] = dict(patches)
        self._how: dict[str, Any] = {"action": action, "patchType": patch_type}
        self._backups = dict(backups or {})
        # The undos of each edited object, oldest first. They hold secrets.
        self._changes: list[tuple[AsyncClient, list[Any]]] = []

    async def update(self) -> None:
        """Makes the changes. If one fails or is interrupted, the earlier ones are undone."""
        start = len(self._changes)
        try:
            for handle, patch in self.patches.items():
                edit = {"target": handle._target, "patch": patch, "backup": self._backups.get(handle)}
                self._changes.append((handle._client, []))
                await _run(*self._changes[-1], "edit", edits=[edit], **self._how)
        except BaseException as error:
            await self._restore(start, error)
            raise

    async def restore(self) -> None:
        """Undoes the changes, last first, and goes on after a failure. Another call tries the failed ones."""
        await self._restore(0, None)

    async def __aenter__(self) -> Self:
        await self.update()
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        await self._restore(0, error)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {[*self.patches]}>"

    async def _restore(self, start: int, cause: BaseException | None) -> None:
        failures = Failures(cause)
        for client, undos in reversed(self._changes[start:]):
            if undos:
                with failures:
                    await _run(client, undos, "restore", undos=undos)
        self._changes = [change for change in self._changes if change[1]]
        failures.settle()


async def _run(client: AsyncClient, left: list[Any], operation: str, **request: object) -> None:
    """Leaves in `left` what is still to be restored."""

    def keep(answer: dict[str, Any]) -> None:
        left[:] = answer["undos"]
        if answer["failure"]:
            raise from_failure(answer["failure"])

    await client._run_shielded(operation, keep, **request)
