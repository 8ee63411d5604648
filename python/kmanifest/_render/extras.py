"""The packages behind the extras. Their bounds are those of `pyproject.toml`."""

from __future__ import annotations

import re
import sys
from typing import NamedTuple


class Extra(NamedTuple):
    distribution: str
    oldest: tuple[int, ...]
    too_new: tuple[int, ...]
    python: tuple[int, int]

    def problem(self) -> str | None:
        """Why the package cannot be used."""
        from importlib import metadata

        try:
            version = metadata.version(self.distribution)
        except metadata.PackageNotFoundError:
            return f"{self.distribution} is not installed"
        numbers = tuple(map(int, re.findall(r"\d+", version)[:3]))
        if numbers < self.oldest:
            return f"{self.distribution} {version} is too old, expected {_dotted(self.oldest)} or later"
        if numbers >= self.too_new:
            return f"{self.distribution} {version} is too new, expected one before {_dotted(self.too_new)}"
        return None

    def needed_python(self) -> str | None:
        """`None` if this one will do."""
        if sys.version_info >= self.python:
            return None
        return f"Python {_dotted(self.python)} or later, as this is 3.{sys.version_info.minor}"


KCL = Extra("kcl-lib", (0, 13, 2), (0, 14), (3, 10))
PYTHON_FUNCTION = Extra("crossplane-function-sdk-python", (0, 15, 1), (0, 16), (3, 11))
PYTHONIC = Extra("crossplane-function-pythonic", (0, 6, 3), (0, 7), (3, 12))


def _dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
