"""What every result class shares."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Record:
    """A read-only view of an answer. Nested records are made when they are first read."""

    _data: dict[str, Any]
    # Fields that follow from the others, and that the command does not print.
    _derived: tuple[str, ...] = ()

    def __init__(self, data: dict[str, Any]) -> None:
        self.__dict__["_data"] = data

    def __init_subclass__(cls) -> None:
        if cls.__module__ == "kmanifest._results":
            cls.__module__ = "kmanifest"

    def to_dict(self) -> dict[str, Any]:
        """Gives a copy as plain data, in the shape that the command prints with `-o json`."""
        from copy import deepcopy

        return deepcopy({key: value for key, value in self._data.items() if key not in self._derived})

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"`{type(self).__name__}` is read-only")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"`{type(self).__name__}` is read-only")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record) or type(other) is not type(self):
            return NotImplemented
        return self._data == other._data

    def __hash__(self) -> int:
        return hash(frozenset(item for item in self._data.items() if isinstance(item[1], (str, int))))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data,)

    def __repr__(self) -> str:
        shown = (
            f"{name}={'<hidden>' if member.secret else repr(getattr(self, name))}"
            for name, member in vars(type(self)).items()
            if isinstance(member, _Field) and self._data.get(member.key) is not None
        )
        return f"{type(self).__name__}({', '.join(shown)})"


class _Field:
    def __init__(self, key: str, convert: Callable[[Any], object] | None, secret: bool) -> None:
        self.key, self.convert, self.secret = key, convert, secret

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: Record | None, owner: type | None = None) -> object:
        if record is None:
            return self
        value = record._data.get(self.key)
        if self.convert and value is not None:
            value = self.convert(value)
        return record.__dict__.setdefault(self.name, value)


def field(key: str, convert: Callable[[Any], object] | None = None, *, secret: bool = False) -> Any:
    """Declares the attribute for `key`. A field that may hold a secret stays out of `repr`."""
    return _Field(key, convert, secret)
