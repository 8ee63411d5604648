"""The pytest plugin."""

import re
import subprocess
import sys
import uuid

import pytest
from cluster_support import POD
from support import CRD, REPOSITORY

TESTS = """
import asyncio, pathlib
from kmanifest import Resource

def test_defaults(kube_client, kube_namespace, async_kube_client):
    pathlib.Path("namespace").write_text(kube_namespace)
    assert Resource(kube_client, "s", kind="Secret").create().metadata.namespace == kube_namespace
    assert asyncio.run(async_kube_client.get("secret", "s"))

def test_isolation_and_crds(kube_client):
    assert kube_client.get("secret", "s") is None
    with Resource(kube_client, "w", kind="Widget", api_version="GROUP") as widget:
        assert widget.exists
"""


@pytest.fixture
def group(pytester):
    group = f"{uuid.uuid4().hex}.example.com"
    pytester.makefile(".yaml", crd=CRD.replace("example.com", group))
    pytester.makepyfile(TESTS.replace("GROUP", group))
    return group


@pytest.mark.usefixtures("group")
def test_in_memory_by_default(pytester):
    pytester.makeini("[pytest]\nkmanifest_crds = crd.yaml")
    pytester.runpytest().assert_outcomes(passed=2)


def test_one_option_points_at_a_real_cluster(pytester, group, kubeconfig, server):
    pytester.runpytest(f"--kmanifest-cluster={kubeconfig}", "--kmanifest-crds=crd.yaml").assert_outcomes(
        passed=2
    )
    namespace = server.get("ns", (pytester.path / "namespace").read_text())
    assert namespace is None or namespace.metadata.deletionTimestamp
    assert server.get("crd", f"widgets.{group}") is None


@pytest.mark.usefixtures("group")
def test_a_missing_kubeconfig_in_the_ini_file(pytester):
    pytester.makeini("[pytest]\nkmanifest_cluster = absent")
    result = pytester.runpytest()
    result.assert_outcomes(errors=2)
    result.stdout.fnmatch_lines(["*CredentialsError*"])


def test_ready_at_once(pytester):
    body = f"(kube_client): kinds.Pod(kube_client, 'p', manifest={POD}, wait=True, wait_timeout=0).deploy()"
    marker = "@pytest.mark.kmanifest(ready_at_once=True)"
    pytester.makepyfile(
        f"import pytest\nfrom kmanifest import kinds\ndef test_a{body}\n{marker}\ndef test_b{body}"
    )
    pytester.runpytest().assert_outcomes(passed=1, failed=1)
    pytester.runpytest("--kmanifest-ready-at-once").assert_outcomes(passed=2)


def test_loading_it_does_not_load_kmanifest():
    program = "import sys, pytest_kmanifest; sys.exit('kmanifest' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_guide(pytester):
    guide = (REPOSITORY / "docs/languages/python/pytest.md").read_text("utf-8")
    pytester.makepyfile(re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1])
    crd = CRD.replace("Cluster", "Namespaced").replace(
        "object", "object, x-kubernetes-preserve-unknown-fields: true"
    )
    pytester.makefile(".yaml", crd=crd)
    pytester.runpytest("--kmanifest-crds=crd.yaml").assert_outcomes(passed=1)
