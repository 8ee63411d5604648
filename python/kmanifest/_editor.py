"""Completion, hover and explanations."""

from __future__ import annotations

from ._call import call
from ._results import Completion, Explanation, Hover
from ._schemas import prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._inputs import Inputs
    from ._schemas import Schemas


def explain(
    name: str,
    *,
    api_version: str | None = None,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> Explanation:
    """Explains a kind or one of its fields, such as `Deployment.spec.strategy`.

    The kind may also be a plural or a short name, in any case. Its most stable version is used, unless
    `api_version` names another.
    """
    request = {"name": name, "apiVersion": api_version}
    return Explanation(call("explain", request, prepared(schemas, kubernetes_version, descriptions=True)))


def complete(
    text: str,
    line: int,
    column: int,
    *,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> list[Completion]:
    """Gives what can be written at a line and column, which count from 1. The text may be half typed."""
    request = {"text": text, "line": line, "column": column}
    found = call("complete", request, prepared(schemas, kubernetes_version, descriptions=True))
    return [Completion(completion) for completion in found]


def hover(
    text: str,
    line: int,
    column: int,
    *,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> Hover | None:
    """Explains the field whose key or value is at a line and column, which count from 1."""
    request = {"text": text, "line": line, "column": column}
    found = call("hover", request, prepared(schemas, kubernetes_version, descriptions=True))["hover"]
    return None if found is None else Hover(found)
