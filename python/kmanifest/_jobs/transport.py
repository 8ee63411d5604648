"""What a user's transport takes and gives, and how that becomes a job's replies."""

from __future__ import annotations

import json
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

from .._errors import bad_argument
from .._inputs import _base64
from ..types import TransportErrorKind

Headers: TypeAlias = Mapping[str, str] | Iterable[tuple[str, str]]
Body: TypeAlias = bytes | str | Iterable[bytes | str] | AsyncIterable[bytes | str] | None
Answer: TypeAlias = tuple[int, Headers, Body]
WHOLE = (bytes, bytearray, memoryview, str, type(None))


@dataclass(frozen=True, repr=False)
class HttpRequest:
    """What a transport is to send. `path` is escaped and has the query; header names are in lowercase."""

    method: str
    path: str
    headers: dict[str, str]
    body: bytes

    def __repr__(self) -> str:
        return f"<HttpRequest {self.method} {self.path.partition('?')[0]}>"


class HttpResponse(NamedTuple):
    """What a transport gives. A watch needs a `body` that yields each piece as it arrives."""

    status: int
    headers: Headers = ()
    body: Body = b""

    def __repr__(self) -> str:
        return f"<HttpResponse {self.status}>"


@dataclass(frozen=True, repr=False)
class RawResponse:
    """The answer to `raw`. Header names are in lowercase."""

    status: int
    headers: dict[str, str]
    text: str

    def json(self) -> Any:
        """Parses the body."""
        return json.loads(self.text)

    def __repr__(self) -> str:
        return f"<RawResponse {self.status}>"


class TransportError(Exception):
    """A transport raises it to say how far the request got, which decides whether it is tried again."""

    def __init__(self, kind: TransportErrorKind = "broken") -> None:
        super().__init__(kind)
        self.kind = kind


class Sender(Protocol):
    def send(self, request: HttpRequest, /) -> Answer: ...


class AsyncSender(Protocol):
    def send(self, request: HttpRequest, /) -> Awaitable[Answer]: ...


Transport: TypeAlias = Callable[[HttpRequest], Answer] | Sender
AsyncTransport: TypeAlias = Transport | Callable[[HttpRequest], Awaitable[Answer]] | AsyncSender
Send: TypeAlias = Callable[[HttpRequest], Any]


def sender(transport: object) -> Send:
    send = getattr(transport, "send", transport)
    if not callable(send):
        raise bad_argument("`transport` must be a function, or an object with a `send` method")
    return send


def request_of(need: dict[str, Any]) -> HttpRequest:
    headers = {header["name"]: header["value"] for header in need["headers"]}
    if sum(header["name"] == "impersonate-group" for header in need["headers"]) > 1:
        raise bad_argument("a transport gets one value for each header, so `as_groups` can have only one")
    return HttpRequest(need["method"], need["path"], headers, need["text"].encode())


def head_reply(answer: Any) -> tuple[dict[str, Any], Any]:
    """Gives the reply to a `send`, and the body if that is still to be read."""
    try:
        status, headers, body = answer
        pairs = headers.items() if hasattr(headers, "items") else headers
        named = [{"name": _text(name), "value": _text(value)} for name, value in pairs]
        reply = {"status": int(status), "headers": named}
    except (TypeError, ValueError):
        raise bad_argument("a transport must give a status, headers and a body") from None
    if isinstance(body, WHOLE):
        return reply | piece_reply(body or b"") | {"more": False}, None
    return reply | {"more": True}, body


def piece_reply(piece: object) -> dict[str, Any]:
    if isinstance(piece, str):
        return {"text": piece, "more": True}
    if isinstance(piece, (bytes, bytearray, memoryview)):
        return {"bytes": _base64(piece), "more": True}
    raise bad_argument("the pieces of a transport's body must be bytes or text")


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
