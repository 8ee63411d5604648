"""Temporary edits."""

import pytest
from cluster_support import in_asyncio, relay, settings
from support import secret

import kmanifest
from kmanifest import Edit


def test_it_restores_after_an_exception_and_keeps_a_rivals_change(client):
    handle = settings(client, k="1", gone="2").deploy()
    with pytest.raises(KeyError), Edit({handle: {"data": {"k": "x", "gone": None, "new": "y"}}}):  # noqa: PT012
        assert handle.update({"data": {"rival": "r"}}).data == {"k": "x", "new": "y", "rival": "r"}
        raise KeyError
    assert handle.instance.data == {"k": "1", "gone": "2", "rival": "r"}


def test_a_failure_half_way_undoes_the_earlier_patches(client):
    one, other = (settings(client, name, k="1").deploy() for name in "ab")
    with pytest.raises(kmanifest.InvalidObjectError):
        Edit({one: {"data": {"k": "2"}}, other: {"data": {"not a key": "2"}}}).update()
    assert one.instance.data == other.instance.data == {"k": "1"}


def test_string_data(client):
    handle = kmanifest.Resource(client, manifest=secret())
    before = handle.create().data
    with Edit({handle: {"stringData": {"password": "a", "new": "b"}}}):
        assert handle.instance.data == {"password": "YQ==", "new": "Yg=="}
    assert handle.instance.data == before


def containers(*images):
    return {"template": {"spec": {"containers": [{"name": image[0], "image": image} for image in images]}}}


def images(instance):
    return [container.image for container in instance.template.spec.containers]


TEMPLATE = {"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "a"}} | containers("a:1", "b:1")


def test_a_strategic_edit_is_undone_item_by_item(client):
    handle = kmanifest.Resource(client, manifest=TEMPLATE).deploy()
    before = handle.instance.template
    edit = Edit({handle: containers("a:2", "c:1")}, patch_type="strategic")
    with edit:
        assert images(handle.instance) == ["a:2", "c:1", "b:1"]
    assert handle.instance.template == before
    with edit:
        client.patch("podtemplate", "a", containers("b:2", "d:1"))
    assert images(handle.instance) == ["a:1", "b:2", "d:1"]


@in_asyncio
async def test_only_a_merge_patch_replaces_lists(aclient):
    async with kmanifest.AsyncResource(aclient, manifest=TEMPLATE) as handle:
        async with kmanifest.AsyncEdit({handle: containers("a:2")}):
            assert images(await aclient.patch("podtemplate", "a", containers("b:2"))) == ["a:2", "b:2"]
        assert images(await handle.update(containers("b:3"))) == ["a:1", "b:3"]
        assert images(await handle.update(containers("b:4"), patch_type="merge")) == ["b:4"]


def test_backups_without_with(client):
    handle = settings(client, k="1").deploy()
    edit = Edit({handle: {"data": {"k": "2"}}}, backups={handle: {"data": {"k": "3"}}})
    edit.update()
    edit.restore()
    assert handle.instance.data == {"k": "3"}
    handle.update({"data": {"k": "4"}})
    edit.restore()
    assert handle.instance.data == {"k": "4"}


def test_replace(client):
    handle = settings(client, k="1").deploy()
    with Edit({handle: {"data": {"l": "2"}}}, action="replace"):
        assert handle.instance.data == {"l": "2"}
    assert handle.instance.data == {"k": "1"}


def test_a_failed_restore_can_be_tried_again(client):
    send, refusing = relay(client), []
    gated = kmanifest.Client(
        transport=lambda it: (403, {}, "") if refusing else send(it), namespace=client.namespace
    )
    one, other = settings(client, k="1").deploy(), settings(gated, "b", k="1").deploy()
    edit = Edit({one: {"data": {"k": "2"}}, other: {"data": {"k": "2"}}})
    with pytest.raises(kmanifest.AccessDeniedError), edit:
        refusing.append(True)
    refusing.clear()
    assert (one.instance.data.k, other.instance.data.k) == ("1", "2")
    edit.restore()
    assert other.instance.data.k == "1"
