"""`serve` and the fixture `kube_server`."""

import os
import re
import socket
import subprocess
import sys
import tempfile

import pytest
from support import CRD, REPOSITORY, SHOP, TEXT

import kmanifest


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def test_it_starts_as_asked_and_leaves_nothing(temporary):
    with kmanifest.serve(SHOP, ready_at_once=True, kubernetes_version="1.32") as cluster:
        assert cluster.client.version().startswith("v1.32")
        assert kmanifest.Client(cluster.kubeconfig).wait_all(SHOP, timeout=0).ok
        assert os.name == "nt" or os.stat(cluster.kubeconfig).st_mode & 0o777 == 0o600
    cluster.close()
    assert list(temporary.iterdir()) == []
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", int(cluster.url.rpartition(":")[2])))


def test_a_bad_manifest_raises_with_its_place(temporary):
    with pytest.raises(kmanifest.InvalidObjectError) as raised:
        kmanifest.serve(kmanifest.Named("app.yaml", TEXT + "dta: {}\n"))
    assert (raised.value.file, raised.value.line) == ("app.yaml", 5)
    assert list(temporary.iterdir()) == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_the_process_that_started_it_ends_it():
    program = """
import kmanifest, os, sys
cluster = kmanifest.serve()
if not os.fork():
    sys.exit()
os.wait()
kmanifest.Client(cluster.kubeconfig).version()
print(os.path.dirname(cluster.kubeconfig))
"""
    folder = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60).strip()
    assert "kmanifest-" in folder
    assert not os.path.exists(folder)


TESTS = """
import os, pytest
from kubernetes import client, config

pytestmark = pytest.mark.kmanifest(kubernetes_version="1.32")

@pytest.mark.kmanifest(manifests="{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}")
def test_manifests_follow_the_crds(kube_client):
    assert kube_client.get("widget", "w")
    assert kube_client.version().startswith("v1.32")

def test_defaults_lead_to_a_new_cluster(kube_namespace, kube_server):
    assert kube_server.client.list("widgets") == []
    assert os.environ["KUBECONFIG"] == kube_server.kubeconfig
    assert "KUBERNETES_MASTER" not in os.environ
    config.load_kube_config()
    assert client.CoreV1Api().read_namespace(kube_namespace)

def test_the_variables_are_restored():
    assert (os.environ["KUBECONFIG"], os.environ["KUBERNETES_MASTER"]) == ("absent", "unused")
"""


def test_the_fixture_never_uses_the_users_cluster(pytester, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", "absent")
    monkeypatch.setenv("KUBERNETES_MASTER", "unused")
    pytester.makefile(".yaml", crd=CRD)
    pytester.makepyfile(TESTS)
    result = pytester.runpytest_subprocess("--kmanifest-crds=crd.yaml", "--kmanifest-cluster=absent")
    result.assert_outcomes(passed=3)


def test_the_guide(pytester):
    guide = (REPOSITORY / "docs/languages/python/pytest.md").read_text("utf-8")
    pytester.makepyfile(
        next(it for it in re.findall(r"```python\n(.*?)```", guide, re.DOTALL) if "kube_server" in it)
    )
    pytester.runpytest().assert_outcomes(passed=1)
