"""A user's own transport."""

import asyncio
import errno
import logging
import os
import threading
import traceback

import pytest
from cluster_support import in_asyncio, relay, settings
from support import PASSWORD

import kmanifest
from kmanifest import AsyncClient, Client


def test_an_object_whose_bodies_come_in_pieces(client):
    class Transport:
        def send(self, request):
            status, headers, text = relay(client)(request)
            return status, list(headers.items()), iter([text[:7], b"", text[7:].encode()])

    assert settings(Client(transport=Transport(), namespace=client.namespace), k="é").create().data.k == "é"
    assert asyncio.run(AsyncClient(transport=Transport()).version()) == client.version()


def test_a_stream_is_closed_when_it_is_left():
    memory, closed = relay(Client.in_memory()), threading.Event()

    def lines():
        try:
            while True:
                yield "line\n"
        finally:
            closed.set()

    client = Client(transport=lambda it: (200, {}, lines()) if "/log" in it.path else memory(it))
    assert next(client.follow_logs("web")) == "line"
    assert closed.wait(10)


@in_asyncio
async def test_an_asynchronous_stream():
    memory, closed = relay(Client.in_memory()), asyncio.Event()

    async def lines():
        try:
            yield b"one\ntw"
            yield b"o\n"
            await asyncio.Event().wait()
        finally:
            closed.set()

    async def send(request):
        return (200, {}, lines()) if "/log" in request.path else memory(request)

    log = AsyncClient(transport=send).follow_logs("web")
    assert [await anext(log), await anext(log)] == ["one", "two"]
    await log.aclose()
    await closed.wait()


@pytest.fixture(params=["blocking", "asyncio"])
def version(request):
    if request.param == "blocking":
        return lambda **options: Client(**options).version()
    return lambda **options: asyncio.run(AsyncClient(**options).version())


def test_one_that_hangs_times_out(version):
    release = threading.Event()
    with pytest.raises(kmanifest.ClusterTimeoutError):
        version(transport=lambda _: release.wait(), timeout=0.1)
    release.set()


@pytest.mark.parametrize(
    ("error", "tries", "is_masked"),
    [
        (OSError(PASSWORD), 3, True),
        (OSError(errno.ECONNREFUSED, os.strerror(errno.ECONNREFUSED)), 3, False),
        (kmanifest.TransportError("permanent"), 1, False),
    ],
)
def test_its_exception_is_the_cause_and_is_not_quoted(version, error, tries, is_masked, caplog):
    caplog.set_level(logging.DEBUG)
    sent = []

    def send(request):
        sent.append(request)
        raise error

    with pytest.raises(kmanifest.UnreachableError, match=type(error).__name__) as caught:
        version(transport=send, retry={"count": 2, "first_delay": 0.001})
    cause = caught.value.__cause__
    assert (cause.original if is_masked else cause, len(sent)) == (error, tries)
    assert PASSWORD not in f"{traceback.format_exception(caught.value)} {caplog.text}"


def test_a_malformed_answer(version):
    with pytest.raises(kmanifest.UnreachableError, match="a status, headers and a body"):
        version(transport=lambda _: None)
