"""A client's calls about single objects, and lists of them."""

from __future__ import annotations

import builtins
from collections.abc import AsyncGenerator, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from .._jobs.arguments import Selector, as_options, as_selector, as_target
from .._jobs.instance import Instance, Instances, WatchEvent, found, instance
from .._jobs.keywords import SELECTORS, advising
from .._jobs.predicates import Predicate, judging
from .._results import Everything, Readiness
from .client_base import AsyncClientBase

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._inputs import Object
    from ..types import DeleteOptions, LogOptions, PatchType, WaitFor, WriteOptions


class AsyncObjectCalls(AsyncClientBase):
    @overload
    async def get(
        self,
        kind: str,
        name: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        required: Literal[True],
    ) -> Instance: ...
    @overload
    async def get(
        self,
        kind: str,
        name: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        required: bool = False,
    ) -> Instance | None: ...
    async def get(
        self,
        kind: str,
        name: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        required: bool = False,
    ) -> Instance | None:
        """Gives an object, or `None` unless it is `required`. `kind` is any word that kubectl takes."""
        return found(
            await self._run("get", target=as_target(kind, name, namespace, api_version), required=required)
        )

    async def list(
        self,
        kind: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        all_namespaces: bool = False,
        label_selector: Selector = None,
        field_selector: Selector = None,
        page_size: int | None = None,
    ) -> Instances:
        """Gives the objects of one kind."""
        selection = as_target(kind, None, namespace, api_version) | {"pageSize": page_size}
        answer = await self._run(
            "list", selection=selection | _filters(all_namespaces, label_selector, field_selector)
        )
        objects = Instances(map(instance, answer["items"]))
        objects.resource_version = answer["resourceVersion"]
        return objects

    async def everything(
        self, *, namespace: str | None = None, label_selector: Selector = None
    ) -> Everything:
        """Gives every object of every kind that can be listed."""
        selector = as_selector(label_selector)
        return Everything(await self._run("everything", namespace=namespace, labelSelector=selector))

    async def create(self, object: Object, **options: Unpack[WriteOptions]) -> Instance:
        """Creates an object, and gives it as the server holds it."""
        return instance((await self._run("create", object=object, options=as_options(options)))["object"])

    async def replace(self, object: Object, **options: Unpack[WriteOptions]) -> Instance:
        """Replaces an object. If it has a `resourceVersion`, a change since then is a conflict."""
        return instance((await self._run("replace", object=object, options=as_options(options)))["object"])

    async def patch(
        self,
        kind: str,
        name: str,
        patch: Object | Sequence[Object],
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        patch_type: PatchType | None = None,
        **options: Unpack[WriteOptions],
    ) -> Instance:
        """Patches an object.

        By default a dict is a strategic patch for a built-in kind, and a JSON merge patch for any other.
        A list is a JSON Patch.
        """
        request = {"patch": patch, "patchType": patch_type, "options": as_options(options)}
        answer = await self._run("patch", target=as_target(kind, name, namespace, api_version), **request)
        return instance(answer["object"])

    async def delete(
        self,
        kind: str,
        name: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        **options: Unpack[DeleteOptions],
    ) -> bool:
        """Asks for an object to be deleted, and tells whether it was there."""
        target = as_target(kind, name, namespace, api_version)
        return bool(await self._run("delete", target=target, options=as_options(options)))

    async def readiness(
        self, kind: str, name: str, *, namespace: str | None = None, api_version: str | None = None
    ) -> Readiness:
        """Tells how far an object has come."""
        return Readiness(await self._run("readiness", target=as_target(kind, name, namespace, api_version)))

    @advising(SELECTORS)
    async def wait(
        self,
        kind: str,
        name: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        predicate: Predicate | None = None,
        **options: Unpack[WaitFor],
    ) -> Instance | None:
        """Waits for readiness, or for one of `until`, `phase`, `condition`, `path` and `predicate`.

        Gives the object. `predicate` is asked about it once it exists, and after each change.
        """
        target = as_target(kind, name, namespace, api_version)
        if predicate is None:
            return found(await self._run("wait", target=target, options=as_options(options)))
        # With no name, the job would take every object of the kind.
        return (await self._wait_until(predicate, options, selection=target | {"name": name or ""}))[0]

    async def wait_matching(
        self,
        kind: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        all_namespaces: bool = False,
        label_selector: Selector = None,
        field_selector: Selector = None,
        at_least: int | None = None,
        predicate: Predicate | None = None,
        **options: Unpack[WaitFor],
    ) -> builtins.list[Instance]:
        """Waits until the selectors match `at_least` one object, and each is as `wait` would have it.

        Gives the objects. With `until="deleted"`, it waits until they match none.
        """
        filters = _filters(all_namespaces, label_selector, field_selector)
        request = {"selection": as_target(kind, None, namespace, api_version) | filters, "atLeast": at_least}
        if predicate is not None:
            return await self._wait_until(predicate, options, **request)
        return [*map(instance, await self._run("waitMatching", options=as_options(options), **request))]

    async def _wait_until(
        self, predicate: Predicate, options: WaitFor, **request: object
    ) -> builtins.list[Instance]:
        take, timeout = judging(predicate, options), options.get("timeout")
        objects: builtins.list[Instance] = await self._first(
            "waitCandidates", take, timeout=timeout, **request
        )
        return objects

    def watch(
        self,
        kind: str,
        name: str | None = None,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        all_namespaces: bool = False,
        label_selector: Selector = None,
        field_selector: Selector = None,
        resource_version: str | None = None,
        timeout: float | None = None,
    ) -> AsyncGenerator[WatchEvent, None]:  # stream
        """Follows changes for `timeout` seconds. With no `resource_version`, what exists comes first."""
        selection = as_target(kind, name, namespace, api_version) | _filters(
            all_namespaces, label_selector, field_selector
        )
        return self._stream(
            "watch", _event, selection=selection, resourceVersion=resource_version, timeout=timeout
        )

    async def events(
        self, kind: str, name: str, *, namespace: str | None = None, api_version: str | None = None
    ) -> builtins.list[Instance]:
        """Gives the Events about an object, oldest first."""
        events = await self._run("events", target=as_target(kind, name, namespace, api_version))
        return [instance(event) for event in events]

    def watch_events(
        self,
        kind: str,
        name: str,
        *,
        namespace: str | None = None,
        api_version: str | None = None,
        timeout: float | None = None,
    ) -> AsyncGenerator[WatchEvent, None]:  # stream
        """Follows the Events about an object, from those that exist."""
        target = as_target(kind, name, namespace, api_version)
        return self._stream("watchEvents", _event, target=target, timeout=timeout)

    async def logs(self, name: str, *, namespace: str | None = None, **options: Unpack[LogOptions]) -> str:
        """Gives a Pod's log so far."""
        target = as_target("Pod", name, namespace, "v1")
        return str(await self._run("logs", target=target, options=as_options(options)))

    def follow_logs(
        self, name: str, *, namespace: str | None = None, **options: Unpack[LogOptions]
    ) -> AsyncGenerator[str, None]:  # stream
        """Follows a Pod's log, line by line."""
        target = as_target("Pod", name, namespace, "v1")
        return self._stream("followLogs", str, target=target, options=as_options(options))


def _filters(all_namespaces: bool, labels: Selector, fields: Selector) -> dict[str, Any]:
    selectors = {"labelSelector": as_selector(labels), "fieldSelector": as_selector(fields)}
    return {"allNamespaces": all_namespaces, **selectors}


def _event(item: dict[str, Any]) -> WatchEvent:
    return WatchEvent(item["type"], instance(item["object"]))
