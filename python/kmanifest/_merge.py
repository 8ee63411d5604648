"""Patches and merge instructions."""

from __future__ import annotations

from ._call import call
from ._inputs import as_inputs, as_list, as_reading
from ._results import Applied, Extracted, Patch
from ._schemas import prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from typing_extensions import Unpack

    from ._inputs import Inputs, Object
    from ._schemas import Schemas
    from .types import PatchType, Reading


def merge(
    base: Inputs,
    patches: Inputs,
    *,
    patch_type: PatchType = "strategic",
    all: bool = False,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
    **reading: Unpack[Reading],
) -> list[dict[str, Any]]:
    """Applies each patch to the object with the kind, namespace and name that it states.

    A patch that fits several objects raises `PatchError`, unless `all` sends it to each of them.
    """
    request = {
        "base": as_inputs(base, "base"),
        "patches": as_patches(patches, patch_type),
        "patchType": patch_type,
        "reading": as_reading(reading),
        "all": all,
    }
    objects: list[dict[str, Any]] = call("merge", request, prepared(schemas, kubernetes_version))
    return objects


def as_patches(patches: Inputs, patch_type: PatchType) -> list[dict[str, Any]]:
    documents = as_inputs(patches, "patches")
    if patch_type == "json" and _are_operations([item.get("object") for item in documents]):
        return [{"object": [item["object"] for item in documents]}]
    return documents


def _are_operations(values: list[object]) -> bool:
    """A JSON patch is itself a list, so a list of its operations is one patch and not many."""
    return bool(values) and all(it is not None and not isinstance(it, (list, tuple)) for it in values)


def apply_patch(
    original: Any,
    patch: Any,
    *,
    patch_type: PatchType = "strategic",
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> Any:
    """Gives a patched copy of one value. Raises `PatchError` if the patch does not fit, or names another."""
    request = {"original": original, "patch": patch, "patchType": patch_type}
    return call("applyPatch", request, prepared(schemas, kubernetes_version))


def create_patch(
    original: Any,
    modified: Any,
    *,
    patch_type: PatchType = "strategic",
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> Any:
    """Gives the patch that turns `original` into `modified`."""
    request = {"original": original, "modified": modified, "patchType": patch_type}
    return call("createPatch", request, prepared(schemas, kubernetes_version))


def three_way_patch(
    last_applied: Object | None,
    desired: Object,
    live: Object,
    *,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> Patch:
    """Gives the patch that a client-side apply would send, with its type."""
    request = {"lastApplied": last_applied, "desired": desired, "live": live}
    return Patch(call("threeWayPatch", request, prepared(schemas, kubernetes_version)))


def extract_instructions(
    manifest: Object, *, schemas: Schemas | Inputs | None = None, kubernetes_version: str | None = None
) -> Extracted:
    """Takes the merge directives out of a manifest, as instructions that can be stored."""
    return Extracted(
        call("extractInstructions", {"manifest": manifest}, prepared(schemas, kubernetes_version))
    )


def apply_instructions(instructions: Iterable[Object], clean: Object, target: Object) -> Applied:
    """Carries what `extract_instructions` gave out on `target`, another version of the object."""
    request = {"instructions": as_list(instructions), "clean": clean, "target": target}
    return Applied(call("applyInstructions", request))


def reverse_patch(original: Any, patch: Any) -> Any:
    """Gives the JSON merge patch that undoes the JSON merge patch `patch` on `original`."""
    return call("reversePatch", {"original": original, "patch": patch})
