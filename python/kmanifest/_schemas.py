"""Prepared schemas."""

from __future__ import annotations

from ._call import call, prepare_schemas
from ._errors import bad_argument
from ._inputs import as_inputs, as_reading
from ._results import About

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._inputs import Inputs
    from ._native import PreparedSchemas
    from .types import Reading


class Schemas:
    """The built-in kinds of one Kubernetes version, and the schemas in `inputs`.

    These may be CRDs, XRDs, OpenAPI documents or JSON Schemas. With `descriptions`, it keeps theirs for
    `explain`, `complete` and `hover`.
    Prepare it once and pass it as `schemas=`. It never changes, and threads may share it.
    """

    __module__ = "kmanifest"

    def __init__(
        self,
        inputs: Inputs = (),
        *,
        kubernetes_version: str | None = None,
        descriptions: bool = False,
        **reading: Unpack[Reading],
    ) -> None:
        request = {"inputs": as_inputs(inputs), "kubernetesVersion": kubernetes_version}
        self._prepared = prepare_schemas(
            {**request, "descriptions": descriptions, "reading": as_reading(reading)}
        )

    @property
    def kubernetes_version(self) -> str:
        """The version of the built-in kinds, such as `1.34`."""
        return about(schemas=self).kubernetes_version

    def __deepcopy__(self, _: object) -> Schemas:
        return self

    def __repr__(self) -> str:
        return f"<Schemas for Kubernetes {self.kubernetes_version}>"


def about(*, schemas: Schemas | None = None) -> About:
    """Tells the library's version and the Kubernetes versions that it knows."""
    return About(call("about", {}, prepared(schemas, None)))


_by_version: dict[str, Schemas] = {}


def prepared(
    schemas: Schemas | Inputs | None, version: str | None, *, descriptions: bool = False
) -> PreparedSchemas | None:
    """Resolves the `schemas` and `kubernetes_version` keywords. `None` stands for the default schemas."""
    if version is not None and not isinstance(version, str):
        raise bad_argument("`kubernetes_version` must be a string, such as `1.34`")
    if isinstance(schemas, Schemas):
        if version is not None:
            raise bad_argument(
                "prepared schemas have a version already", "pass `kubernetes_version` to `Schemas`"
            )
        return schemas._prepared
    if schemas is not None:
        request = {"inputs": as_inputs(schemas, "schemas"), "kubernetesVersion": version}
        return prepare_schemas({**request, "descriptions": descriptions})
    if version is None:
        return None
    if version not in _by_version:
        _by_version[version] = Schemas(kubernetes_version=version)
    return _by_version[version]._prepared
