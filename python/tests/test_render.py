"""Rendering, in the blocking form and in the asyncio one."""

import asyncio
import contextvars
import json
import os
import signal
import subprocess
import sys
import threading
import time
import traceback
from base64 import b64decode
from importlib import metadata

import pytest
from render_support import EXAMPLE, LOGIN, WITH_LOGIN, XR, composition, settings
from support import PASSWORD, REPOSITORY, config_map

import kmanifest

MINE = composition("mine")
CASES = json.loads((REPOSITORY / "tests/conformance/cases/render.json").read_bytes())


def on_a_loop(*arguments, **keywords):
    return asyncio.run(kmanifest.async_render(*arguments, **keywords))


def inside_a_loop(*arguments, **keywords):
    async def main():
        return kmanifest.render(*arguments, **keywords)

    return asyncio.run(main())


@pytest.fixture(params=[kmanifest.render, on_a_loop, inside_a_loop], ids=lambda form: form.__name__)
def render(request):
    return request.param


async def later(request):
    await asyncio.sleep(0.001)
    return settings(request)


def test_the_job_gives_the_recorded_answer_of_the_operation(render):
    case = next(case for case in CASES if case["name"] == "the example, with observed resources")
    rendered = render(EXAMPLE / "xr.yaml", EXAMPLE / "composition.yaml", observed=EXAMPLE / "observed.yaml")
    assert rendered.to_dict() == case["answer"]
    assert rendered
    assert "10.96.0.17" not in repr(rendered)


def test_expected_documents():
    golden = kmanifest.render(XR, MINE, callbacks={"mine": settings}).text
    assert kmanifest.render(XR, MINE, callbacks={"mine": settings}, expect=golden).differences is None
    changed = kmanifest.render(XR | {"spec": {"size": 4}}, MINE, callbacks={"mine": settings}, expect=golden)
    assert not changed
    assert "size" in changed.differences


@pytest.mark.parametrize("function", [settings, later, lambda request: later(request)])
def test_own_functions(render, function):
    rendered = render(XR, MINE, callbacks={"mine": function}, trace=True)
    assert [(it.key, it.object["data"]) for it in rendered.resources] == [("settings", {"size": "3"})]
    assert (rendered.ready, rendered.trace[0].runner) == (True, "supplied")


def test_a_function_sees_the_callers_context_variables(render):
    variable, seen = contextvars.ContextVar("variable"), []
    variable.set("set")
    render(XR, MINE, callbacks={"mine": lambda request: seen.append(variable.get()) or {}})
    assert seen == ["set"]


def test_an_exception_that_has_a_credential_is_masked_as_the_cause(render):
    def failing(request):
        raise ValueError(b64decode(request["credentials"]["login"]["credentialData"]["data"]["password"]))

    both, callbacks = composition("mine", "bad", credentials=WITH_LOGIN), {"mine": settings, "bad": failing}
    with pytest.raises(kmanifest.RenderError, match=r"`bad` raised ValueError") as raised:
        render(XR, both, callbacks=callbacks, credentials=LOGIN, trace=True)
    assert isinstance(raised.value.__cause__.original, ValueError)
    assert raised.value.trace[0].step == "mine"
    printed = "".join(traceback.format_exception(raised.value))
    assert "in failing" in printed
    assert PASSWORD not in f"{printed} {raised.value.trace}"


@pytest.mark.parametrize("earlier", ["harmless", PASSWORD])
def test_an_exception_is_the_cause_unless_its_chain_has_a_credential(render, earlier):
    error = ValueError("no room")

    def failing(_):
        raise error from KeyError(earlier)

    with pytest.raises(kmanifest.RenderError, match="ValueError: no room, after KeyError") as raised:
        render(XR, composition("bad", credentials=WITH_LOGIN), callbacks={"bad": failing}, credentials=LOGIN)
    assert (raised.value.__cause__ is error) == (earlier == "harmless")
    assert PASSWORD not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda _: None, "must give a response"),
        (lambda _: {"desird": {}}, "faulty response.*desird"),
        (lambda _: {"context": {"a": {1}}}, "holds a `set`"),
        (lambda _: sys.exit(3), "raised SystemExit: 3"),
        (lambda _: {"results": [{"severity": "SEVERITY_FATAL", "message": "no room"}]}, "no room"),
    ],
)
def test_faulty_functions(render, function, message):
    with pytest.raises(kmanifest.RenderError, match=message):
        render(XR, MINE, callbacks={"mine": function})


def test_the_timeout_ends_the_wait_and_cancels_a_coroutine(render):
    released, cancelled = threading.Event(), threading.Event()

    async def waiting(_):
        try:
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    for function in (waiting, lambda _: released.wait(60)):
        with pytest.raises(TimeoutError, match=r"longer than the limit .* waiting for the step `mine`"):
            render(XR, MINE, callbacks={"mine": function}, timeout=0.2)
    released.set()
    assert cancelled.wait(10)


