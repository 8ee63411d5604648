"""Exceptions and warnings."""

from __future__ import annotations

from ._results import Diagnostic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ._results import StepTrace


class Error(Exception):
    """The job could not be done. The message never holds a sensitive value.

    `code`, `message`, `help`, `path`, `file`, `line` and `column` are those of `diagnostic`, the cause.
    `diagnostics` has every finding up to the failure.
    """

    __module__ = "kmanifest"

    def __init__(self, diagnostic: Diagnostic, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic
        self.diagnostics = list(diagnostics) or [diagnostic]
        self.code = diagnostic.code
        self.message = diagnostic.message
        self.help = diagnostic.help
        self.path = diagnostic.path
        self.file = diagnostic.file
        self.line = diagnostic.line
        self.column = diagnostic.column

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__:
            cls.__module__ = "kmanifest"


class ArgumentError(Error, TypeError, ValueError):
    """An argument has the wrong type or value."""


class InputError(Error, ValueError):
    """A document cannot be loaded."""


class LimitError(InputError):
    """An input is too big or too deep."""


class SchemaError(Error):
    """A schema is missing or unusable."""


class PatchError(Error, ValueError):
    """A patch is malformed or does not fit."""


class ReadError(Error, OSError):
    """A file or URL cannot be read."""


class InternalError(Error):
    """A fault in kmanifest."""


class ClusterError(Error):
    """The cluster failed or refused. It is the base of the errors about clusters."""


class UnreachableError(ClusterError):
    """The cluster cannot be reached."""


class CredentialsError(ClusterError):
    """There is no usable kubeconfig, or its credentials cannot be obtained."""


class LoginError(ClusterError):
    """The server does not take the credentials."""


class AccessDeniedError(ClusterError):
    """The user lacks the right."""


class UnknownKindError(ClusterError):
    """The cluster does not serve the kind."""


class MissingNameError(ClusterError):
    """The call needs the name of an object."""


class MissingNamespaceError(ClusterError):
    """The object's namespace does not exist."""


class NotFoundError(ClusterError):
    """The object does not exist."""


class AlreadyExistsError(ClusterError):
    """An object of this name exists."""


class ConflictError(ClusterError):
    """The object has changed, or another manager has set the field."""


class InvalidObjectError(ClusterError):
    """The object is invalid."""


class ClusterTimeoutError(ClusterError, TimeoutError):
    """A call or a wait ran out of time."""


class WaitFailedError(ClusterError):
    """The object will not reach the state that was waited for."""


class RenderError(Error):
    """A Composition cannot be rendered. With `trace=True`, `trace` has the steps up to the failure."""

    trace: Sequence[StepTrace] = ()


class ManifestWarning(UserWarning):
    """A document loaded, but probably not as its author meant. `diagnostic` has the code and the place."""

    __module__ = "kmanifest"

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


CLASSES: dict[str, type[Error]] = {
    "argument": ArgumentError,
    "input": InputError,
    "limit": LimitError,
    "schema": SchemaError,
    "patch": PatchError,
    "io": ReadError,
    "internal": InternalError,
    "cluster": ClusterError,
    "unreachable": UnreachableError,
    "credentials": CredentialsError,
    "login": LoginError,
    "denied": AccessDeniedError,
    "unknownKind": UnknownKindError,
    "missingName": MissingNameError,
    "missingNamespace": MissingNamespaceError,
    "notFound": NotFoundError,
    "alreadyExists": AlreadyExistsError,
    "conflict": ConflictError,
    "invalid": InvalidObjectError,
    "timeout": ClusterTimeoutError,
    "waitFailed": WaitFailedError,
    "render": RenderError,
}


def from_failure(failure: dict[str, Any]) -> Error:
    """The native module calls this for the exception that it raises."""
    findings = [Diagnostic(found) for found in failure["diagnostics"]]
    return CLASSES.get(failure["class"], Error)(Diagnostic(failure["error"]), findings)


def fault(error: type[Error], code: str, message: str, help: str | None = None) -> Error:
    """An error that arises on this side of the border."""
    place = dict.fromkeys(("path", "file", "source", "line", "column", "endLine", "endColumn", "fix"))
    return error(Diagnostic({"severity": "error", "code": code, "message": message, "help": help} | place))


def bad_argument(message: str, help: str | None = None) -> Error:
    return fault(ArgumentError, "invalid-argument", message, help)
