"""Times and the models of other libraries as input, and our objects in other libraries."""

import copy
import json
import pickle
import subprocess
import sys
from datetime import date, datetime, timedelta, timezone

import pytest
import yaml
from cluster_support import settings
from kubernetes import client as official
from kubernetes.dynamic import ResourceInstance
from support import PASSWORD, TEXT, config_map

import kmanifest
from kmanifest import Edit, Resource, kinds

NOON = datetime(2026, 1, 2, 12, tzinfo=timezone.utc)


def model(name="a", **data):
    return official.V1ConfigMap(metadata=official.V1ObjectMeta(name=name), data=data or None)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (NOON, "2026-01-02T12:00:00Z"),
        (NOON.replace(tzinfo=None), "2026-01-02T12:00:00Z"),
        (NOON.replace(tzinfo=timezone(timedelta(hours=2))), "2026-01-02T10:00:00Z"),
        (NOON.replace(microsecond=500), "2026-01-02T12:00:00.000500Z"),
        (date(2026, 1, 2), "2026-01-02"),
    ],
)
def test_a_time_becomes_text(value, text):
    assert kmanifest.load(config_map(data={"at": value})) == [config_map(data={"at": text})]


def test_what_pyyaml_has_read_is_the_same_object():
    text = TEXT + "  creationTimestamp: 2026-01-02T12:00:00Z\n"
    assert kmanifest.load(yaml.safe_load(text)) == kmanifest.load(text)


def test_a_whole_second_fits_a_field_of_microseconds(client):
    lease = kinds.Lease(client, "a", manifest={"spec": {"renewTime": NOON}}).create()
    assert lease.spec.renewTime == "2026-01-02T12:00:00.000000Z"


@pytest.mark.parametrize(
    ("name", "api_version", "kind"),
    [
        ("V1Deployment", "apps/v1", "Deployment"),
        ("V1HorizontalPodAutoscaler", "autoscaling/v1", "HorizontalPodAutoscaler"),
        ("V2HorizontalPodAutoscaler", "autoscaling/v2", "HorizontalPodAutoscaler"),
        ("V1CSIDriver", "storage.k8s.io/v1", "CSIDriver"),
        ("V1PodList", "v1", "PodList"),
        ("CoreV1Event", "v1", "Event"),
        ("EventsV1Event", "events.k8s.io/v1", "Event"),
        ("V1ObjectReference", None, None),
    ],
)
def test_the_class_of_a_model_tells_its_type(name, api_version, kind):
    cls = getattr(official, name)
    [data] = kmanifest.query_all({"it": cls.model_construct(**dict.fromkeys(cls.attribute_map))}, "$.it")
    assert (data.get("apiVersion"), data.get("kind")) == (api_version, kind)


def test_functions_take_models():
    plain = config_map(data={"k": "v"})
    for given in (model(k="v"), ResourceInstance(None, plain), plain | {"metadata": model().metadata}):
        assert kmanifest.load(given) == kmanifest.load([given]) == [plain]
        assert kmanifest.validate(given).ok
        assert kmanifest.redact(given) == plain
        assert kmanifest.read_yaml(kmanifest.write_yaml(given)) == [plain]
        assert kmanifest.create_patch(model(), given) == {"data": {"k": "v"}}
    assert kmanifest.load(official.V1ConfigMapList(items=[model(k="v")])) == [plain]
    assert PASSWORD not in kmanifest.scrub(PASSWORD, official.V1Secret(string_data={"k": PASSWORD}))


def test_clients_and_handles_take_models(client, kube_namespace):
    assert client.create(model(k="1")).data == {"k": "1"}
    assert client.replace(model(k="2")).data == {"k": "2"}
    assert client.patch("cm", "a", official.V1ConfigMap(data={"k": "3"})).data == {"k": "3"}
    assert client.apply(model("b")).ok
    assert client.raw("POST", f"/api/v1/namespaces/{kube_namespace}/configmaps", model("c")).status == 201
    with Resource(client, manifest=model("d", k="1")) as handle:
        assert handle.update(official.V1ConfigMap(data={"l": "2"})).data == {"k": "1", "l": "2"}
        assert handle.replace(official.V1ConfigMap(data={"m": "3"})).data == {"m": "3"}
        with Edit({handle: official.V1ConfigMap(data={"m": "4"})}):
            assert handle.instance.data == {"m": "4"}
        assert handle.instance.data == {"m": "3"}


def test_a_model_that_holds_itself_is_refused():
    class Endless:
        def to_dict(self):
            return {"again": self}

    with pytest.raises(kmanifest.ArgumentError, match="contains itself"):
        kmanifest.load(Endless())


def test_what_a_client_gives_can_be_written_and_copied(client):
    handle = settings(client, k="v").deploy()
    for given in (handle.instance, client.list("cm"), next(client.watch("cm", "a", timeout=10))):
        plain = json.loads(json.dumps(given))
        assert plain == given == yaml.safe_load(yaml.safe_dump(given))
        assert yaml.dump(given) == yaml.safe_dump(plain)
        for duplicate in (copy.deepcopy(given), pickle.loads(pickle.dumps(given))):
            assert (duplicate, type(duplicate)) == (given, type(given))
    assert copy.deepcopy(client.list("cm")).resource_version
    assert copy.deepcopy(handle).instance == handle.instance
    report = client.apply(config_map("b"))
    assert copy.deepcopy(report) == report
    assert yaml.safe_load(yaml.safe_dump(report.to_dict())) == json.loads(json.dumps(report.to_dict()))


@pytest.mark.parametrize(
    "before", ["", "import yaml; yaml.SafeDumper.add_representer(set, None)", "sys.modules['yaml'] = None"]
)
def test_pyyaml_may_be_imported_at_any_time_or_be_absent(before):
    program = f"""
import sys, kmanifest
{before}
namespace = kmanifest.Client.in_memory().get("ns", "default")
print(__import__("yaml").safe_dump(namespace) if sys.modules.get("yaml", True) else namespace.kind)
"""
    assert "Namespace" in subprocess.check_output([sys.executable, "-c", program], text=True)


def test_setting_an_attribute_works_or_raises(client):
    handle = settings(client, k="v", old="x").deploy()
    live = handle.instance
    live.data.k, live.metadata.labels = "w", {"app": "shop"}
    del live.data.old
    stored = client.replace(live)
    assert (stored.data, stored.metadata.labels) == ({"k": "w"}, {"app": "shop"})

    event, report = next(client.watch("cm", "a", timeout=10)), client.validate(config_map())
    fixed = [(live, "items"), (client.list("cm"), "x"), (event, "type"), (report, "ok"), (client, "timeout")]
    for target, name in [*fixed, (handle, "data"), (handle, "labels")]:
        with pytest.raises(AttributeError):
            setattr(target, name, {})
