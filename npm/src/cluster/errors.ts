import { CLASSES, KmanifestError } from "../errors.js";

/** The cluster failed, or its answer makes no sense. The base of all errors about clusters. */
export class ClusterError extends KmanifestError {
  override name = "ClusterError";
}

/** The cluster cannot be reached. */
export class UnreachableError extends ClusterError {
  override name = "UnreachableError";
}

/** There is no usable kubeconfig, or its credentials cannot be obtained. */
export class CredentialsError extends ClusterError {
  override name = "CredentialsError";
}

/** The server does not take the credentials. */
export class LoginError extends ClusterError {
  override name = "LoginError";
}

/** The user lacks the right. */
export class AccessDeniedError extends ClusterError {
  override name = "AccessDeniedError";
}

/** The cluster does not serve the kind. */
export class UnknownKindError extends ClusterError {
  override name = "UnknownKindError";
}

/** The call needs the name of an object. */
export class MissingNameError extends ClusterError {
  override name = "MissingNameError";
}

/** The object's namespace does not exist. */
export class MissingNamespaceError extends ClusterError {
  override name = "MissingNamespaceError";
}

/** The object does not exist. */
export class NotFoundError extends ClusterError {
  override name = "NotFoundError";
}

/** An object of this name exists. */
export class AlreadyExistsError extends ClusterError {
  override name = "AlreadyExistsError";
}

/** The object has changed, or another manager has set the field. */
export class ConflictError extends ClusterError {
  override name = "ConflictError";
}

/** The object is invalid. */
export class InvalidObjectError extends ClusterError {
  override name = "InvalidObjectError";
}

/** A call or a wait ran out of time. */
export class TimeoutError extends ClusterError {
  override name = "TimeoutError";
}

/** The object will not reach the state that was waited for. */
export class WaitFailedError extends ClusterError {
  override name = "WaitFailedError";
}

/** Ctrl-C has stopped the call, in a program that has its own listener and so goes on. */
export class InterruptedError extends KmanifestError {
  override name = "InterruptedError";
}

Object.assign(CLASSES, {
  cluster: ClusterError,
  unreachable: UnreachableError,
  credentials: CredentialsError,
  login: LoginError,
  denied: AccessDeniedError,
  unknownKind: UnknownKindError,
  missingName: MissingNameError,
  missingNamespace: MissingNamespaceError,
  notFound: NotFoundError,
  alreadyExists: AlreadyExistsError,
  conflict: ConflictError,
  invalid: InvalidObjectError,
  timeout: TimeoutError,
  waitFailed: WaitFailedError,
} satisfies typeof CLASSES);
