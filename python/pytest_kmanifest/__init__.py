"""Fixtures for a cluster and a throw-away namespace. pytest loads this in every run, so it imports late."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from kmanifest import AsyncClient, Client, ServedCluster

_SETTINGS = {
    "cluster": "`memory` (the default), `current` for kubectl's cluster, or a kubeconfig file",
    "context": "a context of that kubeconfig, in place of the current one",
    "crds": "a file or a folder with CRDs to install first",
    "ready_at_once": "in memory, give workloads a ready status at once",
    "kubernetes_version": "in memory, the version of the cluster, such as 1.32",
}
# With these, some programs go to another cluster or context than that of `KUBECONFIG`.
_OTHER_CLUSTERS = (
    "HELM_KUBEAPISERVER",
    "HELM_KUBECONTEXT",
    "HELM_KUBETOKEN",
    "KUBERNETES_MASTER",
    "KUBERNETES_SERVICE_HOST",
    "KUBERNETES_SERVICE_PORT",
)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("kmanifest")
    group.addoption("--kmanifest-cluster", metavar="CLUSTER", help=_SETTINGS["cluster"])
    group.addoption("--kmanifest-context", metavar="NAME", help=_SETTINGS["context"])
    group.addoption("--kmanifest-crds", metavar="PATH", action="append", help=_SETTINGS["crds"])
    group.addoption("--kmanifest-ready-at-once", action="store_true", help=_SETTINGS["ready_at_once"])
    group.addoption("--kmanifest-kubernetes-version", metavar="VERSION", help=_SETTINGS["kubernetes_version"])
    parser.addini("kmanifest_cluster", _SETTINGS["cluster"], default="memory")
    parser.addini("kmanifest_context", _SETTINGS["context"])
    parser.addini("kmanifest_crds", _SETTINGS["crds"], type="paths")
    parser.addini("kmanifest_ready_at_once", _SETTINGS["ready_at_once"], type="bool")
    parser.addini("kmanifest_kubernetes_version", _SETTINGS["kubernetes_version"])


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "kmanifest(ready_at_once=, kubernetes_version=, manifests=): how a cluster in memory starts",
    )


@pytest.fixture(scope="session")
def kube_crds(pytestconfig: pytest.Config) -> Any:
    """The inputs whose CRDs are installed first. Override it in a `conftest.py` to give any others."""
    return [pytestconfig.invocation_params.dir / path for path in _setting(pytestconfig, "crds")]


@pytest.fixture(scope="session")
def _kube_definitions(kube_crds: Any) -> list[dict[str, Any]]:
    import kmanifest

    objects = kmanifest.load(kube_crds) if kube_crds else []
    return [object for object in objects if object["kind"] == "CustomResourceDefinition"]


@pytest.fixture(scope="session")
def _kube_real(
    pytestconfig: pytest.Config, _kube_definitions: list[dict[str, Any]]
) -> Iterator[Client | None]:
    import kmanifest

    cluster = _setting(pytestconfig, "cluster")
    if cluster == "memory":
        yield None
        return
    kubeconfig = None if cluster == "current" else _folder(pytestconfig) / Path(cluster).expanduser()
    with ExitStack() as stack:
        client = stack.enter_context(
            kmanifest.Client(kubeconfig, context=_setting(pytestconfig, "context") or None)
        )
        for definition in _kube_definitions:
            crd = kmanifest.Resource(client, manifest=definition)
            # Other workers of pytest-xdist may still be using it.
            if not hasattr(pytestconfig, "workerinput"):
                stack.callback(crd.clean_up)
            crd.apply(wait=True)
        yield client


@pytest.fixture
def kube_server(
    request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch, _kube_definitions: list[dict[str, Any]]
) -> Iterator[ServedCluster]:
    """A new cluster in memory that any client can reach. During the test, `KUBECONFIG` names it."""
    import kmanifest

    settings = _in_memory(request)
    manifests = settings.pop("manifests", ())
    inputs = manifests if isinstance(manifests, (list, tuple)) else [manifests]
    with kmanifest.serve([*_kube_definitions, *inputs], **settings) as cluster:
        monkeypatch.setenv("KUBECONFIG", cluster.kubeconfig)
        for name in _OTHER_CLUSTERS:
            monkeypatch.delenv(name, raising=False)
        # The official clients read the variable only once, as they are imported.
        for name, module in sys.modules.copy().items():
            if name.startswith("kubernetes") and "KUBE_CONFIG_DEFAULT_LOCATION" in vars(module):
                monkeypatch.setattr(module, "KUBE_CONFIG_DEFAULT_LOCATION", cluster.kubeconfig)
        yield cluster


@pytest.fixture
def kube_cluster(request: pytest.FixtureRequest, _kube_definitions: list[dict[str, Any]]) -> Iterator[Client]:
    """A client with no namespace of its own. In memory, each test has a new cluster."""
    import kmanifest

    settings = _in_memory(request)
    if "kube_server" in request.fixturenames or "manifests" in settings:
        yield request.getfixturevalue("kube_server").client.with_options()
        return
    if real := request.getfixturevalue("_kube_real"):
        yield real.with_options()
        return
    with kmanifest.Client.in_memory(**settings) as client:
        for definition in _kube_definitions:
            client.create(definition)
        yield client


@pytest.fixture
def kube_namespace(kube_cluster: Client) -> Iterator[str]:
    """The name of a new namespace, which is deleted after the test."""
    import kmanifest

    labels = {"app.kubernetes.io/managed-by": "kmanifest-pytest"}
    namespace = kmanifest.Resource(kube_cluster, kind="Namespace", generate_name="test-", labels=labels)
    try:
        yield namespace.create().metadata.name
    finally:
        # With no namespace controller, as in envtest, the deletion never finishes.
        namespace.clean_up(wait=False)


@pytest.fixture
def kube_client(kube_cluster: Client, kube_namespace: str) -> Client:
    """A client whose default namespace is `kube_namespace`."""
    return kube_cluster.with_options(namespace=kube_namespace)


@pytest.fixture
def async_kube_client(kube_client: Client) -> AsyncClient:
    """`kube_client` for asyncio. It works on any event loop."""
    import kmanifest

    return kmanifest.AsyncClient.sharing(kube_client)


def _in_memory(request: pytest.FixtureRequest) -> dict[str, Any]:
    """The run's settings, and over them those of the markers, of which the closest wins."""
    settings = {
        name: _setting(request.config, name) or None for name in ("ready_at_once", "kubernetes_version")
    }
    for marker in reversed([*request.node.iter_markers("kmanifest")]):
        settings |= marker.kwargs
    return settings | {"ready_at_once": bool(settings["ready_at_once"])}


def _setting(config: pytest.Config, name: str) -> Any:
    return config.getoption(f"kmanifest_{name}") or config.getini(f"kmanifest_{name}")


def _folder(config: pytest.Config) -> Path:
    """Where a relative kubeconfig starts from."""
    is_from_file = config.inipath and not config.getoption("kmanifest_cluster")
    return config.inipath.parent if config.inipath and is_from_file else config.invocation_params.dir
