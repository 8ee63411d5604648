"""The messages of Crossplane's RunFunction protocol, as plain dicts in protobuf's JSON form.

A request leaves out empty maps and lists, and has bytes in base64.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from copy import deepcopy
from typing import Any, Literal, TypeAlias, TypedDict

__all__ = [
    "CompositionFunction",
    "FunctionCondition",
    "FunctionRequest",
    "FunctionResource",
    "FunctionResponse",
    "FunctionResult",
    "FunctionState",
    "Requirements",
    "ResourceSelector",
    "respond_to",
]

_Audience: TypeAlias = Literal["TARGET_UNSPECIFIED", "TARGET_COMPOSITE", "TARGET_COMPOSITE_AND_CLAIM"]


class FunctionResource(TypedDict, total=False):
    """One object."""

    resource: dict[str, Any]
    connectionDetails: dict[str, str]
    ready: Literal["READY_UNSPECIFIED", "READY_TRUE", "READY_FALSE"]


class FunctionState(TypedDict, total=False):
    """An XR, and its composed resources by their names in the Composition."""

    composite: FunctionResource
    resources: dict[str, FunctionResource]


class _Found(TypedDict, total=False):
    items: list[FunctionResource]


class FunctionRequest(TypedDict, total=False):
    """What a function is given."""

    meta: dict[str, Any]
    observed: FunctionState
    """The XR and its composed resources as they are."""
    desired: FunctionState
    """What the earlier steps have asked for."""
    input: dict[str, Any]
    """The step's `input`."""
    context: dict[str, Any]
    """What the earlier steps have passed on."""
    credentials: dict[str, dict[Literal["credentialData"], dict[Literal["data"], dict[str, str]]]]
    """The step's credentials, by name."""
    requiredResources: dict[str, _Found]
    """The answers to the required `resources`. One that nothing matches is there, with no items."""
    extraResources: dict[str, _Found]
    """The answers to the required `extraResources`."""
    requiredSchemas: dict[str, dict[Literal["openapiV3"], dict[str, Any]]]
    """The answers to the required `schemas`."""


class ResourceSelector(TypedDict, total=False):
    """Picks objects by name or by labels, or else all of a kind."""

    apiVersion: str
    kind: str
    matchName: str
    matchLabels: dict[Literal["labels"], dict[str, str]]
    namespace: str
    """With none, a name is that of a cluster-scoped object, and labels are sought in every namespace."""


class Requirements(TypedDict, total=False):
    """What a function wants to be called again with, under names of its choice."""

    resources: dict[str, ResourceSelector]
    extraResources: dict[str, ResourceSelector]
    """As `resources`, in the way of Crossplane 1."""
    schemas: dict[str, dict[Literal["apiVersion", "kind"], str]]


class FunctionResult(TypedDict, total=False):
    """A remark or a failure. A fatal one fails the render."""

    severity: Literal["SEVERITY_UNSPECIFIED", "SEVERITY_FATAL", "SEVERITY_WARNING", "SEVERITY_NORMAL"]
    message: str
    reason: str
    target: _Audience


class FunctionCondition(TypedDict, total=False):
    """A condition for the XR's status."""

    type: str
    status: Literal[
        "STATUS_CONDITION_UNSPECIFIED",
        "STATUS_CONDITION_UNKNOWN",
        "STATUS_CONDITION_TRUE",
        "STATUS_CONDITION_FALSE",
    ]
    reason: str
    message: str
    target: _Audience


class FunctionResponse(TypedDict, total=False):
    """What a function answers. Its desired state and context replace those of the request."""

    meta: dict[str, str]
    desired: FunctionState
    """All that is to exist."""
    context: dict[str, Any]
    """For the later steps."""
    results: list[FunctionResult]
    conditions: list[FunctionCondition]
    requirements: Requirements


CompositionFunction: TypeAlias = Callable[[FunctionRequest], FunctionResponse | Awaitable[FunctionResponse]]


def respond_to(request: FunctionRequest) -> FunctionResponse:
    """Gives a response that changes nothing, with every part there to be added to."""
    desired: FunctionState = {"composite": {}, "resources": {}}
    desired.update(deepcopy(request.get("desired", {})))
    return {
        "meta": {"tag": request.get("meta", {}).get("tag", ""), "ttl": "60s"},
        "desired": desired,
        "context": deepcopy(request.get("context", {})),
        "results": [],
        "conditions": [],
        "requirements": {},
    }
