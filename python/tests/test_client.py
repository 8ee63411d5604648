"""The client's calls, its errors, threads and logs."""

import base64
import json
import logging
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest
from cluster_support import names, settings
from support import PASSWORD, config_map, secret

import kmanifest
from kmanifest import Client, kinds


def test_objects(client):
    created = client.create(config_map(data={"k": "1"}) | {"metadata": {"name": "a", "labels": {"x": "y"}}})
    assert created.metadata.namespace == client.namespace
    assert client.patch("cm", "a", {"data": {"k": "2"}}).data.k == "2"
    assert client.patch("cm", "a", [{"op": "add", "path": "/data/l", "value": "3"}])["data"]["l"] == "3"
    with pytest.raises(kmanifest.ConflictError):
        client.replace(created)
    listed = client.list("configmaps", label_selector={"x": "y"})
    assert listed.resource_version
    assert json.loads(json.dumps(listed))[0]["data"] == {"k": "2", "l": "3"}
    assert (type(listed[0].to_dict()["data"]), listed[0].no_such_field) == (dict, None)
    assert len(client.everything(namespace=client.namespace, label_selector="x=y").objects) == 1
    assert (client.delete("cm", "a"), client.delete("cm", "a"), client.get("cm", "a")) == (True, False, None)


def test_batches(client, tmp_path):
    (path := tmp_path / "a.yaml").write_text(kmanifest.write_yaml([config_map(), config_map("b")]))
    assert client.validate(path).ok
    assert client.diff(path).summary.missing == 2
    assert [row.status for row in client.apply(path, wait=True).resources] == ["created"] * 2
    assert str(client.apply(path)).count("unchanged") == 2
    assert client.wait_all(path, until="exists")
    assert client.readiness("cm", "a").state == "ready"
    assert not client.apply(config_map("c", data=1))
    assert client.delete_all(path, wait=True)
    assert names(client) == []


def test_tracked_state(client):
    manifest = config_map(data={"k": "1"})
    assert client.plan(None, manifest).action == "create"
    record = client.apply(manifest, records=True, record_key=b"key").resources[0].record
    client.patch("cm", "a", {"data": {"k": "2"}})
    assert client.refresh(record, manifest, record_key=b"key").status == "drifted"
    assert client.plan(record, None, record_key=b"key").action == "delete"
    assert client.import_(f"v1//ConfigMap//a//{client.namespace}").manifest["data"] == {"k": "2"}


def test_the_record_of_a_secret_needs_a_key(client):
    [refused] = client.apply(secret(), records=True).resources
    assert (refused.status, refused.diagnostics[0].code) == ("failed", "unkeyed-secret")
    record = client.apply(secret(), records=True, unkeyed=True).resources[0].record
    assert client.refresh(record, secret()).status == "inSync"


def test_the_cluster_as_a_whole(client):
    assert client.raw("GET", "/version").json()["gitVersion"] == client.version()
    assert client.served_kind("deploy").api_version == "apps/v1"
    assert "Pod" in {it.kind for it in client.discovery().resources}


def test_credentials(server, tmp_path):
    server.write_kubeconfig(path := tmp_path / "config")
    for kubeconfig in (path, kmanifest.read_yaml(path)[0]):
        with Client(kubeconfig, namespace="kube-system") as client:
            assert (client.version(), client.namespace) == (server.version(), "kube-system")


@pytest.mark.parametrize(
    ("error", "action"),
    [
        (kmanifest.MissingNameError, lambda client: kinds.ConfigMap(client).deploy()),
        (kmanifest.MissingNameError, lambda client: kinds.ConfigMap(client).exists),
        (
            kmanifest.MissingNamespaceError,
            lambda client: kinds.Secret(client, "a", namespace="absent").create(),
        ),
        (kmanifest.UnknownKindError, lambda client: client.list("gizmos")),
        (kmanifest.UnknownKindError, lambda client: kinds.Route(client, "a").create()),
        (kmanifest.UnknownKindError, lambda client: kmanifest.Resource(client, "a", kind="Gizmo")),
    ],
)
def test_errors_say_what_to_do(client, error, action):
    with pytest.raises(error) as caught:
        action(client)
    assert caught.value.help


def test_a_missing_kubeconfig(tmp_path):
    for client in (Client(tmp_path / "absent"), Client(environment={"HOME": str(tmp_path)})):
        with pytest.raises(kmanifest.CredentialsError) as caught:
            client.connect()
        assert caught.value.help


def test_a_refused_token_is_not_shown(kubeconfig, caplog):
    caplog.set_level(logging.DEBUG)
    client = Client(kubeconfig, token=PASSWORD)
    with pytest.raises(kmanifest.LoginError) as caught:
        client.list("pods")
    assert caught.value.help
    assert "401" in caplog.text
    assert (
        PASSWORD not in f"{caplog.text} {client!r} {vars(client)} {traceback.format_exception(caught.value)}"
    )


@pytest.mark.parametrize(
    "options", [{"field_validation": "x"}, {"time_out": 1}, {"retry": {"first_delay": "x"}}]
)
def test_bad_settings_show_at_once(options):
    with pytest.raises(kmanifest.ArgumentError, match=next(iter(options))):
        Client.in_memory(**options)


def test_no_secret_is_shown(client, caplog):
    class Licence(kinds.ConfigMap):
        sensitive = ("data.key",)

    caplog.set_level(logging.DEBUG)
    handle = kmanifest.Resource(client, manifest=secret())
    edit = kmanifest.Edit({handle: {"stringData": {"other": PASSWORD}}})
    with handle, edit, Licence(client, "a", manifest={"data": {"key": PASSWORD}}) as licence:
        licence.update({"data": {"key": PASSWORD}})
        with pytest.raises(kmanifest.ClusterError) as caught:
            handle.update({"data": {"password": PASSWORD}})
        live = handle.instance
        shown = [handle, edit, live, live.data, client.list("secrets"), next(client.watch("secrets"))]
        shown += [client.diff(secret(PASSWORD * 2)), client.apply(secret()), caught.value]
    text = f"{caplog.text} {shown} {[str(it) for it in shown]}"
    assert "sending" in caplog.text
    assert PASSWORD not in text
    assert base64.b64encode(PASSWORD.encode()).decode() not in text


def test_threads_share_a_client(client):
    def work(number):
        with settings(client, f"n{number}", k=str(number)) as handle:
            return handle.instance.data.k

    with ThreadPoolExecutor(8) as pool:
        waiting = pool.submit(client.wait, "secret", "s", until="exists", timeout=60)
        assert list(pool.map(work, range(24))) == [str(number) for number in range(24)]
        client.create(secret())
        assert waiting.result().kind == "Secret"
    assert names(client) == []


def test_closing_ends_running_calls():
    client = Client.in_memory()
    client.with_options().close()
    assert client.version()
    threading.Timer(0.1, client.close).start()
    for _ in range(2):
        with pytest.raises(kmanifest.ArgumentError, match="closed"):
            client.wait("cm", "a", until="exists", timeout=30)
