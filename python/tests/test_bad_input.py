import datetime
import traceback
from collections import UserDict

import pytest
from support import PASSWORD, TEXT, config_map

import kmanifest
from kmanifest import ArgumentError, LimitError


def nested(levels, width):
    value = [PASSWORD]
    for _ in range(levels):
        value = [value] * width
    return value


def cycle():
    value = {}
    value["again"] = value
    return value


BAD_VALUES = {
    "bytes": (PASSWORD.encode, ArgumentError, "type `bytes`"),
    "set": (lambda: {PASSWORD}, ArgumentError, "type `set`"),
    "duration": (datetime.timedelta, ArgumentError, "type `timedelta`"),
    "nan": (lambda: float("nan"), ArgumentError, "not a finite number"),
    "infinity": (lambda: float("inf"), ArgumentError, "not a finite number"),
    "big": (lambda: 2**64, ArgumentError, "beyond 64 bits"),
    "small": (lambda: -(2**63) - 1, ArgumentError, "beyond 64 bits"),
    "key": (lambda: {1: PASSWORD}, ArgumentError, "keys must be strings"),
    "surrogate": (lambda: PASSWORD + "\ud800", ArgumentError, "lone surrogate"),
    "surrogate key": (lambda: {"\ud800": PASSWORD}, ArgumentError, "lone surrogate"),
    "cycle": (cycle, ArgumentError, "contains itself"),
    "deep": (lambda: nested(100_000, 1), LimitError, "nested deeper"),
    "shared lists": (lambda: nested(10, 100), LimitError, "shared objects"),
    "shared strings": (lambda: [PASSWORD * 100_000] * 100_000, LimitError, "shared objects"),
}


@pytest.mark.parametrize(("make", "error", "complaint"), BAD_VALUES.values(), ids=BAD_VALUES)
def test_a_bad_value_is_named_by_its_place(make, error, complaint):
    with pytest.raises(error, match=complaint) as raised:
        kmanifest.validate([TEXT, config_map(data={"someKey": make()})])
    assert raised.value.message.startswith("`inputs[1].data.someKey")
    assert raised.value.__context__ is None
    assert PASSWORD not in repr(raised.value) + "".join(traceback.format_exception(raised.value))


BAD_CALLS = {
    "`inputs` has the type `NoneType`": lambda: kmanifest.validate(None),
    "`live[1]` has the type `int`": lambda: kmanifest.diff(TEXT, [TEXT, 1]),
    "`inputs[0]` holds a lone surrogate": lambda: kmanifest.load("a: \udc80"),
    "`require_schemas` must be a boolean": lambda: kmanifest.validate(TEXT, require_schemas=PASSWORD),
    "`name_space` is unknown": lambda: kmanifest.load(TEXT, name_space="a"),
    "`limits.max_depth` must be": lambda: kmanifest.load(TEXT, limits={"max_depth": -1}),
    "`patch_type` must be": lambda: kmanifest.apply_patch({}, {}, patch_type="other"),
    "`key` must be bytes": lambda: kmanifest.redact({}, key=PASSWORD),
    "`object` must be a dict": lambda: kmanifest.redact(TEXT),
    "`objects` must be a dict": lambda: kmanifest.scrub("", TEXT),
    "`kubernetes_version` must be a string": lambda: kmanifest.validate(TEXT, kubernetes_version=1.30),
    "prepared schemas have a version": lambda: kmanifest.validate(
        TEXT, schemas=kmanifest.Schemas(), kubernetes_version="1.32"
    ),
}


@pytest.mark.parametrize(("message", "call"), BAD_CALLS.items(), ids=list(BAD_CALLS))
def test_a_bad_argument_is_named_as_the_caller_wrote_it(message, call):
    with pytest.raises(ArgumentError) as raised:
        call()
    assert raised.value.message.startswith(message)
    assert raised.value.code == "invalid-argument"
    assert PASSWORD not in str(raised.value)


def test_a_mapping_may_change_its_parent_or_raise():
    class Meddling(UserDict):
        def items(self):
            parent.clear()
            return []

    class Raising(UserDict):
        def items(self):
            raise ZeroDivisionError

    parent = {"a": Meddling(), "b": 1}
    assert kmanifest.redact(parent) == {"a": {}, "b": 1}
    with pytest.raises(ZeroDivisionError):
        kmanifest.redact({"a": Raising()})
