"""The official client and kr8s, on the served cluster."""

import threading

import kr8s
import pytest
from kr8s import objects
from kubernetes import client as official
from kubernetes import config, dynamic, watch
from support import CRD, config_map

LABELS = {"app": "web"}
DEPLOYMENT = {
    "apiVersion": "apps/v1",
    "kind": "Deployment",
    "metadata": {"name": "web", "labels": LABELS},
    "spec": {
        "selector": {"matchLabels": LABELS},
        "template": {
            "metadata": {"labels": LABELS},
            "spec": {"containers": [{"name": "app", "image": "shop:1"}]},
        },
    },
}

pytestmark = pytest.mark.kmanifest(ready_at_once=True)


@pytest.fixture
def connection(kube_server):
    with config.new_client_from_config(kube_server.kubeconfig) as connection:
        yield connection


def test_typed_calls(connection, kube_server):
    apps = official.AppsV1Api(connection)
    assert official.VersionApi(connection).get_code().git_version == kube_server.client.version()
    assert apps.create_namespaced_deployment("default", DEPLOYMENT).spec.strategy.type == "RollingUpdate"
    patch = {"spec": {"template": {"spec": {"containers": [{"name": "log", "image": "log:1"}]}}}}
    assert len(apps.patch_namespaced_deployment("web", "default", patch).spec.template.spec.containers) == 2
    apps.patch_namespaced_deployment_scale("web", "default", {"spec": {"replicas": 3}})
    [web] = apps.list_deployment_for_all_namespaces(label_selector="app=web").items
    assert web.status.ready_replicas == 3

    # A model that came from a server, with its times and without its kind, goes back through us.
    web.spec.replicas = 2
    assert kube_server.client.replace(web).spec.replicas == 2
    with pytest.raises(official.ApiException) as stale:
        apps.replace_namespaced_deployment("web", "default", web)
    apps.delete_namespaced_deployment("web", "default")
    with pytest.raises(official.ApiException) as absent:
        apps.read_namespaced_deployment("web", "default")
    assert (stale.value.status, absent.value.status) == (409, 404)


def test_models_need_no_kind_and_are_validated(connection):
    core = official.CoreV1Api(connection)
    secret = official.V1Secret(metadata=official.V1ObjectMeta(name="s"), string_data={"k": "v"})
    assert core.create_namespaced_secret("default", secret).data == {"k": "dg=="}
    secret.metadata.name = "No Name"
    with pytest.raises(official.ApiException) as invalid:
        core.create_namespaced_secret("default", secret)
    assert invalid.value.status == 422


def test_a_watch(connection, kube_server):
    ours, seen = kube_server.client, []
    ours.create(config_map())
    listing = official.CoreV1Api(connection).list_namespaced_config_map
    for event in watch.Watch().stream(
        listing, "default", field_selector="metadata.name=a", timeout_seconds=30
    ):
        seen.append((event["type"], event["object"].data))
        if event["type"] == "DELETED":
            break
        ours.patch("cm", "a", {"data": {"k": "v"}}) if event["type"] == "ADDED" else ours.delete("cm", "a")
    assert seen == [("ADDED", None), ("MODIFIED", {"k": "v"}), ("DELETED", {"k": "v"})]
    assert list(watch.Watch().stream(listing, "default", label_selector="none", timeout_seconds=1)) == []


@pytest.mark.kmanifest(manifests=CRD)
def test_the_dynamic_client(connection, kube_server, tmp_path):
    client = dynamic.DynamicClient(connection, cache_file=str(tmp_path / "discovery.json"))
    widgets = client.resources.get(api_version="example.com/v1", kind="Widget")
    widgets.create({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}})
    patch = {"metadata": {"labels": LABELS}}
    widgets.patch(patch, name="w", content_type="application/merge-patch+json")
    assert [it.metadata.name for it in widgets.get(label_selector="app=web").items] == ["w"]
    widgets.delete(name="w")
    with pytest.raises(dynamic.exceptions.NotFoundError):
        widgets.get(name="w")

    deployments = client.resources.get(api_version="apps/v1", kind="Deployment")
    applied = deployments.server_side_apply(DEPLOYMENT, namespace="default", field_manager="test")
    assert applied.metadata.managedFields[0].manager == "test"
    assert kube_server.client.wait_all(applied, timeout=0).ok


@pytest.mark.filterwarnings("ignore:Kubernetes version .* is not supported")
def test_kr8s(kube_server):
    api = kr8s.api(kubeconfig=kube_server.kubeconfig)
    assert api.version()["gitVersion"] == kube_server.client.version()
    web = objects.Deployment(DEPLOYMENT, api=api)
    web.create()
    web.patch({"metadata": {"annotations": {"owner": "shop"}}})
    web.scale(3)
    web.wait("condition=Available", timeout=30)
    [found] = api.get("deploy", label_selector=LABELS)
    assert (found.annotations["owner"], found.status.readyReplicas) == ("shop", 3)
    assert kube_server.client.wait_all(found, timeout=0).ok

    threading.Timer(0.2, kube_server.client.patch, ["deploy", "web", {"spec": {"replicas": 5}}]).start()
    web.wait("jsonpath='{.status.readyReplicas}'=5", timeout=30)
    web.delete()
    web.wait("delete", timeout=30)
    with pytest.raises(kr8s.NotFoundError):
        objects.Deployment.get("web", api=api, timeout=0.1)
