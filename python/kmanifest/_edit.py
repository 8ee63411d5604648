"""Edits that keep the text."""

from __future__ import annotations

from ._call import call
from ._inputs import as_list
from ._merge import as_patches
from ._results import EditedText
from ._schemas import prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from ._inputs import Inputs
    from ._schemas import Schemas
    from .types import PatchType


def edit(
    text: str,
    *,
    set: Mapping[str, object] | None = None,
    delete: str | Iterable[str] = (),
    patches: Inputs = (),
    patch_type: PatchType = "strategic",
    kind: str | None = None,
    name: str | None = None,
    namespace: str | None = None,
    selector: str | None = None,
    all: bool = False,
    file: str | None = None,
    schemas: Schemas | Inputs | None = None,
    kubernetes_version: str | None = None,
) -> EditedText:
    """Changes fields in YAML or JSON text, and keeps its comments and layout.

    Patches take effect first, then deletions, then `set`. A change that fits several objects, or that
    would change something else through an anchor, raises `PatchError`.
    """
    picks = {"kind": kind, "name": name, "namespace": namespace, "selector": selector}
    request = {
        "text": text,
        "set": set or {},
        "delete": as_list(delete),
        "patches": as_patches(patches, patch_type),
        "patchType": patch_type,
        "options": {**picks, "all": all, "file": file},
    }
    return EditedText(call("edit", request, prepared(schemas, kubernetes_version)))
