import enum
import gc
import io
import threading
from collections import OrderedDict
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import MappingProxyType

import pytest
from support import SHOP, TEXT, config_map

import kmanifest


def test_inputs_mix_in_order(tmp_path):
    file = tmp_path / "a.yaml"
    file.write_text(TEXT)
    inputs = [TEXT, TEXT.encode("utf-16"), file, tmp_path, config_map(), [config_map()], io.StringIO(TEXT)]
    assert kmanifest.load(iter([*inputs, config_map("z")])) == [config_map()] * 7 + [config_map("z")]


def test_an_empty_list_has_no_objects_and_no_inputs_make_one():
    assert kmanifest.load([]) == []
    assert kmanifest.validate([]).resources == []
    assert kmanifest.load(api_version="v1", kind="ConfigMap", name="a") == [config_map()]


def test_parameters_fill_objects():
    [loaded] = kmanifest.load(TEXT, namespace="shop", labels={"app_name": "x"}, annotations={"a": "b"})
    assert loaded["metadata"] == {
        "name": "a",
        "namespace": "shop",
        "labels": {"app_name": "x"},
        "annotations": {"a": "b"},
    }


def test_reading_keywords():
    assert kmanifest.load(SHOP, include="00-*") == kmanifest.load(SHOP / "00-namespace.yaml")
    with pytest.raises(kmanifest.LimitError):
        kmanifest.load(TEXT, limits={"max_document_bytes": 5})


def test_a_url_is_fetched():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(TEXT.encode())

    # The server is Python code, so it can only answer if `load` has released the GIL.
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        assert kmanifest.load(kmanifest.Url(f"http://127.0.0.1:{server.server_port}/a.yaml")) == [
            config_map()
        ]


def test_subclasses_and_other_containers_become_plain_data():
    class Policy(str, enum.Enum):
        ALWAYS = "Always"

    ordered = OrderedDict(a=1, b=True)
    ordered.move_to_end("a")
    spec = {
        Policy.ALWAYS: (Policy.ALWAYS, enum.IntEnum("Port", {"HTTP": 80}).HTTP, ordered, 2**63 - 1, -(2**63))
    }
    [loaded] = kmanifest.load(MappingProxyType(config_map(spec=spec)))
    assert repr(loaded["spec"]) == repr({"Always": ["Always", 80, {"b": True, "a": 1}, 2**63 - 1, -(2**63)]})


def test_shared_references_are_copied():
    first, *_, last = kmanifest.load([config_map()] * 1000)
    assert first == last
    assert first["metadata"] is not last["metadata"]


def test_a_broken_document_raises_with_its_place():
    with pytest.raises(kmanifest.InputError) as raised:
        kmanifest.load(kmanifest.Named("app.yaml", TEXT + "---\na: b: c\n"))
    assert (raised.value.code, raised.value.file, raised.value.line) == ("syntax", "app.yaml", 6)
    assert str(raised.value).startswith("app.yaml:6:")


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(OSError, match=r"absent\.yaml") as raised:
        kmanifest.validate(tmp_path / "absent.yaml")
    assert raised.value.code == "unreadable"


def test_a_doubtful_document_warns_the_caller():
    with pytest.warns(kmanifest.ManifestWarning) as caught:
        kmanifest.load(TEXT + "  name: b\n")
    assert (caught[0].filename, caught[0].message.diagnostic.code) == (__file__, "duplicate-key")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("deploy/my app.yaml", "pathlib.Path"),
        ("deploy/", "pathlib.Path"),
        ("https://example.invalid/a", "Url"),
    ],
)
def test_an_address_given_as_text_gets_advice(text, advice):
    with pytest.raises(kmanifest.InputError, match=advice):
        kmanifest.load(text)
    report = kmanifest.validate([text, "just some words here and there and everywhere"])
    assert [advice in (found.help or "") for found in report.diagnostics] == [True, False]
    assert advice in report.resources[0].diagnostics[0].help


@pytest.mark.parametrize("enabled", [False, True])
def test_the_collector_is_left_as_it_was(enabled):
    (gc.enable if enabled else gc.disable)()
    kmanifest.load(TEXT)
    assert gc.isenabled() == enabled
