"""What a handle reads, and waits for."""

from __future__ import annotations

from collections.abc import AsyncGenerator, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from .._errors import bad_argument
from .._jobs import keywords
from .._jobs.instance import Instance, WatchEvent, instance
from .._jobs.predicates import Predicate
from .._jobs.transport import RawResponse
from .._results import Readiness, ValidationReport
from .resource_base import AsyncResourceBase

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ..types import ConditionMatch, WaitFor


class AsyncResourceReads(AsyncResourceBase):
    @property
    async def exists(self) -> Instance | None:
        """The object as it is now, or `None`."""
        found: Instance | None = await self._client.get(**self._place)
        return found

    @property
    async def instance(self) -> Instance:
        """The object as it is now. Raises `NotFoundError` if there is none."""
        return instance((await self._require())["object"])

    @property
    async def status(self) -> str | None:
        """Its `status.phase`."""
        phase: str | None = ((await self.instance).status or {}).get("phase")
        return phase

    @property
    async def labels(self) -> dict[str, str]:
        """Its labels as they are now."""
        return dict((await self.instance).metadata.labels or {})

    @keywords.advising({"condition_type": "use `type`", "condition_status": "use `status`"})
    async def condition_message(self, type: str, status: str | None = None) -> str:
        """Gives the message of a condition. It is empty if there is none of this type and status."""
        for condition in ((await self.instance).status or {}).get("conditions") or ():
            if condition.type == type and status in (None, condition.status):
                return str(condition.message or "")
        return ""

    async def readiness(self) -> Readiness:
        """Tells how far it has come."""
        return await self._client.readiness(**self._place)

    async def validate(self) -> ValidationReport:
        """Checks the manifest against the cluster's version and CRDs."""
        return await self._client.validate(await self._to_send())

    @keywords.advising(keywords.WAIT)
    async def wait(
        self, *, predicate: Predicate | None = None, **options: Unpack[WaitFor]
    ) -> Instance | None:
        """Waits for readiness, or for one of `until`, `phase`, `condition`, `path` and `predicate`."""
        return await self._client.wait(
            self.kind,
            self.name or "",
            namespace=self.namespace,
            api_version=self.api_version,
            predicate=predicate,
            **options,
        )

    @keywords.advising(keywords.WAIT)
    async def wait_exists(self, *, timeout: float | None = None) -> None:
        """Waits until it exists."""
        await self.wait(until="exists", timeout=timeout)

    async def wait_deleted(self, *, timeout: float | None = None) -> None:
        """Waits until it is gone, or another object has its name."""
        await self.wait(until="deleted", timeout=timeout)

    @keywords.advising(keywords.WAIT | {"phase": "use `status`"})
    async def wait_for_status(
        self, status: str, *, stop_status: str | None = None, timeout: float | None = None
    ) -> None:
        """Waits for a phase. `stop_status`, by default `Failed`, raises `WaitFailedError`."""
        await self.wait(phase=status, stop_phase=stop_status, timeout=timeout)

    @keywords.advising(keywords.WAIT | {"type": "use `condition`"})
    async def wait_for_condition(
        self,
        condition: str,
        status: str = "True",
        *,
        reason: str | None = None,
        message: str | None = None,
        stop_condition: ConditionMatch | str | None = None,
        stop_status: str | None = None,
        timeout: float | None = None,
    ) -> None:
        """Waits for a condition, with this exact `reason` and this text in its `message` if given.

        `stop_condition` raises `WaitFailedError` once it has the `stop_status`, by default `True`.
        """
        if stop_status is not None:
            if not isinstance(stop_condition, str):
                raise bad_argument("`stop_status` needs the type of a condition as `stop_condition`")
            stop_condition = {"type": stop_condition, "status": stop_status}
        wanted: ConditionMatch = {"type": condition, "status": status, "reason": reason, "message": message}
        await self.wait(condition=wanted, stop_condition=stop_condition, timeout=timeout)

    def watch(
        self, *, timeout: float | None = None, resource_version: str | None = None
    ) -> AsyncGenerator[WatchEvent, None]:  # stream
        """Follows its changes: by default those since this handle created it."""
        start = resource_version or self._first_version
        return self._client.watch(**self._place, resource_version=start, timeout=timeout)

    @keywords.advising(keywords.EVENTS)
    async def events(self) -> list[Instance]:
        """Gives the Events about it, oldest first."""
        return await self._client.events(**self._place)

    def watch_events(self, *, timeout: float | None = None) -> AsyncGenerator[WatchEvent, None]:  # stream
        """Follows the Events about it, from those that exist."""
        return self._client.watch_events(**self._place, timeout=timeout)

    async def raw(
        self, method: str, subresource: str, body: object = None, *, headers: Mapping[str, str] | None = None
    ) -> RawResponse:
        """Sends any request to a subresource, such as `scale` or `log?tailLines=5`."""
        live = await self.instance
        served = await self._client.served_kind(self.kind, api_version=live.apiVersion)
        root = "apis" if "/" in served.api_version else "api"
        scope = f"/namespaces/{live.metadata.namespace}" if served.namespaced else ""
        path = f"/{root}/{served.api_version}{scope}/{served.plural}/{quote(live.metadata.name, safe='')}"
        return await self._client.raw(method, f"{path}/{subresource}", body, headers=headers)

    @property
    def _place(self) -> dict[str, Any]:
        place = {"name": self.name or "", "namespace": self.namespace}
        return {"kind": self.kind, "api_version": self.api_version, **place}
