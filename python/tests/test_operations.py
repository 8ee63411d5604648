import inspect
import json
import pickle
from xml.etree import ElementTree

import pytest
from support import BROKEN, CRD, PASSWORD, TEXT, config_map, secret

import kmanifest
from kmanifest import types

OLD, NEW = config_map(data={"a": "1"}), config_map(data={"a": "2"})


@pytest.mark.parametrize(
    ("function", "options"),
    [
        (kmanifest.load, types.LoadOptions),
        (kmanifest.load_report, types.LoadOptions),
        (kmanifest.validate, types.ValidateOptions),
        (kmanifest.template, types.TemplateOptions),
        (kmanifest.diff, types.DiffOptions),
        (kmanifest.fingerprint, types.FingerprintOptions),
        (kmanifest.fingerprints, types.FingerprintOptions),
    ],
)
def test_every_option_is_a_keyword(function, options):
    assert set(options.__annotations__) <= set(inspect.signature(function).parameters)


def test_queries():
    assert kmanifest.query_all([OLD, NEW], "$[*].data.a") == ["1", "2"]
    assert (kmanifest.query_first([OLD, NEW], "$..a"), kmanifest.query_first(OLD, "$..b")) == ("1", None)
    with pytest.raises(kmanifest.InputError, match="found 2"):
        kmanifest.query_only([OLD, NEW], "$..a")


def test_a_folder_of_templates(tmp_path):
    (tmp_path / "_name.j2").write_text("[[ name ]]")
    (tmp_path / "a.yaml.j2").write_text("{% include '_name.j2' %} [[ size ]]")
    options = {"defaults": {"name": "a", "size": 1}, "variable_delimiters": "[[ ]]"}
    assert kmanifest.template(tmp_path, "name: b", **options) == "b 1"
    with pytest.raises(kmanifest.InputError) as raised:
        kmanifest.template(tmp_path, set="size=2", variable_delimiters="[[ ]]")
    assert (raised.value.code, raised.value.file) == ("undefined-variable", str(tmp_path / "_name.j2"))


def test_load_report():
    report = kmanifest.load_report(TEXT + "---\na: b: c\n")
    assert not report
    assert (report.objects, str(report.resources[0])) == ([config_map()], "ConfigMap a")
    assert str(report).startswith("error: line 6")


def test_yaml_and_paths():
    assert kmanifest.read_yaml("a: yes\n---\n- 010\n") == [{"a": True}, [8]]
    assert kmanifest.write_yaml(config_map()) == TEXT
    assert [(found.path, found.value) for found in kmanifest.select(OLD, "data.*")] == [("data.a", "1")]
    assert kmanifest.flatten({"a": [1]}) == {"a[0]": "1"}


def test_reports_for_ci_are_well_formed_whatever_the_input_holds():
    name = '</a>&"\x01\uffff'
    objects = [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}}, OLD, OLD]
    tests = ElementTree.fromstring(kmanifest.validate(objects, output="junit").output).findall("*/testcase")
    assert [[child.tag for child in test] for test in tests] == [["failure"], [], ["system-out"]]
    assert tests[0].get("name").startswith('ConfigMap </a>&"')
    log = json.loads(kmanifest.validate(objects, output="sarif", silence="duplicate-object").output)
    assert [result["ruleId"] for result in log["runs"][0]["results"]] == ["invalid-value"]


def test_validate_an_update():
    report = kmanifest.validate({**NEW, "immutable": True}, old={**OLD, "immutable": True})
    assert [found.code for found in report.diagnostics] == ["immutable"]


def test_validate():
    report = kmanifest.validate(TEXT + "dta: {}\n")
    [found] = report.diagnostics
    assert not report
    assert (report.ok, report.summary.invalid, report.resources[0].api_version) == (False, 1, "v1")
    assert (found.code, found.line, found.end_line) == ("unknown-field", 5, 5)
    assert str(report).endswith("\n0 valid, 1 invalid, 0 skipped")
    assert kmanifest.validate(TEXT)


def test_schemas():
    widget = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "w"}}
    assert not kmanifest.validate(widget, require_schemas=True).ok
    for schemas in (CRD, kmanifest.Schemas(CRD)):
        assert kmanifest.load(widget, namespace="shop", schemas=schemas) == [widget]
    assert kmanifest.load(widget, namespace="shop") != [widget]


def test_kubernetes_versions():
    about = kmanifest.about()
    assert about.version == kmanifest.__version__
    oldest = min(about.kubernetes_versions)
    assert kmanifest.Schemas(kubernetes_version=oldest).kubernetes_version == oldest
    recent = {
        "apiVersion": "resource.k8s.io/v1",
        "kind": "DeviceClass",
        "metadata": {"name": "a"},
        "spec": {},
    }
    assert kmanifest.validate(recent).summary.valid == 1
    assert kmanifest.validate(recent, kubernetes_version=oldest).summary.valid == 0
    with pytest.raises(kmanifest.SchemaError):
        kmanifest.validate(TEXT, kubernetes_version="0.1")


def test_redact_and_scrub():
    masked = kmanifest.redact(secret())
    assert masked["stringData"]["password"] != PASSWORD
    assert kmanifest.redact([secret()]) == [masked]
    assert kmanifest.redact(OLD, paths="data.a") == kmanifest.redact(NEW, paths=["data.a"])
    assert kmanifest.redact(secret(), key=b"k" * 32) != kmanifest.redact(secret("other"), key=b"k" * 32)
    assert PASSWORD not in kmanifest.scrub(f"refused {PASSWORD}", secret())


