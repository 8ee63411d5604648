"""Resource handles: their writes, and their life as context managers."""

from __future__ import annotations

import builtins
import inspect
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .._errors import InvalidObjectError, UnknownKindError, bad_argument
from .._jobs.arguments import Selector, as_options, reuse_existing, skip_teardown
from .._jobs.failures import Failures
from .._jobs.instance import Instance, instance
from .client import AsyncClient
from .resource_reads import AsyncResourceReads

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ..types import ApplyOptions, DeleteOptions, PatchType, RowStatus, WriteOptions


class AsyncResource(AsyncResourceReads):
    """One object of a cluster. `async with` creates it, and deletes it on the way out.

    A clean-up deletes only what this handle created.
    """

    __module__ = "kmanifest"

    @classmethod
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

    async def create(self) -> Instance:
        """Creates the object, and gives it as the server holds it."""
        return await self._set_up(None)

    async def apply(self, **options: Unpack[ApplyOptions]) -> RowStatus:
        """Applies the manifest, and tells whether it was `created`, `configured` or `unchanged`."""
        settings = {"dryRun": self.dry_run} | as_options(options)
        waits, manifest = settings.pop("wait", False), await self._to_send()
        answer = await self._write("applyOne", object=manifest, options=settings)
        if waits and not settings["dryRun"]:
            await self.wait(timeout=options.get("timeout"))
        status: RowStatus = answer["status"]
        return status

    async def update(
        self,
        patch: Mapping[str, Any] | Sequence[Mapping[str, Any]],
        *,
        patch_type: PatchType | None = None,
        **options: Unpack[WriteOptions],
    ) -> Instance:
        """Sends a patch: by default a dict is a JSON merge patch, and a list a JSON Patch.

        With `subresource="status"` it writes the status.
        """
        options.setdefault("dry_run", self.dry_run)
        return await self._client.patch(
            self.kind,
            self.name or "",
            patch,
            namespace=self.namespace,
            api_version=self.api_version,
            patch_type=patch_type or ("merge" if isinstance(patch, Mapping) else None),
            **options,
        )

    async def replace(
        self, manifest: Mapping[str, Any] | None = None, **options: Unpack[WriteOptions]
    ) -> Instance:
        """Replaces the object with `manifest`, which may lack its kind and name, or else with `to_dict()`."""
        options.setdefault("dry_run", self.dry_run)
        live, new = await self.instance, await self._to_send() if manifest is None else manifest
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
        self, *, wait: bool = False, timeout: float | None = None, **options: Unpack[DeleteOptions]
    ) -> bool:
        """Deletes the object, whoever created it, and tells whether it was there."""
        options.setdefault("dry_run", self.dry_run)
        options.setdefault("propagation", self._propagation)
        was_there = await self._client.delete(**self._place, **options)
        if was_there and wait and not options["dry_run"]:
            await self.wait_deleted(timeout=self._delete_timeout if timeout is None else timeout)
        return was_there

    async def deploy(self, *, wait: bool | None = None) -> Self:
        """Creates the object unless it is to be reused, and waits for its readiness if asked to."""
        if self._ensure_exists:
            await self._require()
        else:
            await self._set_up(reuse_existing())
        if (self._waits if wait is None else wait) and not self.dry_run:
            await self.wait(timeout=self._wait_timeout)
        return self

    async def clean_up(self, *, wait: bool = True, timeout: float | None = None) -> bool:
        """Deletes the object if this handle created it, and tells whether it did."""
        if self._created is None:
            return False
        (target, uid), statuses = self._created, builtins.list[str]()
        request = {"target": target, "uid": uid, "propagation": self._propagation}
        await self._client._run_shielded("tearDown", statuses.append, **request, skipTeardown=skip_teardown())
        if statuses == ["kept"]:
            return False
        if wait and statuses == ["deleted"]:
            await self._wait_until_gone(target, uid, self._delete_timeout if timeout is None else timeout)
        self._created = None
        return statuses == ["deleted"]

    async def __aenter__(self) -> Self:
        before = self._created
        try:
            await self.deploy()
        except BaseException as error:
            if self._created is not before:
                await self.__aexit__(type(error), error, None)
            raise
        return self

    async def __aexit__(self, _: object, error: BaseException | None, __: object) -> None:
        failures = Failures(error)
        if self.teardown:
            with failures:
                await self.clean_up()
        failures.settle()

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

    async def _set_up(self, reuse: str | None) -> Instance:
        if self._generated_name and self.name == self._generated_name and self._created is None:
            self.name = None
        switches = {"reuseExisting": reuse, "skipTeardown": skip_teardown()}
        request = {"object": await self._to_send(), "validate": self._validates, "dryRun": self.dry_run}
        return instance((await self._write("setUp", **request, **switches))["object"])

    async def _write(self, operation: str, **request: object) -> dict[str, Any]:
        answer: dict[str, Any] = {}

        def keep(given: dict[str, Any]) -> None:
            answer.update(given)
            self._adopt((given["object"] or {}).get("metadata") or {}, given["createdUid"])

        await self._client._run_shielded(operation, keep, **request)
        return answer

    def _adopt(self, metadata: dict[str, Any], created_uid: str | None) -> None:
        if not metadata.get("resourceVersion"):
            return
        if not self.name:
            self._generated_name = metadata.get("name")
        self.name, self.namespace = metadata.get("name"), metadata.get("namespace")
        if created_uid:
            self._created, self._first_version = (self._target, created_uid), metadata["resourceVersion"]

    async def _wait_until_gone(self, target: dict[str, Any], uid: str, timeout: float | None) -> None:
        try:
            await self._client._run(
                "wait", target=target, options={"until": "deleted", "uid": uid, "timeout": timeout}
            )
        except UnknownKindError:
            # Its CRD has gone, and has taken it along.
            return
