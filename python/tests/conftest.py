"""Each test that takes a client runs in memory, and on the server of `KMANIFEST_TEST_KUBECONFIG`."""

import os

import pytest

import kmanifest

pytest_plugins = ["pytester"]


@pytest.fixture(scope="session")
def kubeconfig():
    if path := os.environ.get("KMANIFEST_TEST_KUBECONFIG"):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)("KMANIFEST_TEST_KUBECONFIG is not set")


@pytest.fixture(scope="session")
def server(kubeconfig):
    with kmanifest.Client(kubeconfig) as client:
        yield client


@pytest.fixture(params=["memory", "server"])
def kube_cluster(request):
    return kmanifest.Client.in_memory() if request.param == "memory" else request.getfixturevalue("server")


@pytest.fixture
def client(kube_client):
    return kube_client


@pytest.fixture
def aclient(async_kube_client):
    return async_kube_client


@pytest.fixture(autouse=True)
def _no_switches(monkeypatch):
    for name in (
        "KMANIFEST_REUSE_EXISTING",
        "KMANIFEST_SKIP_TEARDOWN",
        "REUSE_IF_RESOURCE_EXISTS",
        "SKIP_RESOURCE_TEARDOWN",
    ):
        monkeypatch.delenv(name, raising=False)
