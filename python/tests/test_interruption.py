"""A real SIGINT leaves the real cluster as it was."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from cluster_support import names, settings

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")

START = """
import asyncio, signal, sys, time
from cluster_support import relay, settings
from kmanifest import *

signal.signal(signal.SIGINT, signal.default_int_handler)
client = Client(sys.argv[1], namespace=sys.argv[2])
change = {"data": {"k": "2"}}

def pausing(method):
    def send(request):
        answer = relay(client)(request)
        if request.method == method and not paused:
            paused.append(print("now", flush=True))
            sys.stdin.readline()
            time.sleep(0.2)
        return answer
    paused = []
    return Client(transport=send, namespace=sys.argv[2])
"""
PROGRAMS = {
    "wait": """
with ResourceGroup.copies(settings(client), 2) as group, Edit({settings(client, "old"): change}):
    print("now", flush=True)
    group[0].wait(path="data.never")
""",
    "create": "with settings(pausing('POST')): time.sleep(60)",
    "edit": "with Edit({settings(pausing('PATCH'), 'old'): change}): time.sleep(60)",
    "clean-up": "with ResourceGroup([settings(client), settings(pausing('DELETE'), 'b')]): pass",
    "asyncio": """
async def main():
    async with settings(AsyncClient.sharing(client)) as handle:
        asyncio.get_running_loop().call_later(0.1, lambda: print("now", flush=True))
        await handle.wait(path="data.never")
asyncio.run(main())
""",
}


@pytest.fixture
def kube_cluster(server):
    return server


@pytest.mark.parametrize("moment", PROGRAMS)
def test_sigint(client, kubeconfig, moment):
    old = settings(client, "old", k="1").deploy()
    command = [sys.executable, "-B", "-c", START + PROGRAMS[moment], kubeconfig, client.namespace]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=Path(__file__).parent, text=True, **pipes) as child:
        try:
            assert child.stdout.readline() == "now\n", child.stderr.read()
            with pytest.raises(subprocess.TimeoutExpired):
                child.wait(0.2)
            child.send_signal(signal.SIGINT)
            _, errors = child.communicate("\n", timeout=30)
        finally:
            child.kill()
    assert errors.endswith("KeyboardInterrupt\n")
    assert (names(client), old.instance.data) == (["old"], {"k": "1"})
