/// <reference lib="es2022.error" preserve="true" />
import type { Code, Diagnostic, Failure, FailureClass } from "./generated.js";

/** Why a call gave no answer. Everything that this package throws is one of these. */
export class KmanifestError extends Error {
  override name = "KmanifestError";
  /** The stable name of the cause. */
  readonly code: Code;
  /** What to do about it. */
  readonly help: string | null;
  /** The field concerned. */
  readonly path: string | null;
  /** The name of the input. */
  readonly file: string | null;
  /** The template that made the document, as the `# Source:` line of `helm template` names it. */
  readonly source: string | null;
  /** The first line, from 1. */
  readonly line: number | null;
  /** The first column, from 1, in UTF-16 units. */
  readonly column: number | null;
  /** The last line. */
  readonly endLine: number | null;
  /** The column just past the end. */
  readonly endColumn: number | null;
  /** Every finding up to the failure, the cause among them. */
  readonly diagnostics: Diagnostic[];

  constructor(error: Diagnostic, diagnostics: Diagnostic[] = [error], options?: ErrorOptions) {
    const place = [error.file, error.line, error.column].filter((part) => part !== null).join(":");
    super([place, error.path, error.message].filter(Boolean).join(": "), options);
    this.code = error.code;
    this.help = error.help;
    this.path = error.path;
    this.file = error.file;
    this.source = error.source;
    this.line = error.line;
    this.column = error.column;
    this.endLine = error.endLine;
    this.endColumn = error.endColumn;
    this.diagnostics = diagnostics;
  }
}

/** The call itself is wrong. */
export class ArgumentError extends KmanifestError {
  override name = "ArgumentError";
}

/** A document cannot be loaded. */
export class InputError extends KmanifestError {
  override name = "InputError";
}

/** A limit was reached. */
export class LimitError extends InputError {
  override name = "LimitError";
}

/** A schema is missing or unusable. */
export class SchemaError extends KmanifestError {
  override name = "SchemaError";
}

/** A patch is malformed or does not fit. */
export class PatchError extends KmanifestError {
  override name = "PatchError";
}

/** A file or URL cannot be read. */
export class ReadError extends KmanifestError {
  override name = "ReadError";
}

/** A fault in the library. */
export class InternalError extends KmanifestError {
  override name = "InternalError";
}

/** The addon or the wasm module is not loaded, or cannot be. */
export class InitError extends KmanifestError {
  override name = "InitError";
}

/** @internal The full build adds those of clusters. */
export const CLASSES: Partial<Record<FailureClass, typeof KmanifestError>> = {
  argument: ArgumentError,
  input: InputError,
  limit: LimitError,
  schema: SchemaError,
  patch: PatchError,
  io: ReadError,
  internal: InternalError,
};

/** @internal */
export function errorOf(failure: Failure): KmanifestError {
  return new (CLASSES[failure.class] ?? KmanifestError)(failure.error, failure.diagnostics);
}

/** @internal An error that arises on this side of the border. */
export function fault(type: typeof KmanifestError, code: Code, message: string, cause?: unknown) {
  const place = { path: null, file: null, line: null, column: null, endLine: null, endColumn: null };
  const error: Diagnostic = {
    severity: "error",
    code,
    message,
    help: null,
    source: null,
    fix: null,
    ...place,
  };
  return new type(error, [error], cause === undefined ? {} : { cause });
}

/** @internal */
export function invalidArgument(message: string, cause?: unknown): KmanifestError {
  return fault(ArgumentError, "invalid-argument", message, cause);
}
