"""JSONPath queries."""

from __future__ import annotations

from ._call import call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def query_all(object: Any, query: str) -> list[Any]:
    """Gives every match of a JSONPath query in an object or a list of objects. Secrets are not masked."""
    matches: list[Any] = call("queryAll", {"object": object, "query": query})
    return matches


def query_first(object: Any, query: str) -> Any:
    """Gives the first match of a JSONPath query, or `None`."""
    return call("queryFirst", {"object": object, "query": query})


def query_only(object: Any, query: str) -> Any:
    """Gives the one match of a JSONPath query. Raises `InputError` if there is none, or several."""
    return call("queryOnly", {"object": object, "query": query})
