"""Resource handles, their switches and groups."""

from itertools import islice

import pytest
from cluster_support import names, pod, settings
from support import TEXT, config_map

import kmanifest
from kmanifest import Resource, ResourceGroup, kinds


def test_ways_to_make_one(client, tmp_path):
    (path := tmp_path / "a.yaml").write_text(TEXT)
    for source in ({"kind": "ConfigMap", "name": "a"}, {"manifest": config_map()}, {"manifest": path}):
        with Resource(client, **source, labels={"x": "y"}, annotations={"n": "1"}) as handle:
            assert (handle.labels, handle.instance.metadata.annotations.n) == ({"x": "y"}, "1")
            assert kmanifest.load(handle.to_yaml()) == [handle.to_dict()]
        assert handle.exists is None
    with pytest.raises(kmanifest.ArgumentError, match="ConfigMap"):
        kinds.Secret(client, manifest=path)


def test_a_subclass(client):
    class Lease(Resource):
        group = "coordination.k8s.io"

        def __init__(self, *arguments, holder, **options):
            super().__init__(*arguments, **options)
            self.holder = holder

        def to_dict(self):
            return super().to_dict() | {"spec": {"holderIdentity": self.holder}}

    with Lease(client, "a", holder="1") as lease:
        assert [it.instance.spec.holderIdentity for it in Lease.list(client)] == ["1"]
        lease.holder = "2"
        assert lease.replace().spec.holderIdentity == "2"
        lease.holder = "3"
        assert [lease.apply(force_conflicts=True), lease.apply()] == ["configured", "unchanged"]


def test_a_generated_name(client):
    handle = kinds.ConfigMap(client, generate_name="a-")
    for _ in range(2):
        with handle:
            assert names(client) == [handle.name]
    assert names(client) == []


def test_status_waits_and_watches(client):
    with pod(client) as web:
        conditions = [{"type": "Ready", "status": "False", "reason": "Slow", "message": "still warming"}]
        web.update({"status": {"phase": "Running", "conditions": conditions}}, subresource="status")
        web.wait_for_status("Running", timeout=10)
        web.wait_for_condition("Ready", "False", reason="Slow", message="warming", timeout=10)
        assert (web.status, web.condition_message("Ready")) == ("Running", "still warming")
        assert web.wait(path="status.conditions[0]", timeout=0)
        assert web.condition_message("Ready", "True") == ""
        assert web.raw("GET", "status").json()["status"]["phase"] == "Running"
        assert [event.type for event in islice(web.watch(timeout=10), 1)] == ["MODIFIED"]
        with pytest.raises(kmanifest.WaitFailedError):
            web.wait_for_status("Succeeded", stop_status="Running")
        with pytest.raises(kmanifest.ClusterTimeoutError):
            web.wait(condition="Ready", timeout=0.1)


def test_events(client):
    with settings(client) as handle:
        about = {
            "kind": "ConfigMap",
            "name": "a",
            "namespace": handle.namespace,
            "uid": handle.instance.metadata.uid,
        }
        kinds.Event(client, "e", manifest={"involvedObject": about, "reason": "Seen"}).create()
        assert [event.reason for event in handle.events()] == ["Seen"]
        assert next(handle.watch_events(timeout=10)).object.reason == "Seen"


def test_an_exception_or_a_failed_wait_cleans_up(client):
    with pytest.raises(KeyError), settings(client):
        raise KeyError
    web = pod(client, wait=True, wait_timeout=0.1)
    with pytest.raises(kmanifest.ClusterTimeoutError), web:
        pass
    assert (names(client), web.exists) == ([], None)


def test_it_deletes_only_what_it_created(client):
    with settings(client) as handle:
        with pytest.raises(kmanifest.AlreadyExistsError), settings(client):
            pass
        with kinds.ConfigMap(client, "a", ensure_exists=True) as other:
            other.apply()
        assert handle.delete(wait=True)
        client.create(config_map())
    assert names(client) == ["a"]


