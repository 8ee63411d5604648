"""The client, with its calls about many manifests and about tracked state."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .._inputs import as_inputs, as_reading
from .._jobs.arguments import as_options
from .._results import ClusterReport, DiffReport, Imported, Plan, Refreshed, ValidationReport
from .client_objects import AsyncObjectCalls

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .._inputs import Inputs
    from ..types import ApplyOptions, DeleteOptions, Reading, WaitFor


class AsyncClient(AsyncObjectCalls):
    """A cluster: real, in memory, or behind your own transport. Threads and tasks may share it."""

    __module__ = "kmanifest"

    async def apply(
        self, inputs: Inputs, *, reading: Reading | None = None, **options: Unpack[ApplyOptions]
    ) -> ClusterReport:
        """Validates, orders and applies manifests. A failed object is in the report, and raises nothing."""
        return ClusterReport(await self._run("apply", **_batch(inputs, reading), options=as_options(options)))

    async def diff(
        self, inputs: Inputs, *, reading: Reading | None = None, **options: Unpack[ApplyOptions]
    ) -> DiffReport:
        """Shows what `apply` would change, by the server's dry run."""
        return DiffReport(await self._run("diff", **_batch(inputs, reading), options=as_options(options)))

    async def delete_all(
        self,
        inputs: Inputs,
        *,
        wait: bool = False,
        timeout: float | None = None,
        reading: Reading | None = None,
        **options: Unpack[DeleteOptions],
    ) -> ClusterReport:
        """Deletes the object of each manifest, in the reverse of the order of `apply`."""
        request = {"options": as_options(options), "wait": wait, "timeout": timeout}
        return ClusterReport(await self._run("deleteAll", **_batch(inputs, reading), **request))

    async def wait_all(
        self, inputs: Inputs, *, reading: Reading | None = None, **options: Unpack[WaitFor]
    ) -> ClusterReport:
        """Waits for the object of each manifest. They share the timeout."""
        return ClusterReport(
            await self._run("waitAll", **_batch(inputs, reading), options=as_options(options))
        )

    async def validate(
        self, inputs: Inputs, *, allow_empty: bool = False, reading: Reading | None = None
    ) -> ValidationReport:
        """Checks manifests against the cluster's version and CRDs, and sends none of them."""
        report = await self._run("validate", allowEmpty=allow_empty, **_batch(inputs, reading))
        return ValidationReport(report)

    async def refresh(
        self, record: Mapping[str, Any], desired: Inputs, **options: Unpack[ApplyOptions]
    ) -> Refreshed:
        """Compares an object with the record that `apply(..., records=True)` gave."""
        request = {"desired": as_inputs(desired, "desired"), "options": as_options(options)}
        return Refreshed(await self._run("refresh", record=record, **request))

    async def plan(
        self, record: Mapping[str, Any] | None, desired: Inputs | None, **options: Unpack[ApplyOptions]
    ) -> Plan:
        """Says what it takes to bring a tracked object to its manifest. Either may be `None`."""
        inputs = [] if desired is None else as_inputs(desired, "desired")
        return Plan(await self._run("plan", record=record, desired=inputs, options=as_options(options)))

    async def import_(self, id: str, **options: Unpack[ApplyOptions]) -> Imported:
        """Gives the record and a manifest of the object `apiVersion//kind//name[//namespace]`."""
        return Imported(await self._run("import", id=id, options=as_options(options)))


def _batch(inputs: Inputs, reading: Reading | None) -> dict[str, Any]:
    return {"inputs": as_inputs(inputs), "reading": as_reading(reading or {})}
