"""Lets PyYAML write our subclasses of `dict` and `list`. It goes by a value's exact class."""

from __future__ import annotations

from importlib import import_module
from typing import Any


def represent_as_plain(*classes: type) -> None:
    """Imports PyYAML if it is installed, since a program may do so only after it has got its objects."""
    try:
        safe = import_module("yaml.representer").SafeRepresenter
    except (ImportError, AttributeError):
        return
    plain = {cls: safe.represent_dict if issubclass(cls, dict) else safe.represent_list for cls in classes}
    dumpers: list[Any] = [safe]
    for dumper in dumpers:
        dumpers += dumper.__subclasses__()
        # A dumper with no table of its own shares that of its base.
        vars(dumper).get("yaml_representers", {}).update(plain)