def test_a_sync_function_leaves_the_loop_free():
    async def main():
        started, released = threading.Event(), threading.Event()

        def blocking(request):
            started.set()
            assert released.wait(10)
            return settings(request)

        task = asyncio.create_task(kmanifest.async_render(XR, MINE, callbacks={"mine": blocking}))
        await asyncio.to_thread(started.wait, 10)
        released.set()
        return await task

    assert asyncio.run(main()).ready


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_ends_the_wait():
    released, before = threading.Event(), signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupting(_):
        os.kill(os.getpid(), signal.SIGINT)
        released.wait(60)

    start = time.monotonic()
    try:
        with pytest.raises(KeyboardInterrupt):
            kmanifest.render(XR, MINE, callbacks={"mine": interrupting})
    finally:
        released.set()
        signal.signal(signal.SIGINT, before)
    assert time.monotonic() - start < 30


def test_a_cluster_gives_the_xr_and_what_functions_require(render, client):
    def copying(request):
        response = kmanifest.respond_to(request)
        wanted = {"apiVersion": "v1", "kind": "ConfigMap", "matchName": "source", "namespace": namespace}
        response["requirements"]["resources"] = {"source": wanted}
        for found in request.get("requiredResources", {}).get("source", {}).get("items", ()):
            response["context"]["copied"] = found["resource"]["data"]
        return response

    namespace = client.create(config_map("source", data={"from": "cluster"}))["metadata"]["namespace"]
    # Any kind can stand for an XR.
    client.create(config_map("xr"))
    of_config_maps = composition("mine")
    of_config_maps["spec"]["compositeTypeRef"] = {"apiVersion": "v1", "kind": "ConfigMap"}
    keywords = {"client": client, "target": {"kind": "cm", "name": "xr"}, "callbacks": {"mine": copying}}
    assert render(None, of_config_maps, **keywords).context == {"copied": {"from": "cluster"}}

    supplied = config_map("source", data={"from": "file"})
    supplied["metadata"]["namespace"] = namespace
    assert render(None, of_config_maps, required=supplied, **keywords).context["copied"] == {"from": "file"}


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"include_ful_xr": True}, "`include_ful_xr` is unknown"),
        ({"max_depth": "deep"}, "^`max_depth`"),
        ({"functions": {"mine": settings}}, "as `callbacks`"),
        ({"callbacks": {"mine": "text"}}, "a callable under each name"),
        ({"target": {"kind": "App", "name": "shop"}}, "pass a `client`"),
        ({"client": "prod"}, "must be a `Client`"),
        ({"python": "module.Class"}, "allow_python=True"),
        ({"allow_kcl": "no"}, "`True` or `False`"),
        ({"kcl_sources": ["k8s"]}, "a path under each name"),
        ({"allow_python": "no"}, "`True` or `False`"),
    ],
)
def test_bad_arguments(keywords, message):
    with pytest.raises(kmanifest.ArgumentError, match=message):
        kmanifest.render(XR, MINE, **keywords)


def test_an_absent_or_old_pythonic_is_explained(monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    for version, message in ((absent, "not installed"), (lambda _: "0.0.11", "0.0.11 is too old")):
        monkeypatch.setattr(metadata, "version", version)
        with pytest.raises(kmanifest.ArgumentError, match=rf"(?s){message}.*kmanifest\[pythonic\]"):
            kmanifest.render(XR, python="module.Class", allow_python=True)


@pytest.mark.parametrize(("word", "extra"), [("kcl", "kcl"), ("python", "python-function")])
def test_a_script_without_its_flag_or_its_extra_gets_the_command(monkeypatch, word, extra):
    inputs = (EXAMPLE / "xr.yaml", EXAMPLE.parent / f"scripts/{word}.yaml")
    install = rf"pip install 'kmanifest\[{extra}\]'"
    with pytest.raises(kmanifest.RenderError, match=rf"{install}.*--allow-{word}.*allow_{word}=True"):
        kmanifest.render(*inputs)
    monkeypatch.setattr(metadata, "version", lambda _: "9.0.0")
    with pytest.raises(kmanifest.Error, match=rf"(?s)9.0.0 is too new.*{install}"):
        kmanifest.render(*inputs, **{f"allow_{word}": True})


def test_rendering_is_loaded_on_first_use_and_without_asyncio():
    program = """
import sys, kmanifest
assert not [name for name in sys.modules if name.startswith(("kmanifest._render", "kmanifest.protocol"))]
kmanifest.render
assert "asyncio" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
