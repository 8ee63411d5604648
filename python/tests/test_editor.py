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
