"""Load, check, mask, merge and compare Kubernetes manifests, with no API server.

A `str` or `bytes` is content, a `pathlib.Path` is read, and objects are plain dicts:

    objects = kmanifest.load(Path("deploy"))
    report = kmanifest.validate(objects)
"""

# Importing is kept fast: `typing`, `re`, `enum` and their like are not imported at run time.
from . import _results
from ._drift import diff, diff_manifests, fingerprint, fingerprints, flatten
from ._edit import edit
from ._editor import complete, explain, hover
from ._errors import (
    AccessDeniedError,
    AlreadyExistsError,
    ArgumentError,
    ClusterError,
    ClusterTimeoutError,
    ConflictError,
    CredentialsError,
    Error,
    InputError,
    InternalError,
    InvalidObjectError,
    LimitError,
    LoginError,
    ManifestWarning,
    MissingNameError,
    MissingNamespaceError,
    NotFoundError,
    PatchError,
    ReadError,
    RenderError,
    SchemaError,
    UnknownKindError,
    UnreachableError,
    WaitFailedError,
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
from ._query import query_all, query_first, query_only
from ._redact import redact, redact_report, scrub
from ._results import *  # noqa: F403
from ._schemas import Schemas, about
from ._template import template
from ._validate import validate

__version__ = _VERSION

# What talks to clusters or renders is loaded on first use.
_LAZY = {
    "AsyncClient": "_async.client",
    "AsyncEdit": "_async.edits",
    "AsyncResourceGroup": "_async.groups",
    "AsyncResource": "_async.resource",
    "Instance": "_jobs.instance",
    "Instances": "_jobs.instance",
    "WatchEvent": "_jobs.instance",
    "HttpRequest": "_jobs.transport",
    "HttpResponse": "_jobs.transport",
    "RawResponse": "_jobs.transport",
    "TransportError": "_jobs.transport",
    "render": "_render.blocking",
    "async_render": "_render.on_loop",
    "respond_to": "protocol",
    "ServedCluster": "_serve",
    "serve": "_serve",
    "Client": "_sync.client",
    "Edit": "_sync.edits",
    "ResourceGroup": "_sync.groups",
    "Resource": "_sync.resource",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import async_kinds as async_kinds
    from . import kinds as kinds
    from . import protocol as protocol
    from ._async.client import AsyncClient
    from ._async.edits import AsyncEdit
    from ._async.groups import AsyncResourceGroup
    from ._async.resource import AsyncResource
    from ._jobs.instance import Instance, Instances, WatchEvent
    from ._jobs.transport import HttpRequest, HttpResponse, RawResponse, TransportError
    from ._render.blocking import render
    from ._render.on_loop import async_render
    from ._serve import ServedCluster, serve
    from ._sync.client import Client
    from ._sync.edits import Edit
    from ._sync.groups import ResourceGroup
    from ._sync.resource import Resource
    from .protocol import respond_to
else:

    def __getattr__(name):
        from importlib import import_module

        if name in ("kinds", "async_kinds", "protocol"):
            return import_module(f".{name}", __name__)
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, getattr(import_module(f".{_LAZY[name]}", __name__), name))

    def __dir__():
        return sorted({*globals(), *_LAZY})


__all__ = [
    "AccessDeniedError",
    "AlreadyExistsError",
    "ArgumentError",
    "AsyncClient",
    "AsyncEdit",
    "AsyncResource",
    "AsyncResourceGroup",
    "Client",
    "ClusterError",
    "ClusterTimeoutError",
    "ConflictError",
    "CredentialsError",
    "Edit",
    "Error",
    "HttpRequest",
    "HttpResponse",
    "InputError",
    "Instance",
    "Instances",
    "InternalError",
    "InvalidObjectError",
    "LimitError",
    "LoginError",
    "ManifestWarning",
    "MissingNameError",
    "MissingNamespaceError",
    "Named",
    "NotFoundError",
    "PatchError",
    "RawResponse",
    "ReadError",
    "RenderError",
    "Resource",
    "ResourceGroup",
    "SchemaError",
    "Schemas",
    "ServedCluster",
    "TransportError",
    "UnknownKindError",
    "UnreachableError",
    "Url",
    "WaitFailedError",
    "WatchEvent",
    "about",
    "apply_instructions",
    "apply_patch",
    "async_render",
    "complete",
    "create_patch",
    "diff",
    "diff_manifests",
    "edit",
    "explain",
    "extract_instructions",
    "fingerprint",
    "fingerprints",
    "flatten",
    "hover",
    "load",
    "load_report",
    "merge",
    "query_all",
    "query_first",
    "query_only",
    "read_yaml",
    "redact",
    "redact_report",
    "render",
    "respond_to",
    "reverse_patch",
    "scrub",
    "select",
    "serve",
    "template",
    "three_way_patch",
    "validate",
    "write_yaml",
]
__all__ += _results.__all__
