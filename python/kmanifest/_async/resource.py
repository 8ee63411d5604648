"""Resource handles: their writes, and their life as context managers."""

from __future__ import annotations

import builtins
import inspect
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, cast

from .._call import plain
from .._errors import InvalidObjectError, bad_argument
from .._jobs import keywords
from .._jobs.arguments import Selector, as_delete_options, as_options, reuse_existing, skip_teardown
from .._jobs.instance import Instance, instance
from .client import AsyncClient
from .resource_reads import AsyncResourceReads
from .undos import AsyncAttempt, Step, clean_up

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from .._inputs import Object
    from ..types import ApplyOptions, DeleteOptions, PatchType, RowStatus, WriteOptions


class AsyncResource(AsyncResourceReads):
    """One object of a cluster. `async with` creates it, and deletes it on the way out.

    A clean-up deletes only what this handle created.
    """

    __module__ = "kmanifest"

    @classmethod
    @keywords.advising(keywords.LIST)
    async def list(
        cls,
        client: AsyncClient,
        *,
        namespace: str | None = None,
        all_namespaces: bool = False,
        label_selector: Selector = None,
        field_selector: Selector = None,
    ) -> builtins.list[Self]:
        """Gives a handle for each object of this class's kind."""
        if not cls.kind:
            raise bad_argument("only the class of one kind can list", "use a subclass, or `client.list`")
        version = cls.api_version or ("v1" if cls.group == "" else cls.group)
        objects = await client._masking(cls.sensitive).list(
            cls.kind,
            api_version=version,
            namespace=namespace,
            all_namespaces=all_namespaces,
            label_selector=label_selector,
            field_selector=field_selector,
        )
        return [cls._of(client, object) for object in objects]

    @keywords.advising(keywords.RETRIES)
    async def create(self, *, wait: bool = False) -> Instance:
        """Creates the object unless it is to be reused, and gives it as the server holds it.

        With `wait`, it does so once the object is ready.
        """
        created = await self._set_up(self._adopt)
        ready = await self.wait(timeout=self._wait_timeout) if wait and not self.dry_run else None
        return ready or created

    async def apply(self, **options: Unpack[ApplyOptions]) -> RowStatus:
        """Applies the manifest, and tells whether it was `created`, `configured` or `unchanged`."""
        settings = {"dryRun": self.dry_run} | as_options(options)
        waits, manifest = settings.pop("wait", False), await self._to_send()
        answer = await self._undos.write(
            self._client, "applyOne", self._adopt, object=manifest, options=settings
        )
        if waits and not settings["dryRun"]:
            await self.wait(timeout=options.get("timeout"))
        status: RowStatus = answer["status"]
        return status

    @keywords.advising({"resource_dict": "use `patch`"})
    async def update(
        self,
        patch: Object | Sequence[Object],
        *,
        patch_type: PatchType | None = None,
        **options: Unpack[WriteOptions],
    ) -> Instance:
        """Sends a patch, of the same type by default as the client's `patch`.

        With `subresource="status"` it writes the status.
        """
        options.setdefault("dry_run", self.dry_run)
        return await self._client.patch(
            self.kind,
            self.name or "",
            patch,
            namespace=self.namespace,
            api_version=self.api_version,
            patch_type=patch_type,
            **options,
        )

    @keywords.advising({"resource_dict": "use `manifest`"})
    async def replace(self, manifest: Object | None = None, **options: Unpack[WriteOptions]) -> Instance:
        """Replaces the object with `manifest`, which may lack its kind and name, or else with `to_dict()`."""
        options.setdefault("dry_run", self.dry_run)
        live = await self.instance
        new = plain(await self._to_send() if manifest is None else manifest, "manifest")
        if not isinstance(new, dict):
            raise bad_argument("`manifest` must be a dict or a model")
        kept = {
            key: live.metadata[key]
            for key in ("name", "namespace", "resourceVersion")
            if key in live.metadata
        }
        metadata = {**kept, **(new.get("metadata") or {})}
        whole = {"apiVersion": live.apiVersion, "kind": live.kind, **new, "metadata": metadata}
        if self._validates and not (report := await self._client.validate(whole)).ok:
            cause = next(found for found in report.diagnostics if found.severity == "error")
            raise InvalidObjectError(cause, report.diagnostics)
        return await self._client.replace(whole, **options)

    async def delete(
        self,
        *,
        wait: bool = False,
        timeout: float | None = None,
        body: Object | None = None,
        **options: Unpack[DeleteOptions],
    ) -> bool:
        """Deletes the object, whoever created it, and tells whether it was there.

        `body` is the API's `DeleteOptions`. The other keywords override it.
        """
        if body is not None:
            options = cast("DeleteOptions", as_delete_options(body)) | options
        options.setdefault("dry_run", self.dry_run)
        options.setdefault("propagation", self._propagation)
        was_there = await self._client.delete(**self._place, **options)
        if was_there and wait and not options["dry_run"]:
            await self.wait_deleted(timeout=self._delete_timeout if timeout is None else timeout)
        return was_there

    async def deploy(self, *, wait: bool | None = None) -> Self:
        """Creates the object, and waits for its readiness if asked to. If that fails, it cleans up."""
        async with AsyncAttempt() as attempt:

            def adopt(step: Step) -> None:
                attempt.include(self)
                self._adopt(step)

            await (self._require() if self._ensure_exists else self._set_up(adopt))
            if (self._waits if wait is None else wait) and not self.dry_run:
                await self.wait(timeout=self._wait_timeout)
        return self

    async def clean_up(self, *, wait: bool = True, timeout: float | None = None) -> bool:
        """Deletes the object if this handle created it, and tells whether it did."""
        timeout = self._delete_timeout if timeout is None else timeout
        return await self._undos.undo(
            self._client, wait=bool(wait), timeout=timeout, propagation=self._propagation
        )

    async def __aenter__(self) -> Self:
        # The `deploy` of a subclass may fail after ours has succeeded.
        async with AsyncAttempt() as attempt:
            attempt.include(self)
            await self.deploy()
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        await clean_up([self], "exit", error)

    @classmethod
    def _of(cls, client: AsyncClient, object: Instance) -> Self:
        place = {"client": client, "name": object.metadata.name}
        if object.metadata.namespace:
            place["namespace"] = object.metadata.namespace
        try:
            inspect.signature(cls).bind(**place)
        except TypeError:
            # The subclass needs arguments of its own, which only its manifest uses.
            handle = cls.__new__(cls)
            AsyncResource.__init__(handle, **place)
            return handle
        return cls(**place)

    async def _set_up(self, adopt: Callable[[Step], None]) -> Instance:
        switches = {"reuseExisting": reuse_existing(), "skipTeardown": skip_teardown()}
        request = {"object": await self._to_send(), "validate": self._validates, "dryRun": self.dry_run}
        step = await self._undos.write(
            self._client, "setUp", adopt, generatedName=self._generated_name, **request, **switches
        )
        return instance(step["object"])

    def _adopt(self, step: Step) -> None:
        """Takes over what the server has decided about an object that it has stored."""
        metadata = (step["object"] or {}).get("metadata") or {}
        if not metadata.get("resourceVersion"):
            return
        self.name, self.namespace = metadata.get("name"), metadata.get("namespace")
        if step["isNameGenerated"]:
            self._generated_name = self.name
        if step["isCreated"]:
            self._first_version = metadata["resourceVersion"]
