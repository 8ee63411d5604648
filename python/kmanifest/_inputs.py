"""How arguments become the parts of a request."""

from __future__ import annotations

import os

# `os` has loaded this already, while `collections.abc` would load all of `collections`.
from _collections_abc import Iterable, Mapping

from ._errors import LimitError, bad_argument, fault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any, Protocol, TypeAlias

    class Model(Protocol):
        """An object of another library, such as the official client's `V1Pod`."""

        def to_dict(self) -> Any: ...

    Object: TypeAlias = Mapping[str, Any] | Model
    Content: TypeAlias = str | bytes | bytearray | memoryview | Object | list[dict[str, Any]]
    Input: TypeAlias = "Content | os.PathLike[str] | IO[str] | IO[bytes] | Named | Url"
    Inputs: TypeAlias = Input | Iterable[Input]
    Strings: TypeAlias = str | Iterable[str]

# Content is copied on its way to the core, so it is measured first.
_MOST_CONTENT = 256 << 20
_BLOCK = 1 << 20


class Url:
    """An `http` or `https` URL to fetch. A plain `str` is never fetched."""

    __module__ = "kmanifest"

    def __init__(self, url: str) -> None:
        self.url = url

    def __repr__(self) -> str:
        # A URL may carry a password or a token.
        return "Url(<hidden>)"


class Named:
    """Text, bytes or objects, with the file name that findings show for them."""

    __module__ = "kmanifest"

    def __init__(self, name: str, content: Content) -> None:
        self.name, self.content = name, content

    def __repr__(self) -> str:
        return f"Named({self.name!r}, <hidden>)"


def as_inputs(value: object, argument: str = "inputs") -> list[dict[str, Any]]:
    """Gives the inputs in one input or in an iterable of them."""
    if single := _single(value):
        return [single]
    if not isinstance(value, Iterable):
        raise _not_an_input(value, argument)
    return [_item(item, f"{argument}[{index}]") for index, item in enumerate(value)]


def _item(value: object, place: str) -> dict[str, Any]:
    if single := _single(value):
        return single
    if isinstance(value, (list, tuple)):
        return {"object": value}
    raise _not_an_input(value, place)


def _single(value: object) -> dict[str, Any] | None:
    if isinstance(value, str):
        _check_size(len(value))
        return {"text": value}
    if isinstance(value, (dict, Mapping)):
        return {"object": value}
    if isinstance(value, (bytes, bytearray, memoryview)):
        _check_size(memoryview(value).nbytes)
        return {"bytes": _base64(value)}
    if isinstance(value, os.PathLike):
        return {"path": os.fsdecode(value)}
    if isinstance(value, Url):
        return {"url": value.url}
    if isinstance(value, Named):
        return _item(value.content, "content") | {"name": value.name}
    if is_model(value):
        return {"object": value}
    # An open file is iterable too, but its lines are not documents.
    if read := getattr(value, "read", None):
        name = getattr(value, "name", None)
        return _item(_whole(read), "content") | {"name": name if isinstance(name, str) else None}
    return None


def is_model(value: object) -> bool:
    """Some can be iterated over, and are one object all the same. The native module converts them."""
    return hasattr(type(value), "to_dict")


def _whole(read: Any) -> object:
    """Reads in blocks, since an open file may never end."""
    pieces, size = [], 0
    while piece := read(_BLOCK):
        _check_size(size := size + len(piece))
        pieces.append(piece)
    return pieces[0][:0].join(pieces) if pieces else ""


def _check_size(size: int) -> None:
    if size > _MOST_CONTENT:
        message = f"an input is larger than the limit of {_MOST_CONTENT >> 20} MiB"
        raise fault(LimitError, "limit-exceeded", message, "a `pathlib.Path` is read a document at a time")


def _not_an_input(value: object, place: str) -> Exception:
    return bad_argument(
        f"`{place}` has the type `{type(value).__name__}`, which is not an input",
        "pass text, bytes, a dict, a `pathlib.Path`, a `kmanifest.Url`, or a list of these",
    )


def as_list(value: object) -> object:
    """Lets one string or object stand for a list of one. What is neither is left for the core to refuse."""
    if isinstance(value, (str, Mapping)) or is_model(value):
        return [value]
    return list(value) if isinstance(value, Iterable) else value


def as_key(key: object) -> str | None:
    if key is None:
        return None
    if not isinstance(key, (bytes, bytearray, memoryview)):
        raise bad_argument("`key` must be bytes")
    return _base64(key)


def as_reading(keywords: Mapping[str, object]) -> dict[str, object]:
    reading = _camel_case(keywords)
    for name, value in reading.items():
        if name in ("include", "exclude"):
            reading[name] = as_list(value)
        elif name == "limits" and isinstance(value, Mapping):
            reading[name] = _camel_case(value)
    return reading


def _camel_case(keywords: Mapping[str, object]) -> dict[str, object]:
    renamed = {}
    for name, value in keywords.items():
        first, *rest = str(name).split("_")
        renamed[first + "".join(map(str.capitalize, rest))] = value
    return renamed


def _base64(data: bytes | bytearray | memoryview) -> str:
    from binascii import b2a_base64

    return b2a_base64(bytes(data), newline=False).decode()
