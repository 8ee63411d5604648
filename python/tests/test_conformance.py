"""The cases that every front end answers alike."""

import json

import pytest
from support import REPOSITORY

import kmanifest
from kmanifest import _errors, _native

CASES = [
    pytest.param(case, id=f"{file.stem}: {case['name']}")
    for file in sorted(REPOSITORY.glob("tests/conformance/cases/*.json"))
    for case in json.loads(file.read_bytes())
]


def run(case):
    schemas = _native.prepare_schemas(case["schemas"]) if "schemas" in case else None
    return _native.call(case["operation"], case["request"], schemas)


def exact(value):
    """To Python, 1, 1.0 and True are equal."""
    return json.dumps(value, sort_keys=True, indent=1)


@pytest.mark.parametrize("case", CASES)
def test_case(case):
    if "failure" not in case:
        assert exact(run(case)) == exact(case["answer"])
        return
    with pytest.raises(kmanifest.Error) as raised:
        run(case)
    error, expected = raised.value, case["failure"]
    assert type(error) is _errors.CLASSES[expected["class"]]
    assert error.diagnostic.to_dict() == expected["error"]
    assert [found.to_dict() for found in error.diagnostics] == expected["diagnostics"]


def test_every_operation_has_a_documented_function():
    operations = {case.values[0]["operation"] for case in CASES if "answer" in case.values[0]}
    assert "load" in operations
    # Resource handles call `manifestOf`, which has no function.
    for operation in operations - {"manifestOf"}:
        assert getattr(kmanifest, "".join(f"_{c.lower()}" if c.isupper() else c for c in operation)).__doc__
