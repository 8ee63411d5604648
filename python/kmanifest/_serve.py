"""The in-memory cluster on a loopback port."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import InvalidObjectError, bad_argument
from ._inputs import as_inputs, as_reading
from ._jobs.keywords import FixedAttributes
from ._results import ClusterReport
from ._schemas import Schemas, prepared
from ._sync.client import Client

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._inputs import Inputs
    from .types import Reading


def serve(
    manifests: Inputs = (),
    *,
    ready_at_once: bool = False,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    **reading: Unpack[Reading],
) -> ServedCluster:
    """Starts a cluster in memory that any client can reach, and applies `manifests`. Use it in `with`.

    With `ready_at_once`, its workloads get a ready status. Raises `InvalidObjectError` if a manifest fails.
    """
    if not isinstance(ready_at_once, bool):
        raise bad_argument("`ready_at_once` must be `True` or `False`")
    inputs = as_inputs(manifests, "manifests")
    cluster = ServedCluster(_native.Server(prepared(schemas, kubernetes_version), ready_at_once))
    try:
        if inputs:
            _apply(cluster.client, inputs, reading)
    except BaseException:
        cluster.close()
        raise
    return cluster


class ServedCluster(FixedAttributes):
    """What `serve` gives. It answers on a thread of its own until it is closed."""

    __module__ = "kmanifest"
    _instead = "pass it to `serve`"

    def __init__(self, server: _native.Server) -> None:
        folder = tempfile.mkdtemp(prefix="kmanifest-")
        self._stop = weakref.finalize(self, _stop, server, folder, os.getpid())
        self._kubeconfig = os.path.join(folder, "kubeconfig")
        self._url = server.write_kubeconfig(self._kubeconfig)
        # No variable, such as that of a proxy, may lead it elsewhere.
        self._client = Client(self._kubeconfig, environment={})

    @property
    def kubeconfig(self) -> str:
        """The path of its kubeconfig, which only its owner can read."""
        return self._kubeconfig

    @property
    def url(self) -> str:
        """Such as `https://127.0.0.1:40123`."""
        return self._url

    @property
    def client(self) -> Client:
        """A client of it. `AsyncClient.sharing` gives one for asyncio."""
        return self._client

    def close(self) -> None:
        """Stops the server, and removes the kubeconfig."""
        self._client.close()
        self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ServedCluster {self._url}>"


def _apply(client: Client, inputs: list[dict[str, Any]], reading: Reading) -> None:
    report = ClusterReport(client._run("apply", inputs=inputs, reading=as_reading(reading), options={}))
    if not report.ok:
        findings = [*(found for row in report.resources for found in row.diagnostics), *report.notes]
        raise InvalidObjectError(next(found for found in findings if found.severity == "error"), findings)


def _stop(server: _native.Server, folder: str, owner: int) -> None:
    # The child of a fork leaves them to its parent.
    if os.getpid() == owner:
        server.close()
        shutil.rmtree(folder, ignore_errors=True)