def test_a_redaction_report_and_visible_paths():
    report = kmanifest.redact_report(secret(), paths="nope")
    assert report.objects == [kmanifest.redact(secret())]
    assert [(it.index, it.path, it.reason) for it in report.masked] == [(0, "stringData", "secret")]
    assert [it.code for it in report.notes] == ["unmatched-path"]
    assert kmanifest.redact(secret(), visible="stringData.password") == secret()
    assert PASSWORD in kmanifest.diff_manifests(secret(), secret("other"), visible="data.password").unified


@pytest.mark.parametrize("patch_type", ["strategic", "merge", "json"])
def test_patches(patch_type):
    patch = kmanifest.create_patch(OLD, NEW, patch_type=patch_type)
    assert kmanifest.apply_patch(OLD, patch, patch_type=patch_type) == NEW
    assert kmanifest.merge(OLD, patch, patch_type=patch_type) == [NEW]


def test_other_patches():
    assert kmanifest.reverse_patch({"a": 1}, {"a": 2, "b": 3}) == {"a": 1, "b": None}
    patch = kmanifest.three_way_patch(OLD, NEW, OLD)
    assert (patch.patch_type, patch.body["data"]) == ("strategic", {"a": "2"})
    with pytest.raises(kmanifest.PatchError):
        kmanifest.apply_patch({}, [{"op": "remove", "path": "/a"}], patch_type="json")


def test_a_patch_goes_to_several_objects_only_if_all_are_asked_for():
    objects, patch = [OLD, secret()], {"metadata": {"labels": {"team": "shop"}}}
    with pytest.raises(kmanifest.PatchError, match="fits 2 objects"):
        kmanifest.merge(objects, patch)
    teams = [it["metadata"]["labels"]["team"] for it in kmanifest.merge(objects, patch, all=True)]
    assert teams == ["shop", "shop"]


def test_instructions():
    extracted = kmanifest.extract_instructions(config_map(data={"$patch": "delete"}))
    assert kmanifest.apply_instructions(extracted.instructions, extracted.clean, OLD).object == config_map()


def test_diffs():
    report = kmanifest.diff(NEW, OLD)
    [change] = report.resources[0].changes
    assert (report.ok, change.path, change.desired, change.live) == (False, "data.a", "2", "1")
    assert str(report).startswith(report.unified)
    assert kmanifest.diff(NEW, OLD, ignore="data").ok
    assert kmanifest.diff_manifests([], OLD).summary.removed == 1
    assert PASSWORD not in str(kmanifest.diff(secret(), secret("other")))


def test_fingerprints():
    digest = kmanifest.fingerprint(OLD)
    assert digest == kmanifest.fingerprint(NEW, OLD) != kmanifest.fingerprint(NEW)
    assert digest != kmanifest.fingerprint(OLD, key=b"k" * 32)
    assert digest != kmanifest.fingerprint(OLD, format="terraform")
    assert str(kmanifest.fingerprints(NEW, OLD)) == f"{digest}  ConfigMap a"


def test_the_fingerprint_of_a_secret_needs_a_key():
    with pytest.raises(kmanifest.ArgumentError, match="unkeyed"):
        kmanifest.fingerprint(secret())
    assert str(kmanifest.fingerprints(secret())) == "failed  Secret s"
    digest = kmanifest.fingerprint(secret(), unkeyed=True)
    assert str(kmanifest.fingerprints(secret(), unkeyed=True)) == f"{digest}  Secret s"


def test_reports_are_values():
    report = kmanifest.validate(BROKEN)
    copy = pickle.loads(pickle.dumps(report))
    report.to_dict()["summary"].clear()
    assert report == copy != kmanifest.validate(TEXT)
    assert set(report.diagnostics) == set(copy.diagnostics)
    with pytest.raises(AttributeError):
        report.ok = True


@pytest.mark.parametrize("inputs", ["a: b: c\n---\nd: e: f", BROKEN / "absent.yaml", 1])
def test_errors_pickle(inputs):
    with pytest.raises(kmanifest.Error) as raised:
        kmanifest.load(inputs)
    error, copy = raised.value, pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))


def test_no_repr_shows_a_secret():
    values = [
        kmanifest.load_report(secret()),
        kmanifest.select(secret(), "stringData.*"),
        kmanifest.three_way_patch(None, secret(), secret("other")),
        kmanifest.extract_instructions(secret()),
        kmanifest.apply_instructions([], secret(), secret()),
        kmanifest.diff(secret(), secret("other"), show_secrets=True),
        kmanifest.Named("a.yaml", secret()),
        kmanifest.Url(f"https://user:{PASSWORD}@example.invalid"),
    ]
    assert PASSWORD not in repr(values)
    assert "name='s'" in repr(values)


def test_a_catalogue_gives_the_schemas_that_are_lacking(tmp_path):
    (tmp_path / "oven_v1.json").write_text(json.dumps({"required": ["spec"]}))
    oven = {"apiVersion": "example.org/v1", "kind": "Oven", "metadata": {"name": "a"}}
    for catalogs in (tmp_path, [str(tmp_path)]):
        assert [found.code for found in kmanifest.validate(oven, catalogs=catalogs).diagnostics] == [
            "required"
        ]
