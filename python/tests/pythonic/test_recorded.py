"""Agreement with the output of `function-pythonic render`, but for its defects and its profile."""

import json
import shlex

import pytest
import yaml
from support import REPOSITORY

import kmanifest

FOLDER = REPOSITORY.parent / "shared/data/render/pythonic-cases"
# Its own renderer lets these pass.
FAILURES = {"probe-fatal": "fatal-result", "probe-unstable": "unsettled-requirements"}

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="the recorded cases are not there")


def render(case):
    keywords, words = {}, iter(shlex.split((case / "args").read_text(), posix=False))
    for flag in words:
        if flag == "--context-values":
            key, value = next(words).split("=", 1)
            keywords.setdefault("context", {})[key] = json.loads(value)
        elif flag.endswith("-resources"):
            keywords[flag[2:].removesuffix("-resources")] = case / next(words)
        else:
            keywords[flag[2:].replace("-", "_")] = True
    xr, composition = case / "xr.yaml", case / "composition.yaml"
    return kmanifest.render(xr, composition, profile="classic", allow_python=True, **keywords).documents


def in_the_classic_profile(case):
    text = (case / "expected.yaml").read_text().replace("2026-01-01T", "2024-01-01T")
    documents, xr = list(yaml.safe_load_all(text)), yaml.safe_load((case / "xr.yaml").read_text())
    for document in documents:
        for owner in document.get("metadata", {}).get("ownerReferences", ()):
            owner["uid"] = xr["metadata"].get("uid", "")
        if document["kind"] == "Context":
            document["fields"] = document.pop("values")
        elif document["kind"] == "Result":
            del document["reason"]
    return documents


def without_defects(name, documents):
    xr, *others = documents
    status = xr["status"]
    # A type that is set twice is there once, and `ready` is no field of an object.
    status["conditions"] = list({it["type"]: it for it in status["conditions"]}.values())
    for document in others:
        document.pop("ready", None)
    if name == "probe-bootstrap":
        status["found"] = 1
    elif name == "probe-labels-namespace":
        status["found"] = ["a", *status["found"]]
    elif name == "probe-owner":
        own = {"apiVersion": "v1", "kind": "Secret", "name": "other", "uid": "1"}
        others[0]["metadata"]["ownerReferences"].insert(0, own)
    elif name == "probe-ready-leak":
        status["conditions"][0]["message"] = "Unready resources: b, c, d, and 1 more"
    return documents


@pytest.mark.parametrize("case", sorted(FOLDER.glob("*")), ids=lambda case: case.name)
def test_case(case):
    if case.name in FAILURES:
        with pytest.raises(kmanifest.RenderError) as raised:
            render(case)
        assert raised.value.code == FAILURES[case.name]
    else:
        assert render(case) == without_defects(case.name, in_the_classic_profile(case))
