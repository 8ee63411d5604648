"""Waits on selectors and predicates, applying a status, and impersonation."""

import asyncio
import threading

import pytest
from cluster_support import in_asyncio, pod, relay, settings
from support import config_map

import kmanifest
from kmanifest import ArgumentError, Client, ClusterTimeoutError, kinds


def shard(name, **data):
    return config_map(name, data=data) | {"metadata": {"name": name, "labels": {"app": "shop"}}}


def test_a_wait_on_a_selector(client):
    client.apply([shard("a", mode="on"), config_map("other")])
    wanted = {"label_selector": {"app": "shop"}, "path": ".data.mode", "value": "on"}
    with pytest.raises(ClusterTimeoutError):
        client.wait_matching("cm", at_least=2, timeout=0, **wanted)
    threading.Timer(0.1, client.create, [shard("b", mode="on")]).start()
    found = client.wait_matching("cm", at_least=2, timeout=30, **wanted)
    assert [it.metadata.name for it in found] == ["a", "b"]
    client.delete_all([shard("a"), shard("b")])
    assert client.wait_matching("cm", label_selector="app=shop", until="deleted", timeout=30) == []
    with pytest.raises(ArgumentError, match="wait_matching"):
        client.wait("cm", label_selector="app=shop")


def test_a_predicate_is_asked_after_each_change(client):
    handle = settings(client, count="0").deploy()

    def counts_up(live):
        if live.data.count != "2":
            handle.update({"data": {"count": str(int(live.data.count) + 1)}})
        return live.data.count == "2"

    assert handle.wait(predicate=counts_up, timeout=30).data.count == "2"
    assert not client._link.jobs


def test_a_predicate_must_hold_for_each_match(client):
    client.apply([shard("a", mode="on"), shard("b", mode="off")])
    with pytest.raises(ClusterTimeoutError, match="predicate"):
        client.wait_matching("cm", label_selector="app", predicate=lambda it: it.data.mode == "on", timeout=0)
    assert len(client.wait_matching("cm", label_selector="app", predicate=lambda it: it.data.mode)) == 2


def test_bad_predicates():
    handle = settings(client := Client.in_memory()).deploy()
    with pytest.raises(ZeroDivisionError):
        handle.wait(predicate=lambda _: 1 / 0)
    for keywords in ({"predicate": 1}, {"predicate": asyncio.sleep}, {"predicate": bool, "phase": "Active"}):
        with pytest.raises(ArgumentError, match="predicate"):
            handle.wait(**keywords)
    with pytest.raises(kmanifest.MissingNameError):
        kinds.ConfigMap(client).wait(predicate=bool, timeout=0)


@in_asyncio
async def test_predicates_in_asyncio(aclient):
    one = asyncio.create_task(aclient.wait("cm", "a", predicate=lambda it: it.data.mode == "on"))
    many = asyncio.create_task(aclient.wait_matching("cm", label_selector="app", predicate=bool, at_least=2))
    await aclient.apply([shard("a", mode="off"), shard("b")])
    assert len(await many) == 2
    assert not one.done()
    await aclient.apply(shard("a", mode="on"))
    assert (await one).data.mode == "on"
    assert not aclient._link.jobs


def test_a_status_is_applied(client):
    with pod(client) as web:
        manifest = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}}
        report = client.apply(manifest | {"status": {"message": "one"}}, subresource="status")
        assert report.ok, str(report)
        assert web.instance.status.message == "one"
        again = kinds.Pod(client, "web", manifest={"status": {"message": "two"}})
        assert again.apply(subresource="status") == "configured"
        assert web.instance.status.message == "two"


def test_impersonation(server):
    other = server.with_options(as_user="ann", as_groups=["shop", "ops"])
    review = other.raw(
        "POST",
        "/apis/authentication.k8s.io/v1/selfsubjectreviews",
        {"apiVersion": "authentication.k8s.io/v1", "kind": "SelfSubjectReview"},
    )
    user = review.json()["status"]["userInfo"]
    assert (user["username"], user["groups"][:2]) == ("ann", ["shop", "ops"])
    with pytest.raises(kmanifest.AccessDeniedError):
        other.list("secrets")
    assert other.with_options(as_groups="system:masters").list("ns")


def test_a_transport_never_loses_a_group():
    send, seen = relay(Client.in_memory()), []
    client = Client(transport=lambda it: seen.append(it.headers) or send(it), as_user="ann", as_groups="shop")
    client.version()
    assert (seen[0]["impersonate-user"], seen[0]["impersonate-group"]) == ("ann", "shop")
    with pytest.raises(kmanifest.Error, match="only one"):
        client.with_options(as_groups=["shop", "ops"]).list("ns")
