"""Objects as the cluster holds them."""

from __future__ import annotations

from typing import Any, cast

from .._behaviour import _name
from ..types import WatchEventType
from .pyyaml import represent_as_plain


class Instance(dict[str, Any]):
    """A dict whose keys are attributes too, at every depth: `pod.status.phase` or `pod["status"]["phase"]`.

    A missing attribute is `None`. A key that is named like a method of `dict`, such as `items`, needs
    brackets. Setting an attribute sets the key, in this copy alone. `repr` shows no values.
    """

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.get(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self[_key(name)] = value

    def __delattr__(self, name: str) -> None:
        if _key(name) not in self:
            raise AttributeError(name)
        del self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]

    def to_dict(self) -> dict[str, Any]:
        """Gives a copy made of plain dicts and lists."""
        return {key: copied(value, dict) for key, value in self.items()}

    def __repr__(self) -> str:
        metadata = self.get("metadata")
        if "kind" in self and isinstance(metadata, dict):
            return f"<Instance {_name({'namespace': None, 'name': None, **metadata, 'kind': self['kind']})}>"
        return f"<Instance with keys {list(self)}>"


class Instances(list[Instance]):
    """The objects of a list. A watch can start from its `resource_version`."""

    __slots__ = ("resource_version",)
    resource_version: str


class WatchEvent(dict[str, Any]):
    """One change of an object. It is a dict with the keys `type` and `object`, as the server sends it."""

    __slots__ = ()
    __match_args__ = ("type", "object")

    def __init__(self, type: WatchEventType, object: Instance) -> None:
        super().__init__(type=type, object=object)

    @property
    def type(self) -> WatchEventType:
        """What has happened."""
        return cast(WatchEventType, self["type"])

    @property
    def object(self) -> Instance:
        """The object after the change, or as it last was."""
        return cast(Instance, self["object"])


represent_as_plain(Instance, Instances, WatchEvent)


def _key(attribute: str) -> str:
    if attribute.startswith("_") or hasattr(Instance, attribute):
        raise AttributeError(f"`{attribute}` cannot be an attribute: write `[{attribute!r}]`")
    return attribute


def copied(value: Any, mapping: type[dict[str, Any]]) -> Any:
    if isinstance(value, dict):
        return mapping({key: copied(item, mapping) for key, item in value.items()})
    return [copied(item, mapping) for item in value] if isinstance(value, list) else value


def instance(object: dict[str, Any]) -> Instance:
    return Instance({key: copied(value, Instance) for key, value in object.items()})


def found(answer: dict[str, Any]) -> Instance | None:
    return None if answer["object"] is None else instance(answer["object"])
