"""Load, check, mask, merge and compare Kubernetes manifests, with no API server.

A `str` or `bytes` is content, a `pathlib.Path` is read, and objects are plain dicts:

    objects = kmanifest.load(Path("deploy"))
    report = kmanifest.validate(objects)
"""

# Importing is kept fast: `typing`, `re`, `enum` and their like are not imported at run time.
from . import _results
from ._drift import diff, diff_manifests, fingerprint, fingerprints, flatten
from ._errors import (
    ArgumentError,
    Error,
    InputError,
    InternalError,
    LimitError,
    ManifestWarning,
    PatchError,
    ReadError,
    SchemaError,
)
from ._inputs import Named, Url
from ._load import load, load_report, read_yaml, select, write_yaml
from ._merge import (
    apply_instructions,
    apply_patch,
    create_patch,
    extract_instructions,
    merge,
    reverse_patch,
    three_way_patch,
)
from ._native import VERSION as _VERSION
from ._redact import redact, scrub
from ._results import *  # noqa: F403
from ._schemas import Schemas, about
from ._validate import validate

__version__ = _VERSION

__all__ = [
    "ArgumentError",
    "Error",
    "InputError",
    "InternalError",
    "LimitError",
    "ManifestWarning",
    "Named",
    "PatchError",
    "ReadError",
    "SchemaError",
    "Schemas",
    "Url",
    "about",
    "apply_instructions",
    "apply_patch",
    "create_patch",
    "diff",
    "diff_manifests",
    "extract_instructions",
    "fingerprint",
    "fingerprints",
    "flatten",
    "load",
    "load_report",
    "merge",
    "read_yaml",
    "redact",
    "reverse_patch",
    "scrub",
    "select",
    "three_way_patch",
    "validate",
    "write_yaml",
]
__all__ += _results.__all__
