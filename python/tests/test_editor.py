"""Explanations, completion and hover."""

import pytest
from support import CRD

import kmanifest

POD = "kind: Pod\nspec: {hostname: 😀, hostPID: t}"


def test_explain_takes_a_version_of_kubernetes_and_of_the_kind():
    found = kmanifest.explain("hpa.spec.maxReplicas", api_version="autoscaling/v1")
    assert (found.api_version, found.type_name, found.required) == ("autoscaling/v1", "int32", True)
    with pytest.raises(kmanifest.Error) as raised:
        kmanifest.explain("pod.spec.resources", kubernetes_version="1.31")
    assert raised.value.code == "unknown-field"


def test_a_completion_counts_columns_in_characters():
    edit = kmanifest.complete(POD, 2, 31)[0].edit
    assert isinstance(edit, kmanifest.TextEdit)
    assert (edit.column, edit.end_column, edit.text) == (30, 31, "true")


def test_hover_gives_a_field_or_none():
    assert kmanifest.hover(POD, 2, 23).explanation.path == "spec.hostPID"
    assert kmanifest.hover("# pod", 1, 4) is None


def test_definitions_keep_their_descriptions_for_one_call_or_on_request():
    crd = kmanifest.load(CRD)[0]
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "Described."
    choices = [crd, kmanifest.Schemas(crd, descriptions=True), kmanifest.Schemas(crd)]
    found = [kmanifest.explain(crd["spec"]["names"]["kind"], schemas=it).description for it in choices]
    assert found == ["Described.", "Described.", None]


def test_edit_keeps_the_text_and_picks_objects():
    text = "kind: A\r\nspec: {a: 1, b: 2} # ours\r\n---\r\nkind: B\r\nspec: {a: 1}\r\n"
    edited = kmanifest.edit(text, set={"spec.a": "no"}, delete="spec.b", kind="A")
    assert edited.text == text.replace("a: 1, b: 2", 'a: "no"')
    assert [it.kind for it in edited.changed] == ["A"]
    operations = [{"op": "remove", "path": "/b"}]
    assert kmanifest.edit("a: 1\nb: 2\n", patches=operations, patch_type="json").text == "a: 1\n"
    with pytest.raises(kmanifest.PatchError, match="fits 2 objects"):
        kmanifest.edit(text, set={"spec.a": 2})
