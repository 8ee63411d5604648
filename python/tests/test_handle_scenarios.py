"""The Python runner of `tests/handles`."""

from __future__ import annotations

import asyncio
import inspect
import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from support import REPOSITORY, config_map

import kmanifest

SCENARIOS = [
    pytest.param(scenario, id=scenario["name"])
    for file in sorted(REPOSITORY.glob("tests/handles/*.yaml"))
    for scenario in kmanifest.read_yaml(file)[0]
]
BLOCKING = kmanifest.Client, kmanifest.Resource, kmanifest.ResourceGroup, kmanifest.Edit
ASYNCIO = kmanifest.AsyncClient, kmanifest.AsyncResource, kmanifest.AsyncResourceGroup, kmanifest.AsyncEdit
KEYWORDS = {"dryRun": "dry_run", "deleteTimeout": "delete_timeout", "clientSide": "client_side"}


def keywords(options: dict[str, Any]) -> dict[str, Any]:
    return {KEYWORDS.get(name, name): value for name, value in options.items()}


def cast(scenario: dict[str, Any], client: kmanifest.Client, classes: tuple[Any, ...]) -> dict[str, Any]:
    client_class, handle_class, group_class, edit_class = classes
    strict = {"fatal_warnings": True, "field_validation": "warn"} if scenario.get("strict") else {}
    own, actors = client_class.sharing(client).with_options(**strict), {}
    for label, options in scenario["handles"].items():
        manifest = {"kind": "ConfigMap", **options.get("manifest", {})}
        name = None if "generateName" in manifest.get("metadata", {}) else label
        settings = {"manifest": manifest, "wait": "wait" in options, "wait_timeout": options.get("wait")}
        actors[label] = handle_class(own, name, kind=manifest["kind"], **keywords(options) | settings)
    for label, members in scenario.get("groups", {}).items():
        actors[label] = group_class(actors[member] for member in members)
    for label, patches in scenario.get("edits", {}).items():
        actors[label] = edit_class({actors[member]: patch for member, patch in patches.items()})
    return actors


def call(actor: Any, verb: str, options: dict[str, Any], enters: bool) -> Any:
    is_edit, prefix = hasattr(actor, "restore"), "__a" if hasattr(actor, "__aenter__") else "__"
    if verb == "leave":
        return getattr(actor, f"{prefix}exit__")(None, None, None)
    start = f"{prefix}enter__" if enters else "update" if is_edit else "deploy"
    method = {"start": start, "cleanUp": "restore" if is_edit else "clean_up"}.get(verb, verb)
    return getattr(actor, method)(**keywords(options))


@contextmanager
def at_log_line(text: str | None, interrupt: Callable[[], object]) -> Iterator[None]:
    pending = [text] if text else []

    def look(record: logging.LogRecord) -> bool:
        if pending and pending[0] in record.getMessage():
            pending.clear()
            interrupt()
        return True

    logging.getLogger("kmanifest").addFilter(look)
    try:
        yield
    finally:
        logging.getLogger("kmanifest").removeFilter(look)


def outcome(actor: Any, step: dict[str, Any], enters: bool) -> str | None:
    def start() -> Any:
        return call(actor, step["do"][0], step.get("options", {}), enters)

    async def on_loop() -> None:
        task = asyncio.create_task(start())
        with at_log_line(step.get("interruptAt"), task.cancel):
            await task

    try:
        if inspect.iscoroutinefunction(getattr(actor, "__aenter__", None)):
            asyncio.run(on_loop())
        else:
            with at_log_line(step.get("interruptAt"), lambda: signal.raise_signal(signal.SIGINT)):
                start()
    except kmanifest.Error as error:
        return error.code
    except (KeyboardInterrupt, asyncio.CancelledError):
        return "interrupted"
    return None


def as_other(client: kmanifest.Client, verb: str, name: str, data: Any = None) -> None:
    other = client.with_options(field_manager="other")
    if verb == "create":
        other.create(config_map(name, data=data))
    elif verb == "patch":
        other.patch("cm", name, data, patch_type="merge")
    else:
        assert other.delete("cm", name)


def contents(client: kmanifest.Client) -> list[tuple[str, Any]]:
    objects = [
        it for it in (*client.list("cm"), *client.list("deploy")) if it.metadata.name != "kube-root-ca.crt"
    ]
    return sorted((it.metadata.generateName or it.metadata.name, it.data or {}) for it in objects)


@pytest.fixture(autouse=True)
def _ctrl_c_raises() -> Iterator[None]:
    """A process in the background starts with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("enters", [False, True], ids=["deploy", "with"])
@pytest.mark.parametrize("classes", [BLOCKING, ASYNCIO], ids=["blocking", "asyncio"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(
    scenario: dict[str, Any],
    classes: tuple[Any, ...],
    enters: bool,
    client: kmanifest.Client,
    monkeypatch: pytest.MonkeyPatch,
    caplog: pytest.LogCaptureFixture,
) -> None:
    caplog.set_level(logging.DEBUG, "kmanifest")
    actors = cast(scenario, client, classes)
    for step in scenario["steps"]:
        for name, value in step.get("env", {}).items():
            monkeypatch.setenv(name, value)
        if "other" in step:
            as_other(client, *step["other"])
        else:
            assert outcome(actors[step["do"][1]], step, enters) == step.get("fails"), step
        if "expect" in step:
            assert contents(client) == sorted(step["expect"].items()), step
