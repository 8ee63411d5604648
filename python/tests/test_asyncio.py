"""What is particular to asyncio. The blocking classes are generated from these, and share the other tests."""

import asyncio
import threading

import pytest
from cluster_support import in_asyncio, names, relay, settings
from support import TEXT

import kmanifest
from kmanifest import AsyncClient, AsyncEdit, AsyncResourceGroup, async_kinds


@in_asyncio
async def test_handles_edits_and_groups(aclient, client, tmp_path):
    async with AsyncResourceGroup.copies(settings(aclient, k="1"), 2) as (one, _):
        async with AsyncEdit({one: {"data": {"k": "2"}}}):
            assert (await one.instance).data.k == "2"
        changes = one.watch(timeout=10)
        assert [(await anext(changes)).object.data.k for _ in range(2)] == ["2", "1"]
        await changes.aclose()
        assert "a-2" in [it.name for it in await async_kinds.ConfigMap.list(aclient)]
    assert names(client) == []
    with pytest.raises(kmanifest.NotFoundError):
        await async_kinds.ConfigMap(aclient, "a", ensure_exists=True).deploy()
    (path := tmp_path / "a.yaml").write_text(TEXT)
    assert await aclient.apply(path)


@in_asyncio
async def test_a_wait_blocks_nothing_and_can_be_cancelled(aclient, client):
    entered = asyncio.Event()

    async def work():
        async with settings(aclient) as handle:
            entered.set()
            await handle.wait(path="data.never")

    task = asyncio.create_task(work())
    await entered.wait()
    threads = set(threading.enumerate())
    for _ in range(20):
        await asyncio.sleep(0.01)
    assert not task.done()
    assert set(threading.enumerate()) <= threads
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    assert names(client) == []


@in_asyncio
async def test_another_thread_ends_many_waits(aclient, client):
    waits = asyncio.gather(*(aclient.wait("cm", "a", until="exists") for _ in range(20)))
    await asyncio.sleep(0.1)
    await asyncio.to_thread(settings(client).create)
    assert [it.metadata.name for it in await waits] == ["a"] * 20


@in_asyncio
async def test_cancelling_a_create_loses_nothing(client):
    async def send(request):
        answer = relay(client)(request)
        if request.method == "POST":
            task.cancel()
            await asyncio.sleep(0.05)
        return answer

    async def work():
        async with settings(AsyncClient(transport=send, namespace=client.namespace)):
            pytest.fail("the body ran")

    task = asyncio.create_task(work())
    with pytest.raises(asyncio.CancelledError):
        await task
    assert names(client) == []


@in_asyncio
async def test_of_two_deploys_at_once_the_loser_takes_nothing_back(aclient, client):
    handle = settings(aclient)
    results = await asyncio.gather(handle.deploy(), handle.deploy(), return_exceptions=True)
    assert {type(result) for result in results} == {type(handle), kmanifest.AlreadyExistsError}
    assert names(client) == ["a"]
    assert await handle.clean_up()


@in_asyncio
async def test_a_blocking_call_does_not_wait_for_a_task(kubeconfig):
    async with AsyncClient(kubeconfig, timeout=10) as aclient:
        task = asyncio.create_task(aclient.list("namespaces"))
        for _ in range(3):
            await asyncio.sleep(0)
        assert kmanifest.Client.sharing(aclient).list("namespaces")
        assert await task
