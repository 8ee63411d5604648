import pytest

import kmanifest

POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers: [{name: app, image: nginx}]\n"


@pytest.fixture
def overlay(tmp_path, monkeypatch):
    """A kustomization on a machine that cannot build it."""
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "kustomization.yaml").write_text("namePrefix: a-\nresources: [pod.yaml]\n")
    (tmp_path / "pod.yaml").write_text(POD)
    return tmp_path


def test_validate_says_that_it_built_nothing_and_checks_the_sources(overlay):
    report = kmanifest.validate(overlay)
    assert [note.code for note in report.notes] == ["not-built"]
    assert [(row.name, row.status, row.build) for row in report.resources] == [("web", "valid", str(overlay))]


def test_an_apply_does_not_take_the_sources_for_the_build(overlay):
    with pytest.raises(kmanifest.Error, match="kustomize"):
        kmanifest.Client.in_memory().apply(overlay)


def test_variables_are_filled_into_text_too():
    text = POD + "  activeDeadlineSeconds: ${SECONDS}\n"
    assert kmanifest.validate(text).ok
    assert not kmanifest.validate(text, variables={"SECONDS": "-1"}).ok
