"""How a client is made, and what it tells of the cluster as a whole."""

from __future__ import annotations

import copy
import json
from collections.abc import AsyncGenerator, Callable, Mapping
from typing import TYPE_CHECKING, Any

from .._call import plain
from .._errors import bad_argument
from .._inputs import as_list
from .._jobs import keywords
from .._jobs.arguments import FilePath, as_options, as_path
from .._jobs.link import Link
from .._jobs.transport import AsyncTransport, RawResponse, sender
from .._results import Connected, Discovery, PulledSchemas, ServedKind
from .._schemas import Schemas, prepared
from . import driver

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from .._inputs import Inputs
    from .._jobs.link import Linked
    from ..types import ClientOptions


class AsyncClientBase(keywords.FixedAttributes):
    _instead = "use `with_options`"

    @keywords.advising(keywords.CLIENT)
    def __init__(
        self,
        kubeconfig: FilePath | Mapping[str, Any] | None = None,
        *,
        context: str | None = None,
        in_cluster: bool = False,
        service_account_folder: FilePath | None = None,
        server: str | None = None,
        token: str | None = None,
        client_certificate: FilePath | None = None,
        client_key: FilePath | None = None,
        username: str | None = None,
        password: str | None = None,
        certificate_authority: FilePath | None = None,
        insecure_skip_tls_verify: bool = False,
        proxy: str | None = None,
        connect_timeout: float | None = None,
        environment: Mapping[str, str] | None = None,
        transport: AsyncTransport | None = None,
        schemas: Schemas | Inputs | None = None,
        **options: Unpack[ClientOptions],
    ) -> None:
        """Connects on first use: by default, to the cluster of kubectl's current context.

        `kubeconfig` is a file or its content as a dict. `username` and `password` log in to OpenShift.
        A `transport` sends every request in place of all these.
        """
        credentials = {
            "kubeconfigValue" if isinstance(kubeconfig, Mapping) else "kubeconfig": as_path(kubeconfig),
            "context": context,
            "inCluster": in_cluster,
            "serviceAccountFolder": as_path(service_account_folder),
            "server": server,
            "token": token,
            "clientCertificate": as_path(client_certificate),
            "clientKey": as_path(client_key),
            "username": username,
            "password": password,
            "certificateAuthority": as_path(certificate_authority),
            "insecureSkipTlsVerify": insecure_skip_tls_verify,
            "proxy": proxy,
            "connectTimeout": connect_timeout,
            "environment": environment,
        }
        if transport is None:
            link = Link({"credentials": credentials}, prepared(schemas, None), None)
        elif any(credentials.values()):
            raise bad_argument(
                "a client with a `transport` takes no credentials", "have the transport add them"
            )
        else:
            link = Link({}, prepared(schemas, None), sender(transport))
        self._use(link, as_options(options), is_owner=True)

    @classmethod
    def in_memory(
        cls,
        *,
        ready_at_once: bool = False,
        schemas: Schemas | Inputs | None = None,
        kubernetes_version: str | None = None,
        history: int | None = None,
        **options: Unpack[ClientOptions],
    ) -> Self:
        """Makes a new cluster in this process. With `ready_at_once`, its workloads get a ready status."""
        memory = {"readyAtOnce": ready_at_once, "history": history}
        link = Link({"memory": memory}, prepared(schemas, kubernetes_version), None)
        return cls.__new__(cls)._use(link, as_options(options), is_owner=True)

    @classmethod
    def sharing(cls, other: Linked) -> Self:
        """Gives a client with the cluster and the settings of `other`, which may be blocking or not."""
        return cls.__new__(cls)._use(other._link, other._settings, is_owner=False)

    def with_options(self, **options: Unpack[ClientOptions]) -> Self:
        """Gives a client of the same connection, with these settings changed."""
        return copy.copy(self)._use(self._link, self._settings | as_options(options), is_owner=False)

    async def close(self) -> None:
        """Ends the connection and its running calls, unless this client only shares that of another."""
        if self._is_owner:
            self._link.close()

    async def __aenter__(self) -> Self:
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __deepcopy__(self, _: object) -> Self:
        # A connection cannot be copied, so the copy of a handle shares its client.
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    async def connect(self) -> Connected:
        """Finds the cluster and obtains the credentials, which otherwise the first call does."""
        return Connected(await self._run("connect"))

    @property
    async def namespace(self) -> str:
        """The namespace of objects that name none."""
        return (await self.connect()).namespace

    async def version(self) -> str:
        """Gives the server's version, such as `v1.34.3`."""
        return str(await self._run("version"))

    async def discovery(self) -> Discovery:
        """Asks anew for everything that the cluster serves."""
        return Discovery(await self._run("discovery"))

    async def served_kind(self, kind: str, *, api_version: str | None = None) -> ServedKind:
        """Tells how a kind is served: its version, its plural and whether it is namespaced."""
        return ServedKind(await self._run("servedKind", kind=kind, apiVersion=api_version))

    async def pull_schemas(self) -> PulledSchemas:
        """Gives the cluster's schemas, for validation without it."""
        return PulledSchemas(await self._run("pullSchemas"))

    async def write_kubeconfig(self, path: FilePath) -> None:
        """Writes a kubeconfig for child processes, which only its owner can read."""
        await self._run("writeKubeconfig", path=as_path(path))

    async def register_kind(
        self, api_version: str, kind: str, plural: str, *, namespaced: bool = True
    ) -> None:
        """Has a cluster in memory serve a kind that takes any fields."""
        await self._run(
            "registerKind", apiVersion=api_version, kind=kind, plural=plural, namespaced=namespaced
        )

    async def raw(
        self, method: str, path: str, body: object = None, *, headers: Mapping[str, str] | None = None
    ) -> RawResponse:
        """Sends any request. A `body` that is no string is sent as JSON. A status of failure raises."""
        text = body if body is None or isinstance(body, str) else json.dumps(plain(body, "body"))
        named = [{"name": name, "value": value} for name, value in (headers or {}).items()]
        answer = await self._run("raw", method=method, path=path, text=text, headers=named)
        received = {header["name"].lower(): header["value"] for header in answer["headers"]}
        return RawResponse(answer["status"], received, answer["text"])

    def _use(self, link: Link, settings: dict[str, Any], *, is_owner: bool) -> Self:
        # A job checks its settings when it is made, and does nothing until it is polled.
        link.start(settings, "connect", {}).close()
        self._link, self._settings, self._is_owner = link, settings, is_owner
        return self

    def _masking(self, paths: object) -> Self:
        more: Any = as_list(paths)
        return self.with_options(sensitive=[*self._settings.get("sensitive", ()), *more]) if more else self

    async def _run(self, operation: str, **request: object) -> Any:
        return await driver.run(self._link, self._settings, operation, request)

    async def _run_shielded(self, operation: str, keep: Callable[[Any], None], **request: object) -> None:
        await driver.run_shielded(self._link, self._settings, operation, request, keep)

    async def _first(self, operation: str, take: Callable[[Any], Any], **request: object) -> Any:
        return await driver.first(self._link, self._settings, operation, request, take)

    def _stream(
        self, operation: str, wrap: Callable[[Any], Any], **request: object
    ) -> AsyncGenerator[Any, None]:  # stream
        return driver.stream(self._link, self._settings, operation, request, wrap)
