// What every build exports.

export type { WasmSource } from "./browser.js";
export {
  ArgumentError,
  InitError,
  InputError,
  InternalError,
  KmanifestError,
  LimitError,
  PatchError,
  ReadError,
  SchemaError,
} from "./errors.js";
export type {
  Applied,
  Change,
  ChangeKind,
  Code,
  Diagnostic,
  DiffReport,
  DiffStatus,
  DiffSummary,
  Extracted,
  FingerprintFormat,
  FingerprintReport,
  Fix,
  FlatField,
  Limits,
  LoadReport,
  MaskedField,
  MaskReason,
  ObjectId,
  Patch,
  PatchType,
  Reading,
  Redaction,
  ResourceDiff,
  ResourceFingerprint,
  Selected,
  Severity,
  TextEdit,
} from "./generated.js";
export type { Content, Input, Inputs, Source } from "./inputs.js";
export { fromPath, named } from "./inputs.js";
export type { Json, JsonObject } from "./json.js";
export * from "./operations/about.js";
export * from "./operations/drift.js";
export * from "./operations/load.js";
export * from "./operations/merge.js";
export * from "./operations/redact.js";
export * from "./schemas.js";
export type { Bytes } from "./values.js";
