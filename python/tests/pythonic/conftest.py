"""These tests need Python 3.12 and the extras `pythonic`, `kcl` and `python-function`."""

import os
from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session", autouse=True)
def _pythonic():
    if not find_spec("crossplane"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("function-pythonic is not installed")