def test_options(client):
    with kinds.ConfigMap(client, "a", dry_run=True), kinds.ConfigMap(client, "b", teardown=False) as kept:
        assert names(client) == ["b"]
    assert (kept.clean_up(), kept.clean_up()) == (True, False)
    with pytest.raises(kmanifest.NotFoundError):
        kinds.ConfigMap(client, "a", ensure_exists=True)
    broken = kinds.ConfigMap(client, "a", manifest={"dta": {}}, validate=True)
    assert not broken.validate()
    with pytest.raises(kmanifest.InvalidObjectError, match="dta"):
        broken.create()


@pytest.mark.parametrize("failure", [None, KeyError])
def test_a_failed_clean_up_hides_nothing(client, failure, caplog):
    stuck = {"metadata": {"finalizers": ["example.com/hold"]}}
    handle = kinds.ConfigMap(client, "a", manifest=stuck, delete_timeout=0.1)
    with pytest.raises(failure or kmanifest.ClusterTimeoutError) as caught, handle:  # noqa: PT012
        if failure:
            raise failure
    handle.update({"metadata": {"finalizers": None}})
    if failure:
        assert "ClusterTimeoutError" in caught.value.__notes__[0]
        assert "clean-up failed" in caplog.text


@pytest.mark.parametrize(
    ("reuse", "skip", "value", "applies"),
    [
        ("KMANIFEST_REUSE_EXISTING", "KMANIFEST_SKIP_TEARDOWN", "{ConfigMap: {}}", True),
        ("KMANIFEST_REUSE_EXISTING", "KMANIFEST_SKIP_TEARDOWN", "{ConfigMap: {a: elsewhere}}", False),
        ("KMANIFEST_REUSE_EXISTING", "KMANIFEST_SKIP_TEARDOWN", "{ConfigMap: {a: HERE}}", True),
        ("REUSE_IF_RESOURCE_EXISTS", "SKIP_RESOURCE_TEARDOWN", "{ConfigMap: {a:}}", True),
        ("REUSE_IF_RESOURCE_EXISTS", "SKIP_RESOURCE_TEARDOWN", "{ConfigMap: {b:}, Pod: {}}", False),
    ],
)
def test_switches(client, monkeypatch, reuse, skip, value, applies):
    value = value.replace("HERE", client.namespace)
    with monkeypatch.context() as patch:
        patch.setenv(skip, value)
        with settings(client):
            pass
    assert names(client) == ["a"] * applies
    client.apply(config_map())
    monkeypatch.setenv(reuse, value)
    if applies:
        assert not settings(client).deploy().clean_up()
    else:
        with pytest.raises(kmanifest.AlreadyExistsError):
            settings(client).deploy()


def test_a_group_rolls_back(client):
    client.create(config_map("a-3"))
    with pytest.raises(kmanifest.AlreadyExistsError), ResourceGroup.copies(settings(client), 4):
        pass
    assert names(client) == ["a-3"]


def test_a_group_cleans_up_in_reverse_and_goes_on(client):
    order = []

    class Brittle(kinds.ConfigMap):
        def clean_up(self):
            order.append(self.name)
            if self.name == "a-2":
                raise KeyError
            return super().clean_up()

    with pytest.raises(KeyError), ResourceGroup.copies(Brittle(client, "a"), 3):
        pass
    assert (order, names(client)) == (["a-3", "a-2", "a-1"], ["a-2"])


def test_a_subclass_that_fails_late_is_rolled_back_with_its_own_clean_up(client):
    cleaned = []

    class Late(kinds.ConfigMap):
        def deploy(self):
            super().deploy()
            raise KeyError

        def clean_up(self):
            cleaned.append(self.name)
            return super().clean_up()

    handle = Late(client, "earlier")
    handle.create()
    handle.name = "later"
    with pytest.raises(KeyError), handle:
        pass
    assert (cleaned, names(client)) == (["later"], ["earlier"])
    assert (handle.clean_up(), names(client)) == (True, [])


def test_one_copy_per_namespace(client):
    spaces = ResourceGroup.copies(kinds.Namespace(client, client.namespace), 2).deploy()
    with ResourceGroup.per_namespace(settings(client), spaces) as group:
        assert [it.instance.metadata.namespace for it in group] == [it.name for it in spaces]
    assert not any(it.exists for it in group)
    spaces.clean_up(wait=False)
