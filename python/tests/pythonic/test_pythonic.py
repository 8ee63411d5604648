"""The real function-pythonic, in this process, over gRPC and in the command."""

import asyncio
import importlib
import logging
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
import yaml
from render_support import LOGIN, WITH_LOGIN, XR, composition
from support import PASSWORD, REPOSITORY, config_map

import kmanifest

SOURCE = """
from crossplane.pythonic import BaseComposite

class App(BaseComposite):
    def compose(self):
        found = self.requireds.shared("v1", "ConfigMap", "default", "shared")
        settings = self.resources.settings("v1", "ConfigMap")
        settings.data.size = str(self.spec.size)
        settings.data.colour = found[0].data.colour
        self.resources.waiting("v1", "ConfigMap").data.uid = settings.observed.metadata.uid
        self.status.numbers = [1, 2.5, None, 2**53]
        self.results.info("Composed", "all done")
"""
LOUD = """
import logging, os, subprocess, sys

class App(BaseComposite):
    def compose(self):
        password = self.credentials.login.password
        print("printed", password)
        sys.__stdout__.write("buffered\\n")
        os.write(1, b"written\\n")
        subprocess.run([sys.executable, "-c", "print('child')"])
        self.logger.warning("logged %s", password)
        logging.getLogger("library").warning(f"elsewhere {password}")
        if self.spec.fail:
            raise ValueError(password)
"""
SHARED = config_map(data={"colour": "blue"}) | {"metadata": {"name": "shared", "namespace": "default"}}
KEYWORDS = {"required": SHARED, "include_context": True, "include_function_results": True}
SERVE = "from crossplane.pythonic.main import main; main()"


def inline(source, **fields):
    given = {"apiVersion": "pythonic.fn.crossplane.io/v1alpha1", "kind": "Composite", "composite": source}
    return composition("any-name", input=given, **fields)


def standalone(group):
    return XR | {
        "apiVersion": f"{group}/v1alpha1",
        "kind": "Composite",
        "spec": {"size": 3, "composite": SOURCE},
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("code")
    (folder / "shop_app.py").write_text(SOURCE)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        place = free.getsockname()
    address = f"127.0.0.1:{place[1]}"
    flags = ["grpc", "--insecure", "--address", address, "--python-path", folder]
    with subprocess.Popen([sys.executable, "-c", SERVE, *flags], stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(ConnectionError), socket.create_connection(place):
                    break
                time.sleep(0.1)
            yield address
        finally:
            server.kill()


def class_in(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return importlib.import_module("shop_app").App


FORMS = {
    "inline": lambda _: {"xr": XR, "composition": inline(SOURCE)},
    "source": lambda _: {"xr": XR, "python": SOURCE},
    "file": lambda folder: {"xr": XR, "composition": folder / "shop_app.py"},
    "class path": lambda _: {"xr": XR, "python": "shop_app.App"},
    "class": lambda folder: {"xr": XR, "composition": class_in(folder)},
    "standalone": lambda _: {"xr": standalone("pythonic.crossplane.io")},
    "standalone, of the old group": lambda _: {"xr": standalone("pythonic.fortra.com")},
}


@pytest.mark.parametrize("form", FORMS)
def test_the_same_objects_in_process_and_over_grpc(form, folder, address):
    arguments, path = FORMS[form](folder) | KEYWORDS, list(sys.path)
    here = kmanifest.render(**arguments, allow_python=True, python_path=folder)
    assert here.text == kmanifest.render(**arguments, addresses={"function-pythonic": address}).text
    assert [it.object["data"] for it in here.resources] == [{"colour": "blue", "size": "3"}]
    assert sys.path == path
    with pytest.raises(kmanifest.Error, match=r"allow.* [Pp]ython|allow_python"):
        kmanifest.render(**arguments)


def test_a_local_class_on_a_loop():
    class Local(importlib.import_module("crossplane.pythonic").BaseComposite):
        async def compose(self):
            await asyncio.sleep(0)
            self.status.size = self.spec.size

    assert asyncio.run(kmanifest.async_render(XR, Local, allow_python=True)).composite["status"]["size"] == 3
    with pytest.raises(kmanifest.ArgumentError, match="not a subclass"):
        kmanifest.render(XR, dict, allow_python=True)


def test_settings_are_passed_on():
    rendered = kmanifest.render(XR, python=SOURCE, allow_python=True, render_unknowns=True, **KEYWORDS)
    assert [it.key for it in rendered.resources] == ["settings", "waiting"]
    source = "class App(BaseComposite):\n  def compose(self):\n    self.status.old = self.crossplane_v1"
    assert kmanifest.render(XR, python=source, allow_python=True, crossplane_v1=True).composite["status"][
        "old"
    ]


def test_logs_and_errors_show_no_credential(caplog):
    failing = XR | {"spec": {"fail": True}}
    with pytest.raises(kmanifest.RenderError, match="Compose exception") as raised:
        kmanifest.render(failing, inline(LOUD, credentials=WITH_LOGIN), credentials=LOGIN, allow_python=True)
    assert all(word in caplog.text for word in ("logged", "elsewhere", "ValueError"))
    assert PASSWORD not in f"{caplog.text} {raised.value}"
    logging.getLogger("library").warning("%s", PASSWORD)
    assert PASSWORD in caplog.text


def command(folder, *arguments, **files):
    for name, content in files.items():
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(content))
    words = [sys.executable, "-m", "kmanifest", "render", *arguments]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=120)


def test_only_documents_reach_the_output_of_the_command(tmp_path):
    loud, flags = inline(LOUD, credentials=WITH_LOGIN), ["--function-credentials", "login.yaml"]
    refused = command(tmp_path, "xr.yaml", "loud.yaml", *flags, xr=XR, loud=loud, login=LOGIN)
    assert refused.returncode != 0
    assert "printed" not in refused.stdout + refused.stderr

    done = command(tmp_path, "xr.yaml", "loud.yaml", *flags, "--allow-python")
    assert done.returncode == 0, done.stderr
    assert done.stdout == kmanifest.render(XR, loud, credentials=LOGIN, allow_python=True).text
    assert all(word in done.stderr for word in ("printed", "buffered", "written", "child", "logged"))
    assert PASSWORD not in done.stderr


@pytest.mark.parametrize("code", ["shop_app.App", "shop_app.py"])
def test_the_command_takes_code_and_settings(folder, code):
    flags = [
        "--allow-python",
        "--python-path",
        ".",
        "--render-unknowns",
        "--crossplane-v1",
        "-e",
        "shared.yaml",
    ]
    done = command(folder, "xr.yaml", code, *flags, xr=XR, shared=SHARED)
    settings = {"allow_python": True, "render_unknowns": True, "crossplane_v1": True}
    assert done.stdout == kmanifest.render(XR, python=SOURCE, required=SHARED, **settings).text, done.stderr


def test_the_timeout_of_the_command_ends_code_that_hangs(tmp_path):
    (tmp_path / "hanging.py").write_text("while True: pass")
    done = command(tmp_path, "xr.yaml", "hanging.py", "--allow-python", "--timeout", "300ms", xr=XR)
    assert (done.returncode in (1, 2), done.stdout) == (True, ""), done.stderr
    assert "longer than" in done.stderr


def test_the_examples_in_the_docs(monkeypatch):
    """Those marked `py` need function-pythonic."""
    monkeypatch.chdir(REPOSITORY)
    page = (REPOSITORY / "docs/languages/python/render.md").read_text("utf-8")
    examples = re.findall(r"^```py\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert examples
    for code in examples:
        exec(code, {"__name__": "__main__"})
